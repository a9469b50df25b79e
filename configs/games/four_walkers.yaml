game:
  name: four_walkers
  source: four_walkers.cpp
  horizon: 6
  controls: {vx: [-2.5, 2.5], vy: [-2.5, 2.5]}
  starts: {x_1: [-5, -3], y_1: [-1, 1], x_2: [-1, 1], y_2: [-5, -3], x_3: [3, 5], y_3: [-1, 1], x_4: [-1, 1], y_4: [3, 5]}
  domain: {x: [-5, 5], y: [-5, 5]}
