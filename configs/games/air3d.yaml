method: reach
game:
  name: air3d
  source: air3d.cpp
  horizon: 1
  controls: {u: [-3, 3], d: [-3, 3]}
  starts: {x: [-1, 1], y: [-1, 1], psi: [0, 6.283185307179586]}
  domain: {x: [-1, 1], y: [-1, 1]}
reach: {players: [1]}
levelset:
  points: {x: 101, y: 101, psi: 101}
