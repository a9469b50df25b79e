title: EMP against the epigraph baselines
about: Figures 2 to 6 and 10 of the EMP paper. Collisions are from 600 test starts.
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
figures: [Gap to, d_2 against d_1, The road, The drones]
