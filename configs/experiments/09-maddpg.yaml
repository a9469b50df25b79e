title: EMP against MADDPG
about: Figures 33 to 35 of the EMP paper.
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
  Method: {EMP: {}, MADDPG: {set: {method: maddpg}}}
figures: [Gap to, Least gap, d_2 against d_1, The road, The drones]
