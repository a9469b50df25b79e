game:
  name: platoon
  source: platoon.cpp
  horizon: 12
  controls: {pedal: [-5, 2]}
  starts: {gap: [9, 16], closing: [-1, 1], a: [-0.3, 0.3]}
  domain: {gap: [3, 20], closing: [-3, 3], a: [-3, 2]}
