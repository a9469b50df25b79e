title: The baselines with the paper's profile, at a part of its size
about: Case 1. Every batch is a sixtieth of the paper's, and every stage has the given share of its steps.
config: case1
seeds: 1
set: {profile: paper, evaluation.starts: 300}
vary:
  Method:
    EHPINN: {set: {method: ehpinn, residual: {states: 483, boundary_states: 17}, ehpinn.data_states: 500}}
    EPIML: {set: {method: epiml, epiml: {states: 1000, boundary_states: 17}}}
    EPPO: {set: {method: eppo, eppo.states: 1000}}
    MADDPG: {set: {method: maddpg, maddpg.batch: 1000}}
  Steps: {1/300: {}, 1/30: {}}
where:
  - {is: {Method: EHPINN, Steps: 1/300}, set: {training: {pretraining_steps: 67, steps: 667}}}
  - {is: {Method: EHPINN, Steps: 1/30}, set: {training: {pretraining_steps: 667, steps: 6667}}}
  - {is: {Method: EPIML, Steps: 1/300}, set: {training: {pretraining_steps: 67, steps: 1100}}}
  - {is: {Method: EPIML, Steps: 1/30}, set: {training: {pretraining_steps: 667, steps: 11000}}}
  - {is: {Method: EPPO, Steps: 1/300}, set: {training.steps: 3833, eppo.every: 33}}
  - {is: {Method: EPPO, Steps: 1/30}, set: {training.steps: 38333, eppo.every: 333}}
  - {is: {Method: MADDPG, Steps: 1/300}, set: {training.steps: 4000}}
  - {is: {Method: MADDPG, Steps: 1/30}, set: {training.steps: 40000}}
columns:
  Collisions: controllers.network.collisions
  Cost ratio: controllers.network.cost_ratio
  Training, s: train_seconds
