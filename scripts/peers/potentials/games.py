"""The suite's games that have a potential, written a second time in CasADi's symbols.

Their players meet only in costs that all who are concerned pay alike. The potential is the sum of
the players' costs with each such term once, and its minima are equilibria.
"""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import casadi as ca
import numpy as np

Settings = dict[str, Any]
Gaps = Iterable[tuple[str, Any]]


@dataclass
class Potential:
    """`gaps` names each wall by its constraint, and has a wall that two players share once."""

    rates: Callable[[Any, Any], Iterable[Any]]
    running_cost: Callable[[Any, Any], Any]
    terminal_cost: Callable[[Any], Any]
    gaps: Callable[[Any], Gaps]


def effort(_: Any, u: Any) -> Any:
    return ca.sumsqr(u)


def each(vector: Any, size: int) -> list[list[Any]]:
    """Each player's entries."""
    return [ca.vertsplit(part) for part in ca.vertsplit(vector, size)]


def separate(rates: Callable[..., list[Any]], states: int, controls: int) -> Any:
    """The joint rates of players who each move by their own state and controls."""
    return lambda x, u: [
        rate
        for own, push in zip(each(x, states), each(u, controls), strict=True)
        for rate in rates(*own, *push)
    ]


def pairs(names: Iterable[str], firsts: Iterable[int], distance: float) -> Callable[[Any], Gaps]:
    """A player's k-th constraint is with the k-th player after it."""
    places, by_place = list(firsts), list(names)
    return lambda x: [
        (by_place[j - i - 1], ca.norm_2(x[a : a + 2] - x[b : b + 2]) - distance)
        for (i, a), (j, b) in itertools.combinations(enumerate(places), 2)
    ]


point_masses = separate(lambda _x, _y, vx, vy, ax, ay: [vx, vy, ax, ay], 4, 2)


def misses(x: Any, goals: list[float]) -> Any:
    """The squared distances from their goals, of players with four states each."""
    return ca.sumsqr(x[0::4] - goals[0::2]) + ca.sumsqr(x[1::4] - goals[1::2])


def speeds(x: Any) -> Any:
    return ca.sumsqr(x[2::4]) + ca.sumsqr(x[3::4])


def aircraft(game: Settings) -> Potential:
    v = game["speed"]
    return Potential(
        lambda x, u: [
            v * (ca.cos(x[2]) - 1) + u[0] * x[1],
            v * ca.sin(x[2]) - u[0] * x[0],
            u[1] - u[0],
            u,
        ],
        effort,
        lambda x: 10 * ca.sum1(1 - ca.cos(x[3:])),
        lambda x: [("separation", ca.norm_2(x[:2]) - game["radius"])],
    )


def arms(game: Settings) -> Potential:
    def hands(x: Any) -> list[Any]:
        return [
            game["link"] * ca.vertcat(ca.cos(a) + ca.cos(a + b), ca.sin(a) + ca.sin(a + b))
            for a, b, _, _ in each(x, 4)
        ]

    return Potential(
        point_masses,
        lambda _, u: ca.sumsqr(u[0::2]) + 0.3 * ca.sumsqr(u[1::2]),
        lambda x: 400 * sum(ca.sumsqr(h - ca.DM([0.4, 0.8])) for h in hands(x)) + 20 * speeds(x),
        lambda x: [("hands", ca.norm_2(sum(hands(x)) - ca.DM([game["apart"], 0])) - game["room"])],
    )


def cart_pole(game: Settings) -> Potential:
    def rates(_: Any, v: Any, angle: Any, spin: Any, force: Any) -> list[Any]:
        sin, cos = ca.sin(angle), ca.cos(angle)
        push = force + game["bob"] * sin * (game["length"] * spin**2 - 9.81 * cos)
        push /= game["cart"] + game["bob"] * sin**2
        return [v, push, spin, (9.81 * sin - push * cos) / game["length"]]

    return Potential(
        separate(rates, 4, 1),
        lambda x, u: 0.05 * u**2 + 2 * x[0] ** 2 + x[2] ** 2,
        lambda x: 50 * ca.sumsqr(x[0::2]) + 5 * ca.sumsqr(x[1::2]),
        lambda x: [("rail", 0.3 - x[0]), ("forward", 0.25 - x[2]), ("backward", 0.25 + x[2])],
    )


def ferries(game: Settings) -> Potential:
    return Potential(
        lambda x, u: [
            rate
            for i, ((_, _, course, turn), v) in enumerate(
                zip(each(x, 4), game["speeds"], strict=True)
            )
            for rate in (
                v * ca.cos(course),
                v * ca.sin(course),
                turn,
                (0.04 * u[i] - turn) / game["lag"],
            )
        ],
        lambda x, u: ca.sumsqr(u) + 1e-7 * ca.sumsqr(x[[1, 4]]),
        lambda x: 1e-4 * ca.sumsqr(x[[1, 4]]),
        pairs(["clearance"], [0, 4], game["clearance"]),
    )


