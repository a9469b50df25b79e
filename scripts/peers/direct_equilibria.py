"""Prints the known equilibria of tests/solvers/bvp_test.cpp, with no boundary value solver.

The players meet only through a shared penalty. So a minimum of their summed costs, with that
penalty counted once, is an equilibrium. L-BFGS-B finds it from each of the game's guesses.

Usage: scripts/peer direct_equilibria
"""

from collections.abc import Callable

import numpy as np
from bvp_scipy import Array, Case, drones, intersection, narrow_road
from scipy.integrate import cumulative_trapezoid
from scipy.optimize import minimize

NODES = 1201
PICARD_ROUNDS = 3  # It is exact after as many rounds as there are integrators.


def integrate(rates: Callable[[Array], Array], first: Array, times: Array) -> Array:
    y = np.repeat(first, len(times), axis=2)
    for _ in range(PICARD_ROUNDS):
        y = first + cumulative_trapezoid(rates(y), times, initial=0)
    return y


def descend(case: Case, start: Array, guess: list[list[float]]) -> tuple[Array, Array]:
    """Each player's value, and the states [player, component, node]."""
    times = np.linspace(0, case.horizon, NODES)
    first = start.reshape(2, -1, 1)
    held = np.repeat(np.array(guess, dtype=float)[:, :, None], NODES, axis=2)

    def play(u: Array) -> tuple[Array, Array]:
        x = integrate(lambda x: case.dynamics(x, u), first, times)
        running = np.trapezoid(case.running_cost(x, u), times)
        return running + case.terminal_cost(x[:, :, -1]), x

    def potential(flat: Array, wall: float) -> tuple[float, Array]:
        u = flat.reshape(held.shape)
        values, x = play(u)
        penalty = np.trapezoid(case.running_cost(x, 0 * u)[0], times)

        def costate_rates(q: Array) -> Array:
            back = x[:, :, ::-1]
            return case.costate_rates(back, q) + (wall - 1) * case.costate_rates(back, 0 * q)

        q = integrate(costate_rates, case.terminal_gradient(x[:, :, -1:]), times[::-1])[:, :, ::-1]
        slopes = []
        for shift in 1e-20j * np.eye(len(guess[0]))[:, :, None]:  # Complex-step derivatives.
            hamiltonian = (q * case.dynamics(x, u + shift)).sum(1) + case.running_cost(x, u + shift)
            slopes.append(hamiltonian.imag * 1e20 * times[1])
        return float(values.sum() + (wall - 2) * penalty), np.stack(slopes, 1).ravel()

    steep = np.full((*first.shape[:2], NODES), 1e9)
    bounds = np.stack([case.controls(steep).ravel(), case.controls(-steep).ravel()], 1)
    flat = held.ravel()
    for wall in (30, 1):  # A high wall first, so that the descent keeps to the guess's side.
        flat = minimize(potential, flat, (wall,), "L-BFGS-B", True, bounds=bounds, tol=1e-12).x
    return play(flat.reshape(held.shape))


def crossing_gap(x: Array) -> Array:
    return np.asarray(abs(x[:, 0] - 36.5).max(0) - 2.25)


def road_gap(x: Array) -> Array:
    return np.asarray(np.hypot(70 - x[0, 0] - x[1, 0], x[1, 1] - x[0, 1]) - 1.5)


def air_gap(x: Array) -> Array:
    return np.asarray(np.hypot(np.hypot(*(5 - x[0, :2] - x[1, :2])), x[1, 2] - x[0, 2]) - 0.9)


#: Each player's state.
STARTS = [
    (intersection(), crossing_gap, [[15.38099, 19.40763], [18.1505, 18.68993]]),
    (
        narrow_road(),
        road_gap,
        [[15.442, 3.26598, -0.01183, 24.36219], [18.99856, 2.33997, -0.00082, 24.88173]],
    ),
    (
        drones(),
        air_gap,
        [
            [0.7072, 0.86289, -0.02209, 2.22952, 3.07117, 0.0528],
            [0.82982, 0.10938, 0.09402, 3.42274, 2.16998, 0.08375],
        ],
    ),
    (
        drones(),
        air_gap,
        [
            [0.62523, 0.57932, 0.00644, 3.89903, 3.06843, 0.07298],
            [0.18526, 0.70931, 0.08209, 2.25161, 2.25575, 0.01977],
        ],
    ),
]

if __name__ == "__main__":
    for game, gap, start_states in STARTS:
        state = np.array(start_states)
        results = [descend(game, state, guess) for guess in game.guesses]
        best, states = min(results, key=lambda result: result[0].sum())
        print(
            f"{game.name}: values {best[0]:.4f}, {best[1]:.4f}, least gap {gap(states).min():.4f}"
        )
