game:
  name: orbit
  source: orbit.cpp
  horizon: 1500
  controls: {ax: [-0.01, 0.01], ay: [-0.01, 0.01]}
  starts: {x: [-40, 40], y_1: [-130, -70], y_2: [70, 130], vx: [-0.05, 0.05], vy: [-0.05, 0.05]}
  domain: {x: [-150, 150], y: [-180, 180], vx: [-0.5, 0.5], vy: [-0.5, 0.5]}
