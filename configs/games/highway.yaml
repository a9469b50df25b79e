# Lane keeping on an endless road, where the faster car catches up with the slower one.
game:
  name: overtaking
  source: overtaking.cpp
  speeds: [20, 17]
  horizon: 4
  receding: true
  controls: {a: [-6, 3], w: [-0.4, 0.4]}
  starts: {x_1: [0, 20], x_2: [35, 50], y: [-0.3, 0.3], psi: [-0.01, 0.01], v_1: [18, 22], v_2: [16, 18]}
  domain: {x: [-40, 170], y: [-1.5, 5], psi: [-0.25, 0.25], v: [12, 24]}
