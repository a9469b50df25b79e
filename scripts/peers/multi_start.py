"""The BVP solver beside CasADi with IPOPT, on the suite's games that have a potential.

Usage: scripts/peer multi_start [--starts N] [--compared N] [GAME...]

IPOPT minimises the potential by multiple shooting from ten guesses. The same function also scores
the BVP solver's controls, so both are measured alike. Each runs on one thread, and building
CasADi's problem is not timed.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import casadi as ca
import numpy as np
import yaml
from numpy.typing import NDArray
from potentials.games import POTENTIALS, Potential

Array = NDArray[np.float64]
ROOT = Path(__file__).resolve().parents[2]
GUESSES = 10
PERIODS = 50
SUBSTEPS = 4


class Shooting:
    """The potential of controls that are held for equal periods, and its minimisation."""

    def __init__(self, potential: Potential, config: dict[str, Any]) -> None:
        self.potential, self.game = potential, config["game"]
        self.cost_unit = float(config["units"]["cost"])
        self.bounds = np.array(list(self.game["controls"].values()), float)
        self.domain = np.array(list(self.game["domain"].values()), float)
        # IPOPT needs numbers of like size, which SI units do not give.
        self.state_unit, self.control_unit = np.ptp(self.domain, 1), np.ptp(self.bounds, 1)

        start = ca.SX.sym("start", len(self.domain))
        states = ca.SX.sym("X", len(self.domain), PERIODS)
        controls = ca.SX.sym("U", len(self.bounds), PERIODS)
        x, u = ca.diag(self.state_unit) @ states, ca.diag(self.control_unit) @ controls
        self.period = self.period_of(PERIODS)
        ends, costs = self.period.map(PERIODS)(ca.horzcat(start, x[:, :-1]), u)
        problem = {
            "x": ca.veccat(states, controls),
            "p": start,
            "f": (ca.sum2(costs) + potential.terminal_cost(x[:, -1])) / self.cost_unit,
            "g": ca.vec(ca.diag(1 / self.state_unit) @ (ends - x)),
        }
        options = {"print_level": 0, "sb": "yes", "tol": 1e-5, "max_iter": 200}
        quiet = {"print_time": False, "show_eval_warnings": False}
        self.solver = ca.nlpsol("ipopt", "ipopt", problem, {"ipopt": options, **quiet})

    def period_of(self, periods: int) -> Any:
        """The state and the cost after one of that many periods, by the midpoint rule."""
        x, u = ca.SX.sym("x", len(self.domain)), ca.SX.sym("u", len(self.bounds))
        step = self.game["horizon"] / periods / SUBSTEPS
        end, cost = x, 0
        for _ in range(SUBSTEPS):
            middle = end + step / 2 * ca.vertcat(*self.potential.rates(end, u))
            end = end + step * ca.vertcat(*self.potential.rates(middle, u))
            cost += step * (self.potential.running_cost(middle, u) + self.penalty(middle))
        return ca.Function("period", [x, u], [end, cost])

    def penalty(self, x: Any) -> Any:
        return float(self.game["penalty_weight"]) * sum(
            (1 - ca.tanh(self.game["penalty_sharpness"] * gap / self.scale_of(name) / 2)) / 2
            for name, gap in self.potential.gaps(x)
        )

    def scale_of(self, constraint: str) -> float:
        return float(self.game["gap_scales"][constraint])

    def cost_along(self, track: Array) -> float:
        """Each period begins at the track's own state, so that no error grows along the way."""
        states, controls = np.split(track, [len(self.domain)], axis=1)
        periods = len(track) - 1
        held = (controls[:-1] + controls[1:]) / 2
        _, costs = self.period_of(periods).map(periods)(states[:-1].T, held.T)
        return float(ca.sum2(costs) + self.potential.terminal_cost(ca.DM(states[-1])))

    def guess(self, start: Array, size: float, random: np.random.Generator) -> Any:
        """A play that opens with random controls. An unstable one is cut off at the domain."""
        opening = size * random.uniform(-1, 1, len(self.bounds)) * self.control_unit
        controls = np.outer(opening, np.arange(PERIODS) < PERIODS / 4)
        controls = controls.clip(self.bounds[:, :1], self.bounds[:, 1:])
        states = [start]
        for held in controls.T:
            states.append(self.period(states[-1], held)[0].full()[:, 0].clip(*self.domain.T))
        return np.r_[
            (states[1:] / self.state_unit).ravel(), (controls.T / self.control_unit).ravel()
        ]

    def least_cost(self, start: Array, random: np.random.Generator) -> float:
        free = np.full(len(start) * PERIODS, np.inf)
        lowest, highest = np.tile(self.bounds.T / self.control_unit, PERIODS)
        best = np.inf
        for size in (0, *np.geomspace(0.005, 0.3, GUESSES - 1)):
            result = self.solver(
                x0=self.guess(start, size, random),
                p=start,
                lbx=np.r_[-free, lowest],
                ubx=np.r_[free, highest],
                lbg=0,
                ubg=0,
            )
            # After a NaN, CasADi returns zeros.
            is_number = self.solver.stats()["return_status"] != "Invalid_Number_Detected"
            if is_number and np.abs(result["g"]).max() < 1e-6:
                best = min(best, float(result["f"]) * self.cost_unit)
        return best


