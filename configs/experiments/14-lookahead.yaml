title: The look-ahead
about: The default controller, which is not the paper's, against the network alone.
seeds: 5
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
columns:
  Collisions, network: controllers.network.collisions
  Collisions, look-ahead: controllers.lookahead.collisions
  Cost ratio, network: controllers.network.cost_ratio
  Cost ratio, look-ahead: controllers.lookahead.cost_ratio
