title: The sweep, the multiplier and the terminal form
about: >
  Choices that are not the paper's. The fast profile labels its plays by a Newton sweep, takes the constraint's multiplier
  from a smooth penalty, and meets the terminal cost exactly. The paper holds the controls, and has a jump and a loss.
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
  Variant:
    default: {set: {network.terminal: exact}}
    terminal loss: {set: {network.terminal: loss}}
    held: {set: {network.terminal: exact, rollouts.sweep: held}}
    held, with a jump: {set: {network.terminal: exact, rollouts.multiplier: jump}}
where:
  # Held controls need tuning for each game.
  - is: {profile: fast, Case: 1, Variant: &held [held, "held, with a jump"]}
    set:
      training: {first_penalty: 1}
      rollouts: {every: 8}
      refinement: {steps: 500, every: 16}
      losses: {value: 0.55, safety_gradient: 0.01, other_gradients: 0.14, residual: 0.005}
      control: {safety_branch: true}
  - is: {profile: fast, Case: 2, Variant: *held}
    set:
      training: {steps: 11000, learning_rate: 2e-3, first_penalty: 0.01}
      rollouts: {deviating_share: 0}
      refinement: {steps: 2200, learning_rate: 5e-4}
      losses: {value: 0.2, other_gradients: 0.2, bellman: 0.5, residual: 0.003}
      control: {safety_branch: true, safety_threshold: 5}
  - is: {profile: fast, Case: 3, Variant: *held}
    set:
      training: {steps: 10500, first_penalty: 0.01}
      rollouts: {every: 8, deviating_share: 0}
      refinement: {steps: 500, every: 16}
      losses: {value: 0.06}
      control: {safety_branch: true, safety_threshold: 5}
figures: [Gap to, Least gap, d_2 against d_1, The road, The drones]
