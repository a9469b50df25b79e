"""Infers the drivers' types from the first second of noisy equilibria, which the BVP solver gives.

Usage: scripts/python scripts/studies/inferred_types.py RUN [--tuning]

RUN is one of types.yaml. Only the positions are seen, each with 5 cm of noise. A play counts if it
is collision-free and interacts: without its penalty, a driver's first control would differ.
"""

import sys
import tempfile
import warnings

import emp
import numpy as np

PLAYS = 200
NOISE = 0.05

warnings.simplefilter("ignore")
run = emp.load(sys.argv[1])
settings = {"starts": 4 * PLAYS, "tuning": "--tuning" in sys.argv}
with tempfile.TemporaryDirectory() as work:
    solved = emp.solve("types", out=work, evaluation=settings)
    tracks, gaps = solved.trajectories, solved.solutions["min_gap"]

# Alone, a driver's best control is constant: (18 - v) / (1 + horizon).
evasions = [abs(tracks[f"u_{i}"][:, 0] - (18 - tracks[f"v_{i}"][:, 0]) / 4) for i in (1, 2)]
is_safe = gaps[tracks["start"][:, 0].astype(int)] > 0
rows = np.flatnonzero(is_safe & (np.maximum(*evasions) > 0.1))[:PLAYS]
random = np.random.default_rng(0)
motion = {name: tracks[name][rows] for name in ("start", "t", "d_1", "d_2")}
for name in ("d_1", "d_2"):
    motion[name] = random.normal(motion[name], NOISE)
found = run.infer(motion, until=1)

print(f"{len(rows)} plays, and {1e3 * np.median(found['seconds']):.1f} ms an inference")
for name in ("theta_1", "theta_2"):
    truth = tracks[name][rows, 0]
    is_held = (found[f"{name}_lower"] <= truth) & (truth <= found[f"{name}_upper"])
    errors, told = abs(found[name] - truth), found[f"{name}_is_identified"] > 0
    print(
        f"{name}: the interval holds it in {is_held.mean():.1%}. Mean error {errors.mean():.2f}, "
        f"against {abs(3 - truth).mean():.2f} for the prior's mean. Identified in "
        f"{told.mean():.0%}, with a mean error of {errors[told].mean():.2f}"
    )
