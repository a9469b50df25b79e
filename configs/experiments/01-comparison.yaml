title: EMP against the epigraph baselines
about: >
  Figures 2 to 6 and 10 of the EMP paper. The baselines are reconstructions. That EMP is safer than EPIML is not
  established: our EPIML has not been shown to solve a game with an active constraint, so the fault may be ours.
seeds: 5
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
  Method:
    EMP: {}
    EPPO: {set: {method: eppo}}
    EHPINN: {set: {method: ehpinn}}
    EPIML: {set: {method: epiml}}
where:
  - {is: {Method: EMP}, paper: {"Collisions, network": 0}}
figures: [Gap to, Least gap, d_2 against d_1, The road, The drones]
