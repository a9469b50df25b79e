title: The control-based reward
about: Section 5.4 and Figure 5 of the SAL-DG paper.
config: lady_in_the_lake
set: {reinforcement.reward: control}
vary:
  method: [ddpg, td3]
columns:
  "|u_1| MSE": diagnostics.saturation_mse
  Angle MSE: diagnostics.angle_mse
  Payoff error: payoff_error
  Ends in time, %: converged_percent
  Training, s: train_seconds
figures: [The lake]
