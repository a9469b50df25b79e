title: EMP with the paper's profile, at a part of its size
about: >
  Every batch is a sixtieth of the paper's, and every stage has the given share of its steps.
  Case 3 is refined for 5 cycles in place of 80, and is run again with the paper's boundary weight of 7,000 in place of 10.
seeds: 1
set: {profile: paper, evaluation.starts: 300}
vary:
  Case:
    1: {config: case1}
    2: {config: case2}
    3: {config: case3, set: {refinement.cycles: 5}}
    3, heavy boundary: {config: case3, set: {refinement.cycles: 5, losses.boundary: 7000}}
  Steps:
    1/100: {set: {training: {pretraining_steps: 200, steps: 3000}, refinement: {correction_steps: 10, steps: 100}}}
    1/30: {set: {training: {pretraining_steps: 667, steps: 10000}, refinement: {correction_steps: 33, steps: 333}}}
    1/10: {set: {training: {pretraining_steps: 2000, steps: 30000}, refinement: {correction_steps: 100, steps: 1000}}}
where:
  - is: {profile: paper}
    set: {residual: {states: 483, boundary_states: 17}, rollouts.trajectories: 8, refinement.trajectories: 8}
  - {is: {Case: [3, "3, heavy boundary"]}, set: {residual.states: 667}}
columns:
  Collisions: controllers.network.collisions
  Cost ratio: controllers.network.cost_ratio
  Value MAE: value_mae
  Cycles kept: refinement.accepted_cycles
  Training, s: train_seconds
