game:
  name: pick_and_place
  source: pick_and_place.cpp
  horizon: 0.2
  controls: {ax: [-30000, 30000], ay: [-30000, 30000]}
  starts: {x_1: [0, 20], y_1: [60, 90], x_2: [50, 90], y_2: [0, 20], vx: [-50, 50], vy: [-50, 50]}
  domain: {x: [-10, 110], y: [-10, 110], vx: [-1000, 1000], vy: [-1000, 1000]}
