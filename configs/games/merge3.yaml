game:
  name: merge3
  source: merge3.cpp
  horizon: 4
  controls: {a: [-5, 5], steer: [-1, 1]}
  starts: {x_1: [0, 1], y_1: 1.1,
           x_2: [1.7, 4.7], y_2: -1.1,
           x_3: [7.1, 10.1], y_3: -1.1, v: [2, 3], psi: 0}
  domain: {x_1: [0, 14], x_2: [1.7, 17.7], x_3: [7.1, 23.1],
           y: [-1.5, 2.5], v: [1, 4], psi: [-0.6, 0.6]}