def four_walkers(game: Settings) -> Potential:
    return Potential(
        lambda _, u: [u],
        effort,
        lambda x: 2 * ca.sumsqr(x - game["goals"]),
        pairs(game["gap_scales"], range(0, 8, 2), 0.7),
    )


def junction(game: Settings) -> Potential:
    def rates(x: Any, u: Any) -> list[Any]:
        parts = []
        for player in range(3):
            own = x[6 * player :]
            parts += [own[3] * ca.cos(own[2]), own[3] * ca.sin(own[2])]
            if player < 2:
                parts += [own[3] * ca.tan(0.9 * ca.tanh(own[4] / 0.9)) / 4, own[5]]
            parts += [u[2 * player : 2 * player + 2]]
        return parts

    def off_lane(point: Any, lane: dict[str, list[float]]) -> Any:
        squares = []
        for begin, end in itertools.pairwise(np.array([lane["x"], lane["y"]], float).T):
            share = ca.dot(point - begin, end - begin) / np.sum((end - begin) ** 2)
            squares.append(ca.sumsqr(point - begin - ca.fmin(ca.fmax(share, 0), 1) * (end - begin)))
        return ca.mmin(ca.vertcat(*squares))

    def running_cost(x: Any, u: Any) -> Any:
        return 0.5 * ca.sumsqr(u) + sum(
            125 * off_lane(x[6 * i : 6 * i + 2], game[f"lane_{i + 1}"])
            + 500 * (x[6 * i + 3] - game["speeds"][i]) ** 2
            for i in range(3)
        )

    walls = pairs(game["gap_scales"], [0, 6, 12], game["distance"])
    return Potential(rates, running_cost, lambda _: 0, walls)


def merge(game: Settings) -> Potential:
    def rates(_x: Any, _y: Any, v: Any, psi: Any, a: Any, steer: Any) -> list[Any]:
        slip = ca.atan(ca.tan(steer) / 2)
        return [v * ca.cos(psi + slip), v * ca.sin(psi + slip), a, v * ca.sin(slip)]

    def terminal_cost(x: Any) -> Any:
        return 0.1 * ca.sumsqr(x[1::4] - 1) + 0.01 * ca.sumsqr(x[2::4] - 2) + ca.sumsqr(x[3::4])

    return Potential(
        separate(rates, 4, 2),
        lambda x, u: 5 * (terminal_cost(x) + 0.3 * ca.sumsqr(u)),
        terminal_cost,
        pairs(game["gap_scales"], range(0, len(game["starts"]), 4), game["distance"]),
    )


def orbit(game: Settings) -> Potential:
    def rates(x: Any, _: Any, vx: Any, vy: Any, ax: Any, ay: Any) -> list[Any]:
        rate = game["rate"]
        return [vx, vy, rate * (3 * rate * x + 2 * vy) + ax, ay - 2 * rate * vx]

    first, second = game["stations"]
    return Potential(
        separate(rates, 4, 2),
        effort,
        lambda x: 1e-6 * misses(x, [0, first, 0, second]) + 0.1 * speeds(x),
        pairs(["keep_out"], [0, 4], game["keep_out"]),
    )


def overtaking(game: Settings) -> Potential:
    return Potential(
        separate(lambda _x, _y, psi, v, a, w: [v * ca.cos(psi), v * ca.sin(psi), w, a], 4, 2),
        lambda x, u: (
            ca.sumsqr(u[0::2])
            + 200 * ca.sumsqr(u[1::2])
            + ca.sumsqr(x[3::4] - game["speeds"])
            + 0.3 * x[1] ** 2
            + 3 * x[5] ** 2
        ),
        lambda x: 3 * ca.sumsqr(x[1::4]) + 300 * ca.sumsqr(x[2::4]),
        lambda x: [
            ("collision", 2 * (ca.norm_2((x[:2] - x[4:6]) / ca.DM([6, 2])) - 1)),
            *(("road", ca.fmin(y + 1, 4.5 - y)) for y in (x[1], x[5])),
        ],
    )


def pendulums(game: Settings) -> Potential:
    def rates(_: Any, v: Any, angle: Any, spin: Any, a: Any) -> list[Any]:
        return [v, a, spin, (9.81 * ca.sin(angle) - a * ca.cos(angle)) / game["length"]]

    return Potential(
        separate(rates, 4, 1),
        lambda x, u: (
            0.5 * ca.sumsqr(u) + ca.sumsqr(x[0::4] - game["goals"]) + 10 * ca.sumsqr(x[2::4])
        ),
        lambda x: (
            20 * (ca.sumsqr(x[0::4] - game["goals"]) + ca.sumsqr(x[1::4]))
            + 200 * ca.sumsqr(x[2::4])
            + 50 * ca.sumsqr(x[3::4])
        ),
        lambda x: [("spacing", x[4] - x[0] - 0.8)],
    )


