title: One model over the drivers' types
about: >
  One training, scored on each of the 25 pairs of types that Zhang et al. (2024) test.
config: types
seeds: 1
vary:
  evaluate.game.theta_1: [1, 2, 3, 4, 5]
  evaluate.game.theta_2: [1, 2, 3, 4, 5]
where:
  - {is: {quick: true}, set: {anchors.starts: 0}, evaluate: {game.theta_1: 2, game.theta_2: 4}}
columns:
  Avoidable collisions, network: controllers.network.avoidable_collisions
  Avoidable collisions, look-ahead: controllers.lookahead.avoidable_collisions
  Cost ratio: controllers.network.cost_ratio
  Value error: value_mae
