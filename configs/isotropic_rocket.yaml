# A pursuer with inertia chases a slower, nimble evader.
game:
  name: isotropic_rocket
  start: {d_x: 2, d_y: 1, v_x: 0, v_y: 1}
  starts: {d_x: [-3, 3], d_y: [-3, 3], v_x: [-1.5, 1.5], v_y: [-1.5, 1.5]}
  domain: {d_x: [-4, 4], d_y: [-4, 4], v_x: [-4, 4], v_y: [-4, 4]}
