game:
  name: crosswalk
  source: crosswalk.cpp
  horizon: 6
  controls: {a: [-5, 3], walk_x: [-1, 1], walk_y: [-0.5, 2.5]}
  starts: {d: [-35, -25], v: [8, 12], x: [-1, 1], y: [-5, -4]}
  domain: {d: [-35, 50], v: [4, 15], x: [-3, 3], y: [-5, 5]}
