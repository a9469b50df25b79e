game:
  name: quadrotor
  source: quadrotor.cpp
  horizon: 4
  controls: {thrust: [0, 20], torque: [-15, 15]}
  starts: {x: [-5, -3], z: [0.8, 2.5], tilt: [-0.1, 0.1], vx: [-0.5, 0.5], vz: [-0.3, 0.3], spin: [-0.2, 0.2]}
  domain: {x: [-6, 5], z: [0, 4], tilt: [-0.8, 0.8], vx: [-1, 5], vz: [-2.5, 2.5], spin: [-2, 2]}
