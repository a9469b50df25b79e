title: EMP's errors along the ground truth
about: Table 3 of the EMP paper. rMAE is over the mean size, and nMAE over the range.
seeds: 5
layout: long
vary:
  Case:
    1:
      config: case1
      paper: {
        Value MAE: 2.914, Value rMAE: 0.356, Value nMAE: 0.016,
        u MAE: 1.289, u rMAE: 0.769, u nMAE: 0.086,
      }
    2:
      config: case2
      paper: {
        Value MAE: 2.364, Value rMAE: 0.652, Value nMAE: 0.104,
        omega MAE: 0.047, omega rMAE: 0.584, omega nMAE: 0.024,
        u MAE: 0.550, u rMAE: 0.642, u nMAE: 0.037,
      }
    3:
      config: case3
      paper: {
        Value MAE: 3.041, Value rMAE: 0.066, Value nMAE: 0.004,
        psi MAE: 0.013, psi rMAE: 0.270, psi nMAE: 0.130,
        phi MAE: 0.014, phi rMAE: 0.289, phi nMAE: 0.140,
        tau MAE: 0.780, tau rMAE: 0.080, tau nMAE: 0.195,
      }
columns:
  Value MAE: value_mae
  Value rMAE: value_rmae
  Value nMAE: value_nmae
  omega MAE: control_mae.omega
  omega rMAE: control_rmae.omega
  omega nMAE: control_nmae.omega
  u MAE: control_mae.u
  u rMAE: control_rmae.u
  u nMAE: control_nmae.u
  psi MAE: control_mae.psi
  psi rMAE: control_rmae.psi
  psi nMAE: control_nmae.psi
  phi MAE: control_mae.phi
  phi rMAE: control_rmae.phi
  phi nMAE: control_nmae.phi
  tau MAE: control_mae.tau
  tau rMAE: control_rmae.tau
  tau nMAE: control_nmae.tau
