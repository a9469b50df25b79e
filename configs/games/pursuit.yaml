method: reach
game:
  name: pursuit
  source: pursuit.cpp
  horizon: 1
  controls: {u: [-3, 3]}
  starts: {x: [-1, 1], y: [-1, 1]}
  domain: {x: [-1, 1], y: [-1, 1]}
