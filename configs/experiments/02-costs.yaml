title: Training costs
about: Table 1 of the EMP paper, whose times are on an A100. Ours are in seconds.
seeds: 5
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
  Method:
    EMP: {}
    EPPO: {set: {method: eppo}}
    EHPINN: {set: {method: ehpinn}}
    EPIML: {set: {method: epiml}}
columns:
  Total: train_seconds
  PINN stage: seconds_until_end_of.pinn
  Supervised data: data.thread_seconds
where:
  - {is: {Case: 1, Method: EMP}, paper: {Total: 245 min, PINN stage: 225 min}}
  - {is: {Case: 1, Method: EPPO}, paper: {Total: 257 min}}
  - {is: {Case: 1, Method: EHPINN}, paper: {Total: 261 min, Supervised data: 93 min}}
  - {is: {Case: 1, Method: EPIML}, paper: {Total: 288 min}}
  - {is: {Case: 2, Method: EMP}, paper: {Total: 285 min, PINN stage: 277 min}}
  - {is: {Case: 2, Method: EPPO}, paper: {Total: 300 min}}
  - {is: {Case: 2, Method: EHPINN}, paper: {Total: 339 min, Supervised data: 135 min}}
  - {is: {Case: 2, Method: EPIML}, paper: {Total: 347 min}}
  - {is: {Case: 3, Method: EMP}, paper: {Total: 540 min, PINN stage: 379 min}}
  - {is: {Case: 3, Method: EPPO}, paper: {Total: 552 min}}
  - {is: {Case: 3, Method: EHPINN}, paper: {Total: 600 min, Supervised data: 310 min}}
  - {is: {Case: 3, Method: EPIML}, paper: {Total: 600 min}}
