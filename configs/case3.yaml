# Case 3 of the EMP paper: two drones cross the same airspace.
game:
  name: drones
  horizon: 4.0
  controls: {psi: [-0.05, 0.05], phi: [-0.05, 0.05], tau: [7.81, 11.81]}
  starts: {px: [0, 1], py: [0, 1], pz: [-0.1, 0.1], vx: [2, 4], vy: [2, 4], vz: [0, 0.1]}
  domain: {px: [0, 15.5], py: [0, 15.5], pz: [-1.8, 2], vx: [0.3, 4.5], vy: [0.3, 4.5], vz: [-1.8, 1.8]}

ilq:
  step: 0.05

network:
  cost_scale: 300

methods:
  emp:
    profiles:
      fast:
        losses: {value: 0.12}
      paper:
        residual: {states: 40000}
        # The paper weighs the boundary by 7000, under which little else was learned.
        losses: {boundary: 10, value: 1.25, safety: 1.25, gradient: 0.125, safety_gradient: 0.125}
        refinement: {cycles: 80}
  epiml:
    profiles:
      fast: {training: {steps: 10000}}
      paper: {training: {steps: 400000}, epiml: {states: 80000}}
  ehpinn:
    profiles:
      fast: {ehpinn: {data_starts: 700}}
      paper: {residual: {states: 40000}}
  eppo:
    profiles:
      fast: {training: {period: 0.4}, eppo: {entropy: 0.03}}
      paper: {training: {steps: 1800000}}
  maddpg:
    profiles:
      fast: {training: {period: 0.4}, maddpg: {penalty_share: 1, action_penalty: 1e-3}}
      paper: {training: {steps: 2500000}}
