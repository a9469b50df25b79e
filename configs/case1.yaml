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
        losses: {value: 2, safety_gradient: 0.015}
        rollouts: {hard_share: 0.25, hard_focus: 4}  # A tie must be settled in the first instants.
        control: {safety_threshold: 0}
      paper:
        losses: {boundary: 1500, value: 0.65, safety: 0.65, gradient: 0.45, safety_gradient: 0.45}
        refinement: {cycles: 15}
  ehpinn:
    profiles:
      fast: {ehpinn: {data_starts: 4000}}
  eppo:
    profiles:
      fast: {training: {steps: 18000}, network: {cost_scale: 200}, eppo: {entropy: 0.1}}
  maddpg:
    profiles:
      fast: {training: {steps: 60000}}
