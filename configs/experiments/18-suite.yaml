title: The suite of games
about: >
  Games that are not the paper's, with no setting but their own. The last five were written after the defaults were fixed.
vary:
  config: [aircraft, lq, orbit, pendulums, pick_and_place, racing, ramp, slalom, strait, trailer, typed_intersection, three_robots,
           merge3, merge4, junction, four_walkers, overtaking, quadrotor, reservoir, tag, arms, cart_pole, ferries, fishery, platoon]
where:
  # Each game takes seconds to compile, so a quick run keeps to one.
  - {is: {quick: true}, config: lq, set: {anchors.starts: 4}}
columns:
  Avoidable collisions: controllers.network.avoidable_collisions
  Cost ratio: controllers.network.cost_ratio
  Best-response gain: best_response.gain
  Unsolved starts: ground_truth.unsolved
  Ground truths improved by play: ground_truth.improved_by_play
  Training, s: train_seconds
