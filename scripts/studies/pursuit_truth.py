"""Scores a run of pursuit.yaml against the grid of Air3D, to which its game reduces exactly.

Usage: scripts/python scripts/studies/pursuit_truth.py RUN...

Starts whose relative place lies outside that grid are left out. They are all far from danger.
"""

import sys
import tempfile

import emp
import numpy as np

states = np.random.default_rng(0).uniform(-1, 1, (170_000, 6)) * [1, 1, np.pi, 1, 1, np.pi]
apart = (states[:, 3] - states[:, 0] + 1j * (states[:, 4] - states[:, 1])) / np.exp(
    1j * states[:, 2]
)
rows = np.flatnonzero(np.maximum(abs(apart.real), abs(apart.imag)) <= 1)[:100_000]
relative = {"x": apart.real[rows], "y": apart.imag[rows], "psi": states[rows, 5] - states[rows, 2]}
with tempfile.TemporaryDirectory() as work:
    truth = emp.solve("air3d", starts=relative, out=work).solutions["safety_value"]
for folder in sys.argv[1:]:
    values = emp.load(folder).filter().safety_value(0, states[rows])
    print(
        f"{folder}: MSE {np.mean((values - truth) ** 2):.2g}, and "
        f"{np.mean((values > 0) != (truth > 0)):.3%} of {len(rows)} starts on the wrong side"
    )
