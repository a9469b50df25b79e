# Case 1 of the EMP paper: two cars at an uncontrolled intersection.
game:
  name: intersection
  horizon: 3.0
  controls: {u: [-5, 10]}
  starts: {d: [15, 20], v: [18, 25]}
  domain: {d: [15, 105], v: [15, 32]}

network:
  cost_scale: 100

profiles:
  fast:
    training: {learning_rate: 4e-3, first_penalty: 1}
  paper:
    losses: {boundary: 1500, value: 0.65, gradient: 0.45}
    refinement: {cycles: 15}
