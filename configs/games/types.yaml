# One model for all types of both drivers.
game:
  name: types
  source: types.cpp
  horizon: 3
  controls: {u: [-5, 10]}
  starts: {d: [15, 20], v: [18, 25]}
  domain: {d: [15, 105], v: [15, 32]}
  ranges: {theta: [1, 5]}
