game:
  name: aircraft
  source: aircraft.cpp
  horizon: 6
  controls: {w: [-1, 1]}
  starts: {x: [18, 26], y: [-10, 10], psi: [2.2, 4.08], h: 0}
  domain: {x: [-45, 28], y: [-40, 40], h: [-1.2, 1.2]}
