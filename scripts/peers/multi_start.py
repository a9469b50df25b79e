"""The BVP solver beside CasADi with IPOPT, on the games with three to six players.

Usage: scripts/peer many_players [--starts N] [--compared N] [GAME...]

In these games the players meet only in penalties that both of a pair pay. A minimum of the sum of
their own costs, with each pair's penalty once, is then an equilibrium. IPOPT minimises that sum by
multiple shooting from ten guesses. The same function also scores the BVP solver's controls, so both
are measured alike. Each runs on one thread, and building CasADi's problem is not timed.
"""

import argparse
import itertools
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import casadi as ca
import numpy as np
import yaml
from numpy.typing import NDArray

Array = NDArray[np.float64]
ROOT = Path(__file__).resolve().parents[2]
GUESSES = 10
SUBSTEPS = 2


@dataclass
class Game:
    """Functions of CasADi's symbols. `firsts` are the places of the players' x coordinates."""

    firsts: list[int]
    rates: Callable[[Any, Any], Any]
    running_cost: Callable[[Any, Any], Any]
    terminal_cost: Callable[[Any], Any]


def merge(cars: int) -> Game:
    def rates(x: Any, u: Any) -> Any:
        parts = []
        for car in range(cars):
            v, psi, slip = x[4 * car + 2], x[4 * car + 3], ca.atan(ca.tan(u[2 * car + 1]) / 2)
            parts += [v * ca.cos(psi + slip), v * ca.sin(psi + slip), u[2 * car], v * ca.sin(slip)]
        return ca.vertcat(*parts)

    def terminal_cost(x: Any) -> Any:
        return 0.1 * ca.sumsqr(x[1::4] - 1) + 0.01 * ca.sumsqr(x[2::4] - 2) + ca.sumsqr(x[3::4])

    return Game(
        list(range(0, 4 * cars, 4)),
        rates,
        lambda x, u: 5 * (terminal_cost(x) + 0.3 * ca.sumsqr(u)),
        terminal_cost,
    )


def junction(settings: dict[str, Any]) -> Game:
    def rates(x: Any, u: Any) -> Any:
        parts = []
        for player in range(3):
            own, turn, push = x[6 * player :], u[2 * player], u[2 * player + 1]
            parts += [own[3] * ca.cos(own[2]), own[3] * ca.sin(own[2])]
            parts += (
                [own[3] * ca.tan(0.9 * ca.tanh(own[4] / 0.9)) / 4, own[5]] if player < 2 else []
            )
            parts += [turn, push]
        return ca.vertcat(*parts)

    def off_lane(point: Any, lane: dict[str, list[float]]) -> Any:
        squares = []
        for begin, end in itertools.pairwise(np.array([lane["x"], lane["y"]], float).T):
            share = ca.dot(point - begin, end - begin) / np.sum((end - begin) ** 2)
            squares.append(ca.sumsqr(point - begin - ca.fmin(ca.fmax(share, 0), 1) * (end - begin)))
        return ca.mmin(ca.vertcat(*squares))

    def running_cost(x: Any, u: Any) -> Any:
        return 0.5 * ca.sumsqr(u) + sum(
            125 * off_lane(x[6 * i : 6 * i + 2], settings[f"lane_{i + 1}"])
            + 500 * (x[6 * i + 3] - settings["speeds"][i]) ** 2
            for i in range(3)
        )

    return Game([0, 6, 12], rates, running_cost, lambda _: 0)


