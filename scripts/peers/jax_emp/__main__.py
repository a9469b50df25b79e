"""EMP's main stage in JAX, in the fast profile. A whole turn of steps is one compiled call.

Usage: python -m jax_emp SETTINGS.json WEIGHTS.npz STEPS

It prints each loss's mean. Then, for each line that it reads, it prints its seconds a step.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax_emp.games import GAMES, Array

RATE = 1e-5  # The weights are trained already.
Weights = dict[str, Array]

config = json.loads(Path(sys.argv[1]).read_text())
model = dict(np.load(sys.argv[2]))
plan, residual, factors = (config[key] for key in ("rollouts", "residual", "losses"))
starts, domain, bounds = (
    np.array(list(config["game"][key].values()), np.float32).T.reshape(2, 2, -1)
    for key in ("starts", "domain", "controls")
)
game = GAMES[config["game"]["name"]](*bounds)
horizon, period = float(config["game"]["horizon"]), plan["period"]
periods, substeps = round(horizon / period), round(period / config["training"]["integration_step"])
depth = config["network"]["depth"]
speeds = slice(1 + bounds.shape[-1], 1 + 2 * bounds.shape[-1])
by_slot = np.full(1 + 4 * bounds.shape[-1], 0.5 * factors["other_gradients"], np.float32)
by_slot[speeds], by_slot[0] = 0.5, 0


def views(x: Array) -> Array:
    """[N, player, own states] as [N, player, own states and then the other's]."""
    return jnp.concatenate([x, x[..., ::-1, :]], -1)


def with_time(gradients: Array, rate: float = 0) -> Array:
    return jnp.pad(gradients, ((0, 0), (0, 0), (1, 0)), constant_values=rate)


def jets(function: Callable[[Array], Array], points: Array) -> tuple[Array, Array]:
    values, pull_back = jax.vjp(function, points)
    return values, pull_back(jnp.ones_like(values))[0]


def network(weights: Weights, branch: str, points: Array) -> Array:
    features = model[f"{branch}.features"][0]
    h = (points * features[:, 2] + features[:, 3]).reshape(-1, points.shape[-1])
    for layer in (f"{branch}.0.layers.{i}" for i in range(depth + 1)):
        slope = weights.get(f"{layer}.slope", 1)
        h = h @ (slope * weights[f"{layer}.weight"]).T + slope * weights[f"{layer}.bias"]
        h = jnp.tanh(h) if f"{layer}.slope" in weights else h
    return float(model[f"network.{branch}_scale"]) * h.reshape(-1, 2)


def predict(weights: Weights, t: Array, x: Array) -> tuple[Array, ...]:
    """The values and gradients of B, and then of A."""

    def cost(p: Array) -> Array:
        rest = (1 - p[..., 0] / horizon) * network(weights, "cost", p)
        return rest + game.terminal_costs(p[..., 1 : 1 + x.shape[-1]])

    points = jnp.concatenate([jnp.broadcast_to(t[:, None, None], (len(x), 2, 1)), views(x)], -1)
    return *jets(cost, points), *jets(lambda p: network(weights, "safety", p), points)


def controls(b_slopes: Array, a: Array, a_slopes: Array) -> Array:
    evades = a[..., None] > config["control"]["safety_threshold"]
    chosen = game.controls(b_slopes[..., speeds], a_slopes[..., speeds], evades)
    return jax.lax.stop_gradient(chosen)


def integrate(x: Array, u: Array) -> tuple[Array, Array]:
    midpoints = []
    for _ in range(substeps):
        midpoints.append(x + period / substeps / 2 * game.dynamics(x, u))
        x = x + period / substeps * game.dynamics(midpoints[-1], u)
    return x, jnp.stack(midpoints)


def draw(key: Array, box: Array, count: int) -> Array:
    return jax.random.uniform(key, (count, *box.shape[1:]), minval=box[0], maxval=box[1])


def label(states: Array, played: Array, end: Array) -> list[Array]:
    """The jets of the cost to go and of the worst constraint, at every node."""
    x, u = (a.reshape(-1, *a.shape[2:]) for a in (states, played))

    def penalty_of(start: Array) -> Array:
        return game.penalty(integrate(start, u)[1]).mean(0) * period

    def worst_of(start: Array) -> Array:
        last, midpoints = integrate(start, u)
        return game.constraint(jnp.concatenate([start[None], midpoints, last[None]])).max(0)

    def carry_back(slopes: Array) -> Array:
        parts = slopes[..., 1:].reshape(len(slopes), 2, 2, 2, -1)
        carried = parts.at[..., 1, :].add(period * parts[..., 0, :])
        return with_time(carried.reshape(len(slopes), 2, -1))

    def step_back(later: list[Array], now: list[Array]) -> tuple[list[Array], list[Array]]:
        is_later = now[2] < later[2]
        here = [now[0] + later[0], now[1] + carry_back(later[1]), jnp.maximum(now[2], later[2])]
        here.append(jnp.where(is_later[..., None], carry_back(later[3]), now[3]))
        return here, here

    (penalty, penalty_slopes), (worst, worst_slopes) = jets(penalty_of, x), jets(worst_of, x)
    outcomes = [penalty[:, None] + game.running_costs(u) * period, with_time(views(penalty_slopes))]
    outcomes += [jnp.stack([worst, worst], 1), with_time(views(worst_slopes))]
    cost, slopes = jets(game.terminal_costs, end)
    slopes = with_time(jnp.concatenate([slopes, jnp.zeros_like(slopes)], -1))
    last = [cost, slopes, jnp.stack([game.constraint(end)] * 2, 1), jnp.zeros_like(slopes)]
    by_period = [a.reshape(periods, -1, *a.shape[1:]) for a in outcomes]
    labels = jax.lax.scan(step_back, last, by_period, reverse=True)[1]
    return [jnp.concatenate([a, b[None]]) for a, b in zip(labels, last, strict=True)]


def roll_out(weights: Weights, key: Array) -> tuple[list[Array], Array]:
    """Times, states and labels by node and play, and each play's first node without a deviation."""
    count, keys = plan["trajectories"], jax.random.split(key)
    deviates, who, until, effort = jax.random.uniform(keys[0], (4, count))
    ends = until * horizon / 3 * (deviates < plan["deviating_share"])
    efforts = jnp.where(jnp.stack([who < 0.5, who >= 0.5], 1), 2 * effort[:, None] - 1, 1)
    times = jnp.linspace(0, horizon, periods + 1)[:, None].repeat(count, 1)

    def play_period(x: Array, t: Array) -> tuple[Array, tuple[Array, Array]]:
        u = controls(*predict(weights, t, x)[1:])
        idle = game.cheapest(jnp.zeros_like(u))
        deviant = jnp.clip(idle + efforts[..., None] * (u - idle), *bounds)
        u = jnp.where((t < ends)[:, None, None], deviant, u)
        return integrate(x, u)[0], (x, u)

    end, (states, played) = jax.lax.scan(play_period, draw(keys[1], starts, count), times[:-1])
    pool = [times, jnp.concatenate([states, end[None]]), *label(states, played, end)]
    return pool, (times < ends).sum(0)


def losses(weights: Weights, rows: list[Array], t: Array, x: Array) -> tuple[Array, Weights]:
    times, states, cost, cost_slopes, worst, worst_slopes = rows
    inner = residual["states"]
    predicted = predict(weights, jnp.concatenate([times, t]), jnp.concatenate([states, x]))
    b, b_slopes, a, a_slopes = (jnp.split(p, [len(times), len(times) + inner]) for p in predicted)
    u = controls(b_slopes[1], a[1], a_slopes[1])
    flow = with_time(views(game.dynamics(x[:inner], u)), 1)
    cost_rate = game.running_costs(u) + game.penalty(x[:inner])[:, None]
    c, final_c = jnp.split(game.constraint(x)[:, None], [inner])
    errors = {
        "value": b[0] - cost,
        "gradient": (b_slopes[0] - cost_slopes) * by_slot,
        "safety": jax.nn.leaky_relu(a[0] - worst, factors["under_prediction"]),
        "safety_gradient": (a_slopes[0] - worst_slopes) * by_slot * (worst > 0)[..., None],
        "residual": (b_slopes[1] * flow).sum(-1) + cost_rate,
        "safety_residual": jnp.maximum(c - a[1], (a_slopes[1] * flow).sum(-1)),
        "safety_boundary": a[2] - final_c,
    }
    means = {name: jnp.abs(error).sum() / (2 * len(error)) for name, error in errors.items()}
    return sum(factors[n.replace("safety_boundary", "boundary")] * means[n] for n in means), means


def orthogonalise(x: Array) -> Array:
    x = x / (jnp.linalg.norm(x) + 1e-20)
    for _ in range(4):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.7750 * gram) @ x
    return x