def compare(name: str, starts: int, compared: int, folder: Path) -> str:
    command = [str(ROOT / "scripts/run"), "emp_solve", "--config", name, "--out", str(folder)]
    options = ["--quiet", "--threads", "1", "--set", f"evaluation.starts={starts}"]
    if name.startswith("merge"):
        # The same equilibria, but ranked as IPOPT ranks them: without the others' progress.
        options += ["--set", "game.progress=0"]
    subprocess.run(command + options, check=False, stdout=subprocess.DEVNULL)
    config = yaml.safe_load((folder / "config.yaml").read_text())
    ours = np.genfromtxt(folder / "solutions.csv", delimiter=",", names=True, dtype=None)
    samples = np.loadtxt(folder / "trajectories.csv", delimiter=",", skiprows=1)
    solved = np.flatnonzero(ours["status"] == "converged")
    tracks = samples[:, 2:].reshape(len(solved), -1, samples.shape[1] - 2)[:compared]

    shooting = Shooting(POTENTIALS[name](config["game"]), config)
    random = np.random.default_rng(0)
    began = time.perf_counter()
    theirs = np.array([shooting.least_cost(t[0, : len(shooting.domain)], random) for t in tracks])
    seconds = (time.perf_counter() - began) / len(tracks)
    # Where the players never meet, a play may cost nothing.
    floor = 0.01 * shooting.cost_unit
    ratios = np.maximum([shooting.cost_along(t) for t in tracks], floor) / theirs.clip(floor)
    own_seconds = ours["seconds"][solved[:compared]].mean()
    return (
        f"| `{name}` | {len(solved)} of {starts} | {np.sum(ratios <= 1.02)} of {len(tracks)} "
        f"| {np.median(ratios):.3f} | {ratios.max():.3f} | {own_seconds:.3g} s | {seconds:.3g} s "
        f"| {seconds / own_seconds:.3g} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(POTENTIALS))
    parser.add_argument("--starts", type=int, default=200, help="that the BVP solver solves")
    parser.add_argument("--compared", type=int, default=200, help="of those, that IPOPT solves")
    arguments = parser.parse_args()
    print(
        "| Game | Solved | Within 2%, or better | Median cost ratio | Worst | BVP | IPOPT | Ratio |"
    )
    print("|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        for name in arguments.games:
            print(
                compare(name, arguments.starts, arguments.compared, Path(work) / name), flush=True
            )


if __name__ == "__main__":
    main()
