title: Activations
about: Figures 7, 11, 14 and 17 of the EMP paper. As there, all other settings are those of tanh.
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
  network.activation: [tanh, relu, sin]
figures: [Gap to, Least gap, d_2 against d_1, The road, The drones]
