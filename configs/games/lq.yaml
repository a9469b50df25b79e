game:
  name: lq
  source: lq.cpp
  horizon: 3
  controls: {u: [-20, 20]}
  starts: {p: [-2, 2], v: [-1, 1]}
  domain: {p: [-3, 3], v: [-3, 3]}
