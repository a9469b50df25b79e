title: SAL-DG against DDPG and TD3
about: Table 1 and Figure 4 of the SAL-DG paper. The number after a baseline is the mixing weight of its reward.
config: lady_in_the_lake
vary:
  Method:
    SAL-DG, exact controls: {set: {profile: fast}}
    SAL-DG, learned controls: {set: {profile: fast, saldg.controls: learned}}
    SAL-DG, paper profile:
      set: {profile: paper}
      paper: {"|u_1| MSE": 0.000 ± 0.000, Angle MSE: 0.026 ± 0.002}
    DDPG, 0.25:
      set: {method: ddpg, reinforcement.shaping_share: 0.25}
      paper: {"|u_1| MSE": 0.025 ± 0.014, Angle MSE: 0.684 ± 0.368}
    DDPG, 0.5:
      set: {method: ddpg, reinforcement.shaping_share: 0.5}
      paper: {"|u_1| MSE": 0.035 ± 0.028, Angle MSE: 0.155 ± 0.109}
    DDPG, 0.75:
      set: {method: ddpg, reinforcement.shaping_share: 0.75}
      paper: {"|u_1| MSE": 0.202 ± 0.122, Angle MSE: 1.083 ± 0.648}
    TD3, 0.25:
      set: {method: td3, reinforcement.shaping_share: 0.25}
      paper: {"|u_1| MSE": 0.110 ± 0.133, Angle MSE: 1.246 ± 0.695}
    TD3, 0.5:
      set: {method: td3, reinforcement.shaping_share: 0.5}
      paper: {"|u_1| MSE": 0.078 ± 0.099, Angle MSE: 0.380 ± 0.227}
    TD3, 0.75:
      set: {method: td3, reinforcement.shaping_share: 0.75}
      paper: {"|u_1| MSE": 0.079 ± 0.051, Angle MSE: 0.237 ± 0.113}
columns:
  "|u_1| MSE": diagnostics.saturation_mse
  Angle MSE: diagnostics.angle_mse
  Payoff error: payoff_error
  Ends in time, %: converged_percent
  Training, s: train_seconds
where:
  - {is: {quick: true}, may_diverge: true}  # A fit that is cut short misses its tolerance.
figures: [The lake, u, angle_mse]
