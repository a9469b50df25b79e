title: The multiplier and the terminal form
about: >
  Choices that are not the paper's. The fast profile takes the constraint's multiplier from a smooth penalty, and
  meets the terminal cost exactly, where the paper has a loss.
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
  Variant:
    smooth, exact: {set: {network.terminal: exact}}
    jump, exact: {set: {network.terminal: exact, rollouts.multiplier: jump}}
    smooth, loss: {set: {network.terminal: loss}}
figures: [Gap to, Least gap, d_2 against d_1, The road, The drones]
