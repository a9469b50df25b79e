title: Iterative LQ games against the BVP solver
about: Figures 36 to 38 of the EMP paper, from 1,000 starts with none set aside. Neither solver has a seed.
set: {evaluation.starts: 1000}
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
  solver: [bvp, ilq]
columns:
  Converged, %: converged_percent
  Collisions: collisions
  Seconds a start: seconds_a_start
where:
  - {is: {Case: 1, solver: bvp}, paper: {"Converged, %": 98.8, Seconds a start: about 10}}
  - {is: {Case: 1, solver: ilq}, paper: {"Converged, %": 81.0, Seconds a start: about 0.6}}
  - {is: {Case: 2, solver: bvp}, paper: {"Converged, %": 99.8}}
  - {is: {Case: 2, solver: ilq}, paper: {"Converged, %": 85.7}}
  - {is: {Case: 3, solver: bvp}, paper: {"Converged, %": 99.9}}
  - {is: {Case: 3, solver: ilq}, paper: {"Converged, %": 40.2}}
figures: [Gap to, Least gap, d_2 against d_1, The road, The drones]
