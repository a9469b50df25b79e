"""Cases 1 and 3 in PyTorch. Arrays are [..., player, component], with controls in closed form."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor

PENALTY = 1e4
PROGRESS_REWARD = 1e-6
GRAVITY = 9.81


class Game(ABC):
    """Each player has positions and then their speeds, which its controls accelerate."""

    #: The weight of a costate that sets a control, in the gradient loss.
    sensitivity = 0.5

    def __init__(self, lowest: Tensor, highest: Tensor) -> None:
        self.lowest, self.highest = lowest, highest
        self.idle = self.cheapest(torch.zeros_like(lowest))

    def dynamics(self, x: Tensor, u: Tensor) -> Tensor:
        return torch.cat([x[..., u.shape[-1] :], self.acceleration(u)], -1)

    def controls(self, cost_slopes: Tensor, safety_slopes: Tensor, evades: Tensor) -> Tensor:
        """From each player's gradients by its own speeds."""
        rises = safety_slopes * (self.acceleration(self.highest) - self.acceleration(self.lowest))
        evasion = torch.where(rises > 0, self.lowest, self.highest)
        return torch.where(evades, evasion, self.cheapest(cost_slopes))

    @abstractmethod
    def cheapest(self, slopes: Tensor) -> Tensor: ...
    @abstractmethod
    def acceleration(self, u: Tensor) -> Tensor: ...
    @abstractmethod
    def running_costs(self, u: Tensor) -> Tensor: ...
    @abstractmethod
    def terminal_costs(self, x: Tensor) -> Tensor: ...
    @abstractmethod
    def terminal_slopes(self, x: Tensor) -> Tensor: ...
    @abstractmethod
    def constraint(self, x: Tensor) -> Tensor: ...
    @abstractmethod
    def penalty(self, x: Tensor) -> Tensor: ...


class Intersection(Game):
    def cheapest(self, slopes: Tensor) -> Tensor:
        return (-slopes / 2).clamp(self.lowest, self.highest)

    def acceleration(self, u: Tensor) -> Tensor:
        return u

    def running_costs(self, u: Tensor) -> Tensor:
        return u[..., 0] ** 2

    def terminal_costs(self, x: Tensor) -> Tensor:
        return (x[..., 1] - 18) ** 2 - PROGRESS_REWARD * x[..., 0]

    def terminal_slopes(self, x: Tensor) -> Tensor:
        return torch.stack([torch.full_like(x[..., 0], -PROGRESS_REWARD), 2 * (x[..., 1] - 18)], -1)

    def both_inside(self, x: Tensor, sharpness: float) -> Tensor:
        d = x[..., 0]
        inside = torch.sigmoid(sharpness * (d - 34.25)) * torch.sigmoid(sharpness * (38.75 - d))
        return inside[..., 0] * inside[..., 1]

    def constraint(self, x: Tensor) -> Tensor:
        return 100 * self.both_inside(x, 1) - 24

    def penalty(self, x: Tensor) -> Tensor:
        return PENALTY * self.both_inside(x, 5)


class Drones(Game):
    tilt_gains = torch.tensor([GRAVITY, -GRAVITY])
    far_corner = torch.tensor([5.0, 5.0, 0.0])
    mirror = torch.tensor([-1.0, -1.0, 1.0])
    squared = torch.tensor([0.0, 0.0, 1.0, 1.0, 1.0, 1.0])

    def cheapest(self, slopes: Tensor) -> Tensor:
        tilts = torch.atan(-self.tilt_gains * slopes[..., :2] / 200)
        free = torch.cat([tilts, GRAVITY - slopes[..., 2:] / 2], -1)
        return free.clamp(self.lowest, self.highest)

    def acceleration(self, u: Tensor) -> Tensor:
        return torch.cat([self.tilt_gains * u[..., :2].tan(), u[..., 2:] - GRAVITY], -1)

    def running_costs(self, u: Tensor) -> Tensor:
        return 100 * (u[..., :2].tan() ** 2).sum(-1) + (u[..., 2] - GRAVITY) ** 2

    def terminal_costs(self, x: Tensor) -> Tensor:
        return (self.squared * x**2 - (1 - self.squared) * PROGRESS_REWARD * x).sum(-1)

    def terminal_slopes(self, x: Tensor) -> Tensor:
        return 2 * self.squared * x - (1 - self.squared) * PROGRESS_REWARD

    def gap(self, x: Tensor) -> Tensor:
        apart = self.far_corner + self.mirror * x[..., 1, :3] - x[..., 0, :3]
        return ((apart**2).sum(-1) + 1e-12).sqrt() - 0.9

    def constraint(self, x: Tensor) -> Tensor:
        return 100 * torch.sigmoid(-self.gap(x)) - 50

    def penalty(self, x: Tensor) -> Tensor:
        return PENALTY * torch.sigmoid(-5 * self.gap(x))


GAMES: dict[str, type[Game]] = {"intersection": Intersection, "drones": Drones}
