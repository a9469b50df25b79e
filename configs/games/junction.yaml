game:
  name: junction
  source: junction.cpp
  horizon: 10
  lane_1: {x: [-2, -2], y: [-1000, 1000]}
  lane_2: {x: [-10, -10, -9.5, -9, -7, -4, 1000], y: [1000, 18, 15, 14, 12.5, 12, 12]}
  lane_3: {x: [-1000, 1000], y: [16, 16]}
  controls: {turn: [-10, 10], push: [-200, 200]}
  starts: {x_1: [-2.3, -1.7], y_1: [-32, -28], theta_1: [1.55, 1.59], v_1: [3.5, 4.5],
           x_2: [-10.3, -9.7], y_2: [43, 47], theta_2: [-1.59, -1.55], v_2: [2.5, 3.5], phi: 0, a: 0,
           x_3: [-12, -10], y_3: [15.7, 16.3], theta_3: [-0.05, 0.05], v_3: [1, 1.5]}
  domain: {x_1: [-6, 4], y_1: [-32, 55], theta_1: [1, 2.1], v_1: [3, 10],
           x_2: [-13, 22], y_2: [8, 47], theta_2: [-2, 0.5], v_2: [2, 7], phi: [-2, 2], a: [-5, 16],
           x_3: [-28, 8], y_3: [8, 24], v_3: [-2, 3]}
  gap_scales: {next: 1, previous: 1}
# Measuring these takes half a minute here.
units: {time: 2, cost: 200, has_stiff_terminal_cost: false}
