title: SAL-DG's surrogate payoff and fixed horizon
about: The SAL-DG paper's own choices, against the game's payoff and a time that is normalised by the final time.
config: lady_in_the_lake
vary:
  profile: [fast, paper]
  Variant:
    neither: {}
    surrogate payoff: {set: {saldg.payoff: surrogate}}
    fixed horizon: {set: {saldg.horizon: 4}}
    both: {set: {saldg: {payoff: surrogate, horizon: 4}}}
columns:
  Path error: path_error
  Payoff error: payoff_error
  Converged, %: converged_percent
  Training, s: train_seconds
where:
  - {is: {profile: paper, Variant: [surrogate payoff, both]}, may_diverge: true}  # That is the finding.
  - {is: {quick: true}, may_diverge: true}  # A fit that is cut short misses its tolerance.
figures: [The lake, r, theta]
