game:
  name: overtaking
  source: overtaking.cpp
  horizon: 8
  controls: {a: [-6, 3], w: [-0.4, 0.4]}
  starts: {x_1: [0, 10], x_2: [35, 45], y: [-0.3, 0.3], psi_1: [-0.01, 0.01], psi_2: [0, 0.02], v_1: [20, 24], v_2: [13, 15]}
  domain: {x: [0, 200], y: [-1.5, 5], psi: [-0.25, 0.25], v: [10, 26]}
