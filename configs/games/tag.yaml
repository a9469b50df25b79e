game:
  name: tag
  source: tag.cpp
  horizon: 5
  equilibrium: feedback  # In open loop the runner would always gain by stepping aside.
  controls: {ax: [-6, 6], ay: [-6, 6]}
  starts: {x: [3, 8], y: [-5, 5], vx: [-1, 1], vy: [-1, 1]}
  domain: {x: [-3, 10], y: [-7, 7], vx: [-4, 5], vy: [-4, 4]}
