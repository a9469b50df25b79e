"""Times scipy's solve_bvp beside emp_solve, on the same starts, guesses and tolerance.

Usage: scripts/peer bvp_scipy [STARTS]
"""

import csv
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.integrate import cumulative_trapezoid, solve_bvp
from scipy.special import expit

Array = np.ndarray[tuple[int, ...], np.dtype[np.float64]]

TOLERANCE = 1e-4
MAX_NODES = 5000
PENALTY = 1e4
ALPHA = 1e-6
GRAVITY = 9.81


@dataclass
class Case:
    """Arrays are [player, component, node]. Each player keeps only its own states' costates."""

    name: str
    horizon: float
    guesses: list[list[list[float]]]
    controls: Callable[[Array], Array]
    dynamics: Callable[[Array, Array], Array]
    costate_rates: Callable[[Array, Array], Array]
    running_cost: Callable[[Array, Array], Array]
    terminal_cost: Callable[[Array], Array]
    terminal_gradient: Callable[[Array], Array]


def stack(*components: Array) -> Array:
    return np.stack(components, axis=1)


def intersection() -> Case:
    def occupancy(x: Array) -> tuple[Array, Array]:
        entered, left = expit(5 * (x[:, 0] - 34.25)), expit(5 * (x[:, 0] - 38.75))
        return PENALTY * np.prod(entered * (1 - left), axis=0), 5 * (1 - entered - left)

    def costate_rates(x: Array, q: Array) -> Array:
        penalty, log_slopes = occupancy(x)
        return stack(-penalty * log_slopes, -q[:, 0])

    return Case(
        "case1",
        3,
        [[[10], [-5]], [[-5], [10]], [[0], [0]]],
        lambda q: np.clip(-q[:, 1:] / 2, -5, 10),
        lambda x, u: stack(x[:, 1], u[:, 0]),
        costate_rates,
        lambda x, u: u[:, 0] ** 2 + occupancy(x)[0],
        lambda x: -ALPHA * x[:, 0] + (x[:, 1] - 18) ** 2,
        lambda x: stack(0 * x[:, 0] - ALPHA, 2 * (x[:, 1] - 18)),
    )


def repulsion(offsets: Array, radius: float) -> tuple[Array, Array]:
    """The penalty, and its gradient by the offsets between the players."""
    distance = np.sqrt((offsets**2).sum(axis=0) + 1e-12)
    share = expit(-5 * (distance - radius))
    return PENALTY * share, -5 * PENALTY * share * (1 - share) * offsets / distance


def narrow_road() -> Case:
    def penalty(x: Array) -> tuple[Array, Array]:
        return repulsion(np.stack([70 - x[0, 0] - x[1, 0], x[1, 1] - x[0, 1]]), 1.5)

    def costate_rates(x: Array, q: Array) -> Array:
        along, across = penalty(x)[1]
        cos, sin = np.cos(x[:, 2]), np.sin(x[:, 2])
        turning = x[:, 3] * (q[:, 0] * sin - q[:, 1] * cos)
        speeding = -q[:, 0] * cos - q[:, 1] * sin
        return stack(np.stack([along, along]), np.stack([across, -across]), turning, speeding)

    return Case(
        "case2",
        3,
        [[[0.3, 0], [-0.3, 0]], [[-0.3, 0], [0.3, 0]]],
        lambda q: stack(np.clip(-q[:, 2] / 200, -1, 1), np.clip(-q[:, 3] / 2, -5, 10)),
        lambda x, u: stack(x[:, 3] * np.cos(x[:, 2]), x[:, 3] * np.sin(x[:, 2]), u[:, 0], u[:, 1]),
        costate_rates,
        lambda x, u: 100 * u[:, 0] ** 2 + u[:, 1] ** 2 + penalty(x)[0],
        lambda x: -ALPHA * x[:, 0] + (x[:, 3] - 18) ** 2 + (x[:, 1] - 4) ** 2,
        lambda x: stack(0 * x[:, 0] - ALPHA, 2 * (x[:, 1] - 4), 0 * x[:, 2], 2 * (x[:, 3] - 18)),
    )


