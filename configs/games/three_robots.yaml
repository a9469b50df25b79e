game:
  name: three_robots
  source: three_robots.cpp
  horizon: 4
  controls: {ax: [-4, 4], ay: [-4, 4]}
  starts: {x_1: [-3.5, -2.5], y_1: [-0.5, 0.5], x_2: [1, 2], y_2: [-3.1, -2.1], x_3: [1, 2], y_3: [2.1, 3.1],
           vx: [-0.2, 0.2], vy: [-0.2, 0.2]}
  domain: {x: [-4, 4], y: [-4, 4], vx: [-3, 3], vy: [-3, 3]}
