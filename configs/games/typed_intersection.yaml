game:
  name: typed_intersection
  source: typed_intersection.cpp
  horizon: 3
  controls: {u: [-5, 10]}
  starts: {d: [15, 20], v: [18, 25]}
  domain: {d: [15, 105], v: [15, 32]}
