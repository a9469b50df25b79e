# The toy game of the EMP paper's B.6, for `emp_solve --solver levelset`.
game:
  name: standoff
  horizon: 1
  controls: {u_1: [0, 1], u_2: [-1, 0]}
  starts: {x_1: [-1.5, 0], x_2: [0, 1.5]}
  domain: {x: [-2, 2]}
  penalty_weight: 0  # Its constraint is hard, and its controls are bang-bang.

evaluation: {ground_truth: false}

levelset:
  equation: epigraph
  points: {x: 81}
  budgets: [-2, 2]
  budget_points: 81
  period: 0.02
