game:
  name: fishery
  source: fishery.cpp
  horizon: 15
  controls: {invest: [0, 0.5]}
  starts: {stock: [0.7, 1], boats: [0.05, 0.25]}
  domain: {stock: [0.3, 1], boats: [0, 0.5]}
