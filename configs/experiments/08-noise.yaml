title: Noise in the dynamics
about: Figures 29 to 32 of the EMP paper. Training has no noise.
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
  Deviation:
    0: {}
    0.1: {evaluate: {noise: 0.1}}
    0.5: {evaluate: {noise: 0.5}}
    1.0: {evaluate: {noise: 1.0}}
columns:
  Collisions, network: controllers.network.collisions
  Collisions, look-ahead: controllers.lookahead.collisions
figures: [Gap to, Least gap, d_2 against d_1, The road, The drones]
