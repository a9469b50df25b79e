game:
  name: strait
  source: strait.cpp
  horizon: 600
  controls: {turn: [-0.01, 0.01]}
  starts: {x_1: [-1.7, -1.3], y_1: [-0.2, 0.2], course_1: [-0.1, 0.1],
           x_2: [-0.2, 0.2], y_2: [-1.7, -1.3], course_2: [1.47, 1.67]}
  domain: {x_1: [-1.7, 2.4], y_1: [-0.8, 0.8], x_2: [-0.8, 0.8], y_2: [-1.7, 2.4]}