def pick_and_place(game: Settings) -> Potential:
    return Potential(
        point_masses,
        effort,
        lambda x: 2e4 * misses(x, game["parts"]) + 100 * speeds(x),
        pairs(["collision"], [0, 4], game["diameter"]),
    )


def quadrotor(game: Settings) -> Potential:
    return Potential(
        lambda x, u: [x[3:], -u[0] * ca.sin(x[2]), u[0] * ca.cos(x[2]) - 9.81, u[1]],
        lambda _, u: (u[0] - 9.81) ** 2 + 0.5 * u[1] ** 2,
        lambda x: 50 * ca.sumsqr(x[:3] - [*game["goal"], 0]) + 10 * ca.sumsqr(x[3:]),
        lambda x: [("obstacle", ca.norm_2(x[:2] - [0, 0.5]) - 1.5), ("ground", x[1])],
    )


def ramp(game: Settings) -> Potential:
    def rates(_x: Any, _y: Any, psi: Any, v: Any, a: Any, steer: Any) -> list[Any]:
        return [v * ca.cos(psi), v * ca.sin(psi), v * ca.tan(steer) / game["wheelbase"], a]

    def gaps(state: Any) -> Gaps:
        yield "collision", 2.2 * (ca.norm_2((state[:2] - state[4:6]) / ca.DM([6, 2.2])) - 1)
        for (x, y, _, v), right in zip(each(state, 4), (0.95, 4.65), strict=True):
            yield "left_edge", 0.95 - y
            yield "right_edge", y + right
            yield "ramp_end", y + 0.95 + ca.fmax(0, 0.15 * (game["ramp_end"] - x))
            yield "speed_limit", game["limit"] - v

    return Potential(
        separate(rates, 4, 2),
        lambda x, u: (
            ca.sumsqr(u[0::2])
            + ca.sumsqr(x[3::4] ** 2 * u[1::2] / game["wheelbase"])
            + 0.1 * ca.sumsqr(x[3::4] - game["cruise"])
        ),
        lambda x: 5 * ca.sumsqr(x[1::4]) + 500 * ca.sumsqr(x[2::4]),
        gaps,
    )


def slalom(game: Settings) -> Potential:
    def gaps(x: Any) -> Gaps:
        obstacles = np.reshape(game["obstacles"], (-1, 3))
        to_each = [ca.norm_2(x[:2] - obstacle[:2]) - obstacle[2] for obstacle in obstacles]
        return [("obstacles", ca.mmin(ca.vertcat(*to_each)))]

    return Potential(
        lambda x, u: [3 * ca.cos(x[2]), 3 * ca.sin(x[2]), u],
        effort,
        lambda x: ca.sumsqr(x[1:]),
        gaps,
    )


def strait(game: Settings) -> Potential:
    v = game["speed"]
    return Potential(
        separate(lambda _x, _y, course, turn: [v * ca.cos(course), v * ca.sin(course), turn], 3, 1),
        effort,
        lambda x: 0.02 * (x[1] ** 2 + x[3] ** 2 + 2 - ca.cos(x[2]) - ca.sin(x[5])),
        lambda x: [
            *pairs(["collision"], [0, 3], game["separation"])(x),
            *(
                ("rock", ca.norm_2(at - game["rock"]) - game["rock_radius"])
                for at in (x[:2], x[3:5])
            ),
        ],
    )


def three_robots(game: Settings) -> Potential:
    return Potential(
        point_masses,
        effort,
        lambda x: 5 * (misses(x, game["goals"]) + speeds(x)),
        pairs(game["gap_scales"], range(0, 12, 4), game["diameter"]),
    )


def trailer(game: Settings) -> Potential:
    def rates(_: Any, heading: Any, hitch: Any, steer: Any, turn: Any) -> list[Any]:
        v = game["speed"]
        swing = v * ca.sin(hitch) / game["trailer_length"]
        fold = v * ca.tan(steer) / game["wheelbase"] - swing
        return [v * ca.cos(hitch) * ca.sin(heading), swing, fold, turn]

    return Potential(
        separate(rates, 4, 1),
        lambda x, u: 10 * u**2 + x[3] ** 2 + 0.02 * x[0] ** 2,
        lambda x: 10 * x[0] ** 2 + 100 * ca.sumsqr(x[1:3]),
        lambda x: [("jackknife", 0.36 - x[2] ** 2)],
    )


POTENTIALS = {
    game.__name__: game
    for game in (
        *(cart_pole, quadrotor, slalom, trailer),
        *(aircraft, arms, ferries, orbit, overtaking, pendulums, pick_and_place, ramp, strait),
        *(three_robots, four_walkers, junction),
    )
} | dict.fromkeys(("merge3", "merge4", "merge6"), merge)
