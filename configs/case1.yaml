# Case 1 of the EMP paper: two cars at an uncontrolled intersection.
game:
  name: intersection
  horizon: 3.0
  controls: {u: [-5, 10]}
  starts: {d: [15, 20], v: [18, 25]}
  domain: {d: [15, 105], v: [15, 32]}

# Past the crossing nothing depends on d, so the grid can end there.
levelset:
  domain: {d: [15, 42], v: [10, 34]}
  points: {d: 55, v: 25}

methods:
  emp:
    profiles:
      fast:
        training: {steps: 20000, learning_rate: 4e-3, first_penalty: 1}
        rollouts: {deviating_share: 0.2}
        losses: {value: 0.55, other_gradients: 0.14, residual: 0.005}
        control: {safety_threshold: 0}
      paper:
        losses: {boundary: 1500, value: 0.65, safety: 0.65, gradient: 0.45, safety_gradient: 0.45}
        refinement: {cycles: 15}
