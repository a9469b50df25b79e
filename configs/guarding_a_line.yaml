# A defender meets an attacker of the same speed as far from a line as it can.
game:
  name: guarding_a_line
  start: {x: 0.3, z: 2, h: 3}
  starts: {x: [-0.45, 0.45], z: [0.7, 3], h: [2, 4]}
  domain: {x: [-0.5, 0.5], z: [0, 3], h: [0, 4]}