class Shooting:
    """The summed cost of controls that are held for equal periods, and its minimisation."""

    def __init__(self, game: Game, settings: dict[str, Any], periods: int) -> None:
        self.bounds = np.array(list(settings["controls"].values()), float)
        x, u = ca.SX.sym("x", len(settings["starts"])), ca.SX.sym("u", len(self.bounds))
        step = settings["horizon"] / periods / SUBSTEPS
        end, cost = x, 0
        for _ in range(SUBSTEPS):
            middle = end + step / 2 * game.rates(end, u)
            end = end + step * game.rates(middle, u)
            cost += step * (game.running_cost(middle, u) + self.penalty(game, settings, middle))
        self.period = ca.Function("period", [x, u], [end, cost])
        self.terminal = ca.Function("terminal", [x], [ca.SX(game.terminal_cost(x))])
        self.periods = periods

        start = ca.SX.sym("start", x.numel())
        states, controls = ca.SX.sym("X", x.numel(), periods), ca.SX.sym("U", u.numel(), periods)
        ends, costs = self.period.map(periods)(ca.horzcat(start, states[:, :-1]), controls)
        problem = {
            "x": ca.veccat(states, controls),
            "p": start,
            "f": ca.sum2(costs) + self.terminal(states[:, -1]),
            "g": ca.vec(ends - states),
        }
        options = {"print_level": 0, "sb": "yes", "tol": 1e-5, "max_iter": 200}
        self.solver = ca.nlpsol("ipopt", "ipopt", problem, {"ipopt": options, "print_time": False})

    @staticmethod
    def penalty(game: Game, settings: dict[str, Any], x: Any) -> Any:
        def wall(gap: Any, scale: float) -> Any:
            return (1 - ca.tanh(settings["penalty_sharpness"] * gap / scale / 2)) / 2

        total = 0
        by_place = [float(scale) for scale in settings["gap_scales"].values()]
        for (i, a), (j, b) in itertools.combinations(enumerate(game.firsts), 2):
            gap = ca.norm_2(x[a : a + 2] - x[b : b + 2]) - settings["distance"]
            total += (wall(gap, by_place[j - i - 1]) + wall(gap, by_place[i - j])) / 2
        return float(settings["penalty_weight"]) * total

    def cost_along(self, states: Array, controls: Array) -> float:
        """Each period begins at the given state, so that no error grows along the way."""
        _, costs = self.period.map(self.periods)(states[:-1].T, controls.T)
        return float(ca.sum2(costs) + self.terminal(states[-1]))

    def least_cost(self, start: Array, random: np.random.Generator) -> float:
        free = np.full(len(start) * self.periods, np.inf)
        best = np.inf
        for guess in range(GUESSES):
            controls = np.zeros((len(self.bounds), self.periods))
            opening = random.uniform(-0.02, 0.02, len(self.bounds)) * self.bounds[:, 1]
            controls[:, : self.periods // 4] = min(guess, 1) * opening[:, None]
            states, _ = self.period.mapaccum(self.periods)(start, controls)
            result = self.solver(
                x0=ca.veccat(states, controls),
                p=start,
                lbx=np.concatenate([-free, np.tile(self.bounds[:, 0], self.periods)]),
                ubx=np.concatenate([free, np.tile(self.bounds[:, 1], self.periods)]),
                lbg=0,
                ubg=0,
            )
            if np.abs(result["g"]).max() < 1e-4:
                best = min(best, float(result["f"]))
        return best


def compare(name: str, starts: int, compared: int, folder: Path) -> str:
    command = [str(ROOT / "scripts/run"), "emp_solve", "--config", name, "--out", str(folder)]
    options = ["--quiet", "--threads", "1", "--set", f"evaluation.starts={starts}"]
    if name.startswith("merge"):
        # The same equilibria, but ranked as IPOPT ranks them: without the others' progress.
        options += ["--set", "game.progress=0"]
    subprocess.run(command + options, check=False, stdout=subprocess.DEVNULL)
    settings = yaml.safe_load((folder / "config.yaml").read_text())["game"]
    ours = np.genfromtxt(folder / "solutions.csv", delimiter=",", names=True, dtype=None)
    samples = np.loadtxt(folder / "trajectories.csv", delimiter=",", skiprows=1)
    solved = np.flatnonzero(ours["status"] == "converged")
    tracks = samples[:, 2:].reshape(len(solved), -1, samples.shape[1] - 2)[:compared]

    size = len(settings["starts"])
    game = junction(settings) if name == "junction" else merge(size // 4)
    shooting = Shooting(game, settings, tracks.shape[1] - 1)
    random = np.random.default_rng(0)
    began = time.perf_counter()
    theirs = np.array([shooting.least_cost(track[0, :size], random) for track in tracks])
    seconds = (time.perf_counter() - began) / len(tracks)
    costs = [shooting.cost_along(t[:, :size], (t[:-1, size:] + t[1:, size:]) / 2) for t in tracks]
    as_good = np.sum(costs <= 1.01 * theirs)
    own_seconds = ours["seconds"][solved[:compared]].mean()
    return (
        f"| `{name}` | {len(solved)} of {starts} | {as_good} of {len(tracks)} "
        f"| {np.median(costs / theirs):.3f} | {own_seconds:.3g} s | {seconds:.3g} s "
        f"| {seconds / own_seconds:.3g} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["merge3", "merge4", "merge6", "junction"])
    parser.add_argument("--starts", type=int, default=200, help="that the BVP solver solves")
    parser.add_argument("--compared", type=int, default=200, help="of those, that IPOPT solves")
    arguments = parser.parse_args()
    print("| Game | Solved | Within 1%, or better | Median cost ratio | BVP | IPOPT | Ratio |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        for name in arguments.games:
            print(
                compare(name, arguments.starts, arguments.compared, Path(work) / name), flush=True
            )


if __name__ == "__main__":
    main()
