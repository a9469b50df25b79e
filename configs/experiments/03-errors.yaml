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
        ω MAE: 0.047, ω rMAE: 0.584, ω nMAE: 0.024,
        u MAE: 0.550, u rMAE: 0.642, u nMAE: 0.037,
      }
    3:
      config: case3
      paper: {
        Value MAE: 3.041, Value rMAE: 0.066, Value nMAE: 0.004,
        ψ MAE: 0.013, ψ rMAE: 0.270, ψ nMAE: 0.130,
        φ MAE: 0.014, φ rMAE: 0.289, φ nMAE: 0.140,
        τ MAE: 0.780, τ rMAE: 0.080, τ nMAE: 0.195,
      }
columns:
  Value MAE: value_mae
  Value rMAE: value_rmae
  Value nMAE: value_nmae
  ω MAE: control_mae.omega
  ω rMAE: control_rmae.omega
  ω nMAE: control_nmae.omega
  u MAE: control_mae.u
  u rMAE: control_rmae.u
  u nMAE: control_nmae.u
  ψ MAE: control_mae.psi
  ψ rMAE: control_rmae.psi
  ψ nMAE: control_nmae.psi
  φ MAE: control_mae.phi
  φ rMAE: control_rmae.phi
  φ nMAE: control_nmae.phi
  τ MAE: control_mae.tau
  τ rMAE: control_rmae.tau
  τ nMAE: control_nmae.tau
