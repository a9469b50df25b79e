title: The toy game
about: Appendix B.6 of the EMP paper. The values from the epigraph PDE, against their closed form.
config: toy
solver: levelset
starts: {x_1: [-1.53, -0.03, 24], x_2: [0.01, 1.5, 24]}
measure: toy_values
vary:
  levelset.scheme: [upwind, weno]
  Cells:
    25: {set: {levelset: {points.x: 26, budget_points: 26, period: 0.08}}}
    50: {set: {levelset: {points.x: 51, budget_points: 51, period: 0.04}}}
    100: {set: {levelset: {points.x: 101, budget_points: 101, period: 0.02}}}
columns:
  Mean error: toy.mean_error
  Largest error: toy.largest_error
