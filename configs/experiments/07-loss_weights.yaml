title: Loss weights
about: >
  Figures 25 to 28 of the EMP paper. C1 weighs the boundary, C2 the rollouts' values and C3 their gradients.
  The fast profile raises its own weight by the same factor as the paper does: 4 to 30 for C1, and
  20,000 to 200,000 for the others.
vary:
  Case: {1: {config: case1}, 2: {config: case2}, 3: {config: case3}}
  Large: {none: {}, C1: {}, C2: {}, C3: {}}
where:
  - {is: {profile: fast, Case: 1, Large: C1}, set: {losses: {boundary: 1.5}}}
  - {is: {profile: fast, Case: 1, Large: C2}, set: {losses: {value: 140000, safety: 7000}}}
  - {is: {profile: fast, Case: 1, Large: C3}, set: {losses: {gradient: 100000, control: 150000, safety_gradient: 1500}}}
  - {is: {profile: fast, Case: 2, Large: C1}, set: {losses: {boundary: 0.5}}}
  - {is: {profile: fast, Case: 2, Large: C2}, set: {losses: {value: 12000, safety: 3000}}}
  - {is: {profile: fast, Case: 2, Large: C3}, set: {losses: {gradient: 90000, control: 135000, safety_gradient: 2700}}}
  - {is: {profile: fast, Case: 3, Large: C1}, set: {losses: {boundary: 0.18}}}
  - {is: {profile: fast, Case: 3, Large: C2}, set: {losses: {value: 2400, safety: 2000}}}
  - {is: {profile: fast, Case: 3, Large: C3}, set: {losses: {gradient: 200000, control: 300000, safety_gradient: 6000}}}
  - {is: {profile: paper, Case: 1, Large: C1}, set: {losses: {boundary: 45000}}}
  - {is: {profile: paper, Case: 1, Large: C2}, set: {losses: {value: 45000, safety: 45000}}}
  - {is: {profile: paper, Case: 1, Large: C3}, set: {losses: {gradient: 45000, safety_gradient: 45000}}}
  - {is: {profile: paper, Case: 2, Large: C1}, set: {losses: {boundary: 60000}}}
  - {is: {profile: paper, Case: 2, Large: C2}, set: {losses: {value: 60000, safety: 60000}}}
  - {is: {profile: paper, Case: 2, Large: C3}, set: {losses: {gradient: 60000, safety_gradient: 60000}}}
  - {is: {profile: paper, Case: 3, Large: C1}, set: {losses: {boundary: 25000}}}
  - {is: {profile: paper, Case: 3, Large: C2}, set: {losses: {value: 25000, safety: 25000}}}
  - {is: {profile: paper, Case: 3, Large: C3}, set: {losses: {gradient: 25000, safety_gradient: 25000}}}
figures: [Gap to, Least gap, d_2 against d_1, The road, The drones]
