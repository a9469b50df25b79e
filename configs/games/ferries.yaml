game:
  name: ferries
  source: ferries.cpp
  horizon: 600
  controls: {rudder: [-0.6, 0.6]}
  starts: {x_1: [-2700, -2100], y_1: [-100, 100], course_1: [-0.05, 0.05],
           x_2: [-100, 100], y_2: [-2100, -1500], course_2: [1.52, 1.62], turn: 0}
  domain: {x_1: [-2700, 2800], y_1: [-600, 600], course_1: [-0.7, 0.7],
           x_2: [-600, 600], y_2: [-2100, 2200], course_2: [0.9, 2.3], turn: [-0.015, 0.015]}
