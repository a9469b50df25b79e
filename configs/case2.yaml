# Case 2 of the EMP paper: two cars meet on a narrow road.
game:
  name: narrow_road
  horizon: 3.0
  controls: {omega: [-1, 1], u: [-5, 10]}
  starts: {px: [15, 20], py: [2.25, 3.75], psi: [-0.01745329252, 0.01745329252], v: [18, 25]}
  domain: {px: [15, 90], py: [0, 6], psi: [-0.15, 0.18], v: [18, 25]}

network:
  cost_scale: 20

methods:
  emp:
    profiles:
      paper:
        losses: {boundary: 6000, value: 2, safety: 2, gradient: 0.65, safety_gradient: 0.65}
        refinement: {cycles: 5}
  ehpinn:
    profiles:
      fast: {ehpinn: {data_starts: 2000}}
  eppo:
    profiles:
      fast: {eppo: {entropy: 0.003, first_deviation: 0.1, trace_decay: 0.7}}
  maddpg:
    profiles:
      fast: {training: {period: 0.25}, maddpg: {exploration: 0.2, penalty_share: 0.3}}
      paper: {training: {steps: 1400000}}
