game:
  name: ramp
  source: ramp.cpp
  horizon: 5
  controls: {a: [-5, 3], steer: [-0.05, 0.05]}
  starts: {x: [0, 15], y_1: [-0.3, 0.3], y_2: [-4.0, -3.4], psi: [-0.01, 0.01], v_1: [24, 29], v_2: [20, 27]}
  domain: {x: [0, 170], y_1: [-1.5, 1.5], y_2: [-5, 1.5], psi: [-0.15, 0.15], v: [15, 32]}
