game:
  name: cart_pole
  source: cart_pole.cpp
  horizon: 4
  controls: {force: [-15, 15]}
  starts: {x: [-3, -1], v: [-0.3, 0.3], angle: [-0.1, 0.1], spin: [-0.2, 0.2]}
  domain: {x: [-3.5, 0.6], v: [-1.5, 3], angle: [-0.35, 0.35], spin: [-2, 2]}
