# The SAL-DG paper's game and start: r = 0.3, and theta = pi - 0.05.
game:
  name: lady_in_the_lake
  speed: 0.25
  controls: {u_1: [-1, 1]}
  start: {r: 0.3, theta: 3.0915926535897933}
  starts: {r: [0.2, 1]}
  domain: {r: [0.2, 1.3]}
