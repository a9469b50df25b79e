game:
  name: pendulums
  source: pendulums.cpp
  horizon: 4
  controls: {a: [-10, 10]}
  starts: {x_1: [-2.5, -1.5], x_2: [1.5, 2.5], v: [-0.3, 0.3], angle: [-0.1, 0.1], spin: [-0.1, 0.1]}
  domain: {x_1: [-3.5, 1], x_2: [-1, 3.5], v: [-2.5, 2.5], angle: [-0.4, 0.4], spin: [-1, 1]}
