method: reach
game:
  name: three_cars
  source: three_cars.cpp
  horizon: 1
  speed: 0.6
  controls: {u: [-1.1, 1.1]}
  starts: {x: [-1, 1], y: [-1, 1]}
  domain: {x: [-1, 1], y: [-1, 1]}
reach: {allies: [1, 2, 3]}
evaluation: {control_period: 0.02, integration_step: 0.02}
