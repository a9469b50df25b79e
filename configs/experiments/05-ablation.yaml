title: Without multigrid, and without rollouts
about: Table 2 and Figures 8, 12, 13, 15, 16, 18 and 19 of the EMP paper.
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
  Variant:
    EMP: {}
    no multigrid: {set: {refinement.enabled: false}}
    no rollouts: {set: {rollouts.enabled: false}}
where:
  - {is: {Case: 1, Variant: EMP}, paper: {"Training, s": 245 min}}
  - {is: {Case: 1, Variant: no multigrid}, paper: {"Training, s": 225 min}}
  - {is: {Case: 1, Variant: no rollouts}, paper: {"Training, s": 270 min}}
  - {is: {Case: 2, Variant: EMP}, paper: {"Training, s": 285 min}}
  - {is: {Case: 2, Variant: no multigrid}, paper: {"Training, s": 277 min}}
  - {is: {Case: 2, Variant: no rollouts}, paper: {"Training, s": 322 min}}
  - {is: {Case: 3}, paper: {"Training, s": 540 min}}
  - {is: {Case: 3, Variant: no multigrid}, paper: {"Collisions, network": 452}}  # 75.3%
  # The paper's Tables 4 and 5 give these variants more steps.
  - {is: {profile: paper, Case: 3, Variant: no multigrid}, set: {training.steps: 440000}}
  - {is: {profile: paper, Case: [1, 2], Variant: no rollouts}, set: {refinement.cycles: 30}}
figures: [Gap to, Least gap, d_2 against d_1, The road, The drones]