def descend(weight: Array, gradient: Array, mean: Array, square: Array) -> tuple[Array, ...]:
    """Muon for the square matrices, and Adam for the rest."""
    mean += 0.1 * (gradient - mean)
    if weight.ndim == 2 and weight.shape[0] == weight.shape[1]:
        step = config["training"]["muon_rate"] * orthogonalise(0.1 * gradient + 0.9 * mean)
    else:
        square += (1 - config["training"]["beta2"]) * (gradient**2 - square)
        step = mean / (jnp.sqrt(square) + 1e-8)
    return weight - RATE * step, mean, square


def steps_on_new_plays(state: Any, key: Array) -> tuple[Any, Weights]:
    keys = jax.random.split(key, 1 + plan["every"])
    pool, firsts = roll_out({name: own[0] for name, own in state.items()}, keys[0])

    def step(state: Any, key: Array) -> tuple[Any, Weights]:
        keys = jax.random.split(key, 4)
        plays = jax.random.randint(keys[0], (plan["states"],), 0, len(firsts))
        nodes = jax.random.randint(keys[1], plays.shape, firsts[plays], periods + 1)
        x = draw(keys[2], domain, residual["states"] + residual["boundary_states"])
        t = jax.random.uniform(keys[3], (len(x),)).at[residual["states"] :].set(1) * horizon
        weights = {name: own[0] for name, own in state.items()}
        slopes, means = jax.grad(losses, has_aux=True)(
            weights, [a[nodes, plays] for a in pool], t, x
        )
        return {n: descend(weights[n], slopes[n], *state[n][1:]) for n in state}, means

    state, means = jax.lax.scan(step, state, keys[1:])
    return state, means


turn = jax.jit(lambda state, keys: jax.lax.scan(steps_on_new_plays, state, keys))
first = {n: (w, np.zeros_like(w), np.zeros_like(w)) for n, w in model.items() if ".layers." in n}
batches = jax.random.split(jax.random.key(0), int(sys.argv[3]) // plan["every"])
print(json.dumps({n: float(a.mean()) for n, a in turn(first, batches)[1].items()}), flush=True)
for _ in sys.stdin:
    began = time.perf_counter()
    jax.block_until_ready(turn(first, batches))
    print((time.perf_counter() - began) / (len(batches) * plan["every"]), flush=True)
