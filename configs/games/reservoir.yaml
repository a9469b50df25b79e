game:
  name: reservoir
  source: reservoir.cpp
  horizon: 120
  inflow: {at: [0, 30, 80, 120], values: [15000, 5000, 4000, 30000]}
  controls: {draw: [0, 30000]}
  starts: {volume: [9e5, 1.8e6]}
  domain: {volume: [2e5, 1.9e6]}
