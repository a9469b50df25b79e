# What `scripts/reproduce --quick` sets for each method and solver, on top of all else.
emp:
  training: &training {steps: 20, pretraining_steps: 0, validation_starts: 4}
  residual: &residual {states: 32, boundary_states: 8}
  rollouts: {trajectories: 8}
  anchors: {steps: 4}
  refinement: {cycles: 1, steps: 4, correction_steps: 4, trajectories: 4}
  evaluation: &evaluation {starts: 2, control_period: 0.1, lookahead: {durations: 1, escapes: 1}}
ehpinn:
  training: *training
  residual: *residual
  ehpinn: {data_starts: 2, data_steps: 0}
  evaluation: *evaluation
epiml:
  training: {steps: 20, pretraining_steps: 0}
  epiml: {states: 32, boundary_states: 8}
  evaluation: *evaluation
eppo:
  training: {steps: 20}
  eppo: {trajectories: 8}
  evaluation: *evaluation
maddpg:
  training: {steps: 20}
  maddpg: {random_moves: 64, batch: 32}
  evaluation: *evaluation
saldg:
  training: {steps: 200}
  saldg: {refits: 0, adam_steps: 50, attempts: 1, feedback_steps: 20}
ddpg: &reinforcement
  training: {steps: 20}
  reinforcement: {random_moves: 64}
td3: *reinforcement
bvp: {evaluation.starts: 2}
ilq: {evaluation.starts: 2}
