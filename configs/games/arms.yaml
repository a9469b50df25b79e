game:
  name: arms
  source: arms.cpp
  horizon: 2.5
  controls: {upper: [-8, 8], lower: [-12, 12]}
  starts: {shoulder: [-1.6, -1.1], elbow: [0.5, 1.1], swing: [-0.2, 0.2], bend: [-0.2, 0.2]}
  domain: {shoulder: [-1.8, 1.2], elbow: [0, 2], swing: [-0.5, 2.5], bend: [-1.5, 1.5]}
