title: Case 1's unsafe set
about: >
  Figure 20 of the EMP paper: 2,601 starts at 18 m/s. The reference of a set by the gap is the exact bang-bang
  answer. A learns the constraint function c, so its reference is the level set by c.
config: case1
starts: {d_1: [15, 40, 51], v_1: 18, d_2: [15, 40, 51], v_2: 18}
measure: unsafe_slice
vary:
  Set:
    BVP, by the gap: {solver: bvp}
    Level set, by the gap: {solver: levelset, set: {levelset: {equation: safety, constraint: gap}}}
    Level set, by c: {solver: levelset, set: {levelset: {equation: safety, constraint: c}}}
    EMP's A: {set: {game.starts: {d: [15, 40], v: [17, 25]}, evaluation.ground_truth: false}}
columns:
  Unsafe: slice.unsafe
  Reference: slice.reference
  Differ: slice.differ
  Differ, beyond a cell of its edge: slice.differ_inside
where:
  - is: {quick: true}
    starts: {d_1: [15, 40, 6], v_1: 18, d_2: [15, 40, 6], v_2: 18}
    set: {levelset.points: {d: 12, v: 7}}