def drones() -> Case:
    """The controls are the three accelerations."""
    tilt = GRAVITY * np.tan(0.05)
    limits = np.array([tilt, tilt, 2])[:, None]
    prices = np.array([100 / GRAVITY**2, 100 / GRAVITY**2, 1])[:, None]

    def penalty(x: Array) -> tuple[Array, Array]:
        return repulsion(np.concatenate([5 - x[0, :2] - x[1, :2], x[1, 2:3] - x[0, 2:3]]), 0.9)

    def costate_rates(x: Array, q: Array) -> Array:
        slope = penalty(x)[1]
        return np.concatenate([np.stack([slope, slope * [[1], [1], [-1]]]), -q[:, :3]], axis=1)

    return Case(
        "case3",
        4,
        [
            [[a * tilt, -b * tilt, climb], [a * tilt, -b * tilt, -climb]]
            for climb in (2, -2)
            for a, b in ((1, 1), (-1, -1), (1, -1))
        ],
        lambda q: np.clip(-q[:, 3:] / (2 * prices), -limits, limits),
        lambda x, u: np.concatenate([x[:, 3:], u], axis=1),
        costate_rates,
        lambda x, u: (prices * u**2).sum(axis=1) + penalty(x)[0],
        lambda x: -ALPHA * x[:, :2].sum(axis=1) + (x[:, 2:] ** 2).sum(axis=1),
        lambda x: np.concatenate([0 * x[:, :2] - ALPHA, 2 * x[:, 2:]], axis=1),
    )


def solve(case: Case, start: Array, guess: list[list[float]]) -> float:
    """The summed value from one guess, which is infinite if scipy does not converge."""
    size = len(start) // 2

    def unpack(y: Array) -> tuple[Array, Array]:
        x, q = y.reshape(2, 2, size, -1)
        return x, q

    def rates(_: Array, y: Array) -> Array:
        x, q = unpack(y)
        return np.stack([case.dynamics(x, case.controls(q)), case.costate_rates(x, q)]).reshape(
            y.shape
        )

    def conditions(first: Array, last: Array) -> Array:
        x, q = unpack(last)
        return np.concatenate([first[: 2 * size] - start, (q - case.terminal_gradient(x)).ravel()])

    times = np.linspace(0, case.horizon, 31)
    held = np.repeat(np.array(guess, dtype=float)[:, :, None], len(times), axis=2)
    x = first = np.repeat(start.reshape(2, size, 1), len(times), axis=2)
    for _ in range(3):  # Picard's iteration is exact after as many rounds as there are integrators.
        x = first + cumulative_trapezoid(case.dynamics(x, held), times, initial=0)
    q = np.broadcast_to(case.terminal_gradient(x[:, :, -1:]), x.shape)
    y = np.stack([x, q]).reshape(-1, len(times))
    solution = solve_bvp(rates, conditions, times, y, tol=TOLERANCE, max_nodes=MAX_NODES)
    if not solution.success:
        return float("inf")
    times = np.linspace(0, case.horizon, 3001)
    x, q = unpack(solution.sol(times))
    running = np.trapezoid(case.running_cost(x, case.controls(q)), times)
    return float(running.sum() + case.terminal_cost(x[:, :, -1:]).sum())


def read(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def race(case: Case, count: int, run: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--config", case.name, "--threads", "1", "--quiet", "--out", folder]
        options += ["--set", f"evaluation.starts={count}", "--set", f"bvp.tolerance={TOLERANCE}"]
        subprocess.run([run, "emp_solve", *options], check=True, stdout=subprocess.DEVNULL)
        ours = read(Path(folder) / "solutions.csv")
        rows = [row for row in read(Path(folder) / "trajectories.csv") if row["t"] == "0"]
    states = 2 * {"case1": 2, "case2": 4, "case3": 6}[case.name]
    starts = np.array(
        [[float(cell) for cell in list(row.values())[2 : 2 + states]] for row in rows]
    )

    began = time.perf_counter()
    with np.errstate(all="ignore"):
        values = np.array(
            [min(solve(case, start, guess) for guess in case.guesses) for start in starts]
        )
    theirs = (time.perf_counter() - began) / count
    own = sum(float(row["seconds"]) for row in ours) / count
    ratios = values / [float(row["value_1"]) + float(row["value_2"]) for row in ours]
    return (
        f"{case.name}{1e3 * own:>12.1f}{1e3 * theirs:>12.0f}{theirs / own:>9.0f}x"
        f"{np.isfinite(ratios).sum():>12}{(abs(ratios - 1) < 0.005).sum():>12}{(ratios < 0.995).sum():>8}"
    )


if __name__ == "__main__":
    number = int(sys.argv[1]) if len(sys.argv) > 1 else 10
    print(f"{number} starts on one thread. The last three columns count scipy's results.")
    print("case      ours ms    scipy ms  speed-up   converged  same value   lower")
    for game in (intersection(), narrow_road(), drones()):
        print(race(game, number, Path(__file__).parent.parent / "run"), flush=True)
