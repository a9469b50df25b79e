game:
  name: racing
  source: racing.cpp
  horizon: 4
  curvature: {at: [0, 20, 40, 60, 80, 100, 130], values: [0.0005, 0.006, 0.0175, 0.0085, -0.0115, -0.0055, 0]}
  controls: {a: [-8, 5], lateral: [-10, 10]}
  starts: {s_1: [7, 10], s_2: [0, 1], n: [-2, 2], mu: [-0.03, 0.03], v_1: [17, 20], v_2: [19, 22]}
  domain: {s: [0, 115], n: [-5, 5], mu: [-0.4, 0.4], v: [10, 30]}
