game:
  name: trailer
  source: trailer.cpp
  horizon: 20
  controls: {steer_rate: [-0.5, 0.5]}
  starts: {y: [-5, 5], heading: [-0.2, 0.2], hitch: [-0.15, 0.15], steer: [-0.1, 0.1]}
  domain: {y: [-7, 7], heading: [-0.7, 0.7], hitch: [-0.7, 0.7], steer: [-0.7, 0.7]}
