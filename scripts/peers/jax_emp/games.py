"""Cases 1 and 3 in JAX. Arrays are [..., player, component], with controls in closed form."""

from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp

Array = Any
PENALTY = 1e4
PROGRESS_REWARD = 1e-6
GRAVITY = 9.81


@dataclass
class Intersection:
    """Each player has positions and then their speeds, which its controls accelerate."""

    lowest: Array
    highest: Array

    def cheapest(self, slopes: Array) -> Array:
        return jnp.clip(-slopes / 2, self.lowest, self.highest)

    def acceleration(self, u: Array) -> Array:
        return u

    def running_costs(self, u: Array) -> Array:
        return u[..., 0] ** 2

    def terminal_costs(self, x: Array) -> Array:
        return (x[..., 1] - 18) ** 2 - PROGRESS_REWARD * x[..., 0]

    def both_inside(self, x: Array, sharpness: float) -> Array:
        d = x[..., 0]
        inside = jax.nn.sigmoid(sharpness * (d - 34.25)) * jax.nn.sigmoid(sharpness * (38.75 - d))
        return inside[..., 0] * inside[..., 1]

    def constraint(self, x: Array) -> Array:
        return 100 * self.both_inside(x, 1) - 24

    def penalty(self, x: Array) -> Array:
        return PENALTY * self.both_inside(x, 5)

    def dynamics(self, x: Array, u: Array) -> Array:
        return jnp.concatenate([x[..., u.shape[-1] :], self.acceleration(u)], -1)

    def controls(self, cost_slopes: Array, safety_slopes: Array, evades: Array) -> Array:
        """From each player's gradients by its own speeds."""
        rises = safety_slopes * (self.acceleration(self.highest) - self.acceleration(self.lowest))
        evasion = jnp.where(rises > 0, self.lowest, self.highest)
        return jnp.where(evades, evasion, self.cheapest(cost_slopes))


class Drones(Intersection):
    def cheapest(self, slopes: Array) -> Array:
        tilts = jnp.arctan(jnp.array([-GRAVITY, GRAVITY]) * slopes[..., :2] / 200)
        free = jnp.concatenate([tilts, GRAVITY - slopes[..., 2:] / 2], -1)
        return jnp.clip(free, self.lowest, self.highest)

    def acceleration(self, u: Array) -> Array:
        tilts = jnp.array([GRAVITY, -GRAVITY]) * jnp.tan(u[..., :2])
        return jnp.concatenate([tilts, u[..., 2:] - GRAVITY], -1)

    def running_costs(self, u: Array) -> Array:
        return 100 * (jnp.tan(u[..., :2]) ** 2).sum(-1) + (u[..., 2] - GRAVITY) ** 2

    def terminal_costs(self, x: Array) -> Array:
        return (x[..., 2:] ** 2).sum(-1) - PROGRESS_REWARD * x[..., :2].sum(-1)

    def gap(self, x: Array) -> Array:
        other = jnp.array([5, 5, 0]) + jnp.array([-1, -1, 1]) * x[..., 1, :3]
        return jnp.sqrt(((other - x[..., 0, :3]) ** 2).sum(-1) + 1e-12) - 0.9

    def constraint(self, x: Array) -> Array:
        return 100 * jax.nn.sigmoid(-self.gap(x)) - 50

    def penalty(self, x: Array) -> Array:
        return PENALTY * jax.nn.sigmoid(-5 * self.gap(x))


GAMES = {"intersection": Intersection, "drones": Drones}
