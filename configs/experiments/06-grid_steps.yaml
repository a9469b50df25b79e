title: The fine grid's step
about: Figures 21 to 24 of the EMP paper.
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
  refinement.grid_step: [0.01, 0.02, 0.05, 0.1]
where:
  - {is: {Case: [1, 2], refinement.grid_step: [0.01, 0.02]}, paper: {"Collisions, network": 0}}
figures: [Gap to, Least gap, d_2 against d_1, The road, The drones]
