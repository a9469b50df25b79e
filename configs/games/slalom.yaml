game:
  name: slalom
  source: slalom.cpp
  horizon: 4
  controls: {w: [-2, 2]}
  starts: {x: [-0.5, 0.5], y: [-1, 1], psi: [-0.2, 0.2]}
  domain: {x: [-0.5, 13], y: [-4, 4], psi: [-1.2, 1.2]}
