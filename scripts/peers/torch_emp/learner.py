"""EMP's main stage in PyTorch, from the settings and weights of a run of emp_train.

The players share their networks. Each has rows of its own, in which its own states come first.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch_emp.games import GAMES

Jets = tuple[Tensor, Tensor]  # Values [N, player], and gradients by time and state.
Pool = tuple[Tensor, ...]  # Times, states, and then the jets of B's and A's labels.


def views(x: Tensor) -> Tensor:
    """[N, player, own states] as [N, player, own states and then the other's]."""
    return torch.cat([x, x.flip(-2)], -1)


class Network:
    def __init__(self, model: dict[str, Tensor], branch: str) -> None:
        _, _, self.scale, self.offset = model[f"{branch}.features"][0].unbind(1)
        self.size = float(model[f"network.{branch}_scale"])
        layers = [f"{branch}.0.layers.{i}" for i in range(int(model["network.depth"]) + 1)]
        self.weights, self.biases, self.slopes = (
            [model[f"{layer}.{part}"].clone().requires_grad_() for layer in layers[:count]]
            for part, count in (("weight", None), ("bias", None), ("slope", -1))
        )

    def __call__(self, points: Tensor) -> Tensor:
        h = (points * self.scale + self.offset).flatten(0, 1)
        for weight, bias, slope in zip(self.weights, self.biases, self.slopes, strict=False):
            h = torch.addmm(slope * bias, h, (slope * weight).T).tanh()
        return self.size * (h @ self.weights[-1][0] + self.biases[-1]).view(-1, 2)


def jets(function: Callable[[Tensor], Tensor], points: Tensor) -> Jets:
    # The compiler cannot differentiate autograd's gradient again, and eager torch.func is slower.
    if torch.compiler.is_compiling():
        values, pull_back = torch.func.vjp(function, points)
        return values, pull_back(torch.ones_like(values))[0]
    is_training = torch.is_grad_enabled()
    with torch.enable_grad():
        values = function(points := points.detach().requires_grad_())
        return values, torch.autograd.grad(values.sum(), points, create_graph=is_training)[0]


def orthogonalise(matrices: Tensor) -> Tensor:
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-20)
    for _ in range(4):
        gram = x @ x.mT
        x = x.baddbmm(gram.baddbmm(gram, gram, beta=-4.7750, alpha=2.0315), x, beta=3.4445)
    return x


class Learner:
    def __init__(self, config: dict[str, Any], model: dict[str, Tensor], compiles: bool) -> None:
        self.config = config
        game, training = config["game"], config["training"]
        self.starts, self.domain, controls = (
            torch.tensor(list(game[key].values()), dtype=torch.float).T.reshape(2, 2, -1)
            for key in ("starts", "domain", "controls")
        )
        self.game = GAMES[game["name"]](*controls)
        self.horizon, self.period = float(game["horizon"]), config["rollouts"]["period"]
        self.substeps = round(self.period / training["integration_step"])
        self.cost, self.safety = Network(model, "cost"), Network(model, "safety")

        count = controls.shape[-1]
        self.speeds = slice(1 + count, 1 + 2 * count)
        self.by_slot = torch.ones(1 + 4 * count)
        if config["losses"]["gradient_weights"] == "controls":
            self.by_slot *= self.game.sensitivity * config["losses"]["other_gradients"]
            self.by_slot[self.speeds] = self.game.sensitivity
        self.by_slot[0] = 0

        networks = (self.cost, self.safety)
        uses_muon = training["optimiser"] == "muon"
        self.square = [w for network in networks for w in network.weights[1:-1] if uses_muon]
        rest = [p for n in networks for p in n.weights + n.biases + n.slopes]
        rest = [p for p in rest if all(p is not w for w in self.square)]
        self.rate = 1e-5  # The weights are trained already.
        self.adam = torch.optim.Adam(rest, self.rate, (0.9, training["beta2"]), fused=True)
        self.momentum = torch.zeros(len(self.square), *self.cost.weights[1].shape)
        self.steps = 0
        if compiles:
            for name in ("play_period", "period_jets", "step_back", "losses", "muon_step"):
                setattr(
                    self, name, torch.compile(getattr(self, name), fullgraph=True, dynamic=False)
                )

    def predict(self, t: Tensor, x: Tensor) -> tuple[Jets, Jets]:
        """The jets of B and of A."""
        points = torch.cat([t[:, None, None].expand(-1, 2, 1), views(x)], -1)
        if self.config["network"]["terminal"] == "loss":
            return jets(self.cost, points), jets(self.safety, points)
        rest, slopes = jets(lambda p: (1 - p[..., 0] / self.horizon) * self.cost(p), points)
        final, final_slopes = self.terminal_jets(x)
        return (rest + final, slopes + final_slopes), jets(self.safety, points)

    def terminal_jets(self, x: Tensor) -> Jets:
        slopes = torch.nn.functional.pad(self.game.terminal_slopes(x), (1, x.shape[-1]))
        return self.game.terminal_costs(x), slopes

    def controls(self, cost_slopes: Tensor, safety: Tensor, safety_slopes: Tensor) -> Tensor:
        evades = safety[..., None] > self.config["control"]["safety_threshold"]
        return self.game.controls(
            cost_slopes[..., self.speeds], safety_slopes[..., self.speeds], evades
        ).detach()

    def integrate(self, x: Tensor, u: Tensor) -> tuple[Tensor, Tensor]:
        """The state after one period, and those at the midpoints of its substeps."""
        step = self.period / self.substeps
        midpoints = []
        for _ in range(self.substeps):
            midpoints.append(x + step / 2 * self.game.dynamics(x, u))
            x = x + step * self.game.dynamics(midpoints[-1], u)
        return x, torch.stack(midpoints)

    def play_period(self, t: Tensor, x: Tensor, ends: Tensor, efforts: Tensor) -> Jets:
        (_, cost_slopes), safety = self.predict(t, x)
        u = self.controls(cost_slopes, *safety)
        if self.config["rollouts"]["deviating_share"] > 0:
            deviant = self.game.idle.lerp(u, efforts).clamp(self.game.lowest, self.game.highest)
            u = torch.where((t < ends)[:, None, None], deviant, u)
        return self.integrate(x, u)[0], u

    def period_jets(self, x: Tensor, u: Tensor) -> tuple[Tensor, ...]:
        """The jets of each period's cost, and of its worst constraint, for all periods at once."""

        def outcome(start: Tensor) -> Jets:
            end, midpoints = self.integrate(start, u)
            visited = torch.cat([start[None], midpoints, end[None]])
            penalty = self.game.penalty(midpoints).mean(0) * self.period
            return penalty, self.game.constraint(visited).amax(0)

        (penalty, worst), pull_back = torch.func.vjp(outcome, x)
        one, zero = torch.ones_like(worst), torch.zeros_like(worst)
        penalty_slopes, worst_slopes = (
            torch.nn.functional.pad(views(pull_back(seeds)[0]), (1, 0))
            for seeds in ((one, zero), (zero, one))
        )
        cost = penalty[:, None] + self.game.running_costs(u) * self.period
        return cost, penalty_slopes, worst[:, None].expand(-1, 2), worst_slopes

    def carry_back(self, slopes: Tensor) -> Tensor:
        """Through one period's dynamics, whose Jacobian is known for these games."""
        by_position, by_speed = slopes[..., 1:].unflatten(-1, (2, 2, -1)).unbind(-2)
        carried = torch.stack([by_position, by_speed + self.period * by_position], -2)
        return torch.nn.functional.pad(carried.flatten(-3), (1, 0))

    def step_back(self, period: Pool, later: Pool) -> Pool:
        cost, cost_slopes, worst, worst_slopes = period
        is_later = worst < later[2]
        return (
            cost + later[0],
            cost_slopes + self.carry_back(later[1]),
            torch.where(is_later, later[2], worst),
            torch.where(is_later[..., None], self.carry_back(later[3]), worst_slopes),
        )

    def roll_out(self) -> Pool:
        count, periods = self.config["rollouts"]["trajectories"], round(self.horizon / self.period)
        deviates, who, until, effort = torch.rand(4, count)
        ends = until * self.horizon / 3 * (deviates < self.config["rollouts"]["deviating_share"])
        is_deviant = torch.stack([who < 0.5, who >= 0.5], 1)
        efforts = torch.where(is_deviant, 2 * effort[:, None] - 1, 1)[..., None]
        times = torch.linspace(0, self.horizon, periods + 1)[:, None].repeat(1, count)
        states, controls = [draw(self.starts, count)], []
        for t in times[:-1]:
            x, u = self.play_period(t, states[-1], ends, efforts)
            states.append(x)
            controls.append(u)

        outcomes = self.period_jets(torch.cat(states[:-1]), torch.cat(controls))
        cost, slopes = self.terminal_jets(states[-1])
        worst = self.game.constraint(states[-1])[:, None].repeat(1, 2)
        labels: list[Pool] = [(cost, slopes, worst, torch.zeros_like(slopes))]
        for period in reversed(list(zip(*(o.split(count) for o in outcomes), strict=True))):
            labels.append(self.step_back(period, labels[-1]))
        pool = times.flatten(), torch.cat(states), *map(torch.cat, zip(*labels[::-1], strict=True))
        is_on_policy = (times >= ends).flatten()
        return tuple(rows[is_on_policy] for rows in pool)

    def losses(self, rollouts: Pool, t: Tensor, x: Tensor, budgets: Tensor) -> dict[str, Tensor]:
        """The errors of each loss. The uniform points end with those on the boundary."""
        times, states, cost, cost_slopes, worst, worst_slopes = rollouts
        inner = self.config["residual"]["states"]
        predicted = self.predict(torch.cat([times, t]), torch.cat([states, x]))
        sizes = [len(times), inner, len(t) - inner]
        b, b_slopes, a, a_slopes = (part.split(sizes) for pair in predicted for part in pair)
        errors = {
            "value": (b[0] - cost).abs(),
            "gradient": ((b_slopes[0] - cost_slopes) * self.by_slot).abs(),
            "safety": torch.nn.functional.leaky_relu(
                a[0] - worst, -self.config["losses"]["under_prediction"]
            ).abs(),
            "safety_gradient": (
                (a_slopes[0] - worst_slopes) * (self.by_slot * (worst > 0)[..., None])
            ).abs(),
        }

        u = self.controls(b_slopes[1], a[1], a_slopes[1])
        flow = torch.nn.functional.pad(views(self.game.dynamics(x[:inner], u)), (1, 0), value=1)
        cost_rate = self.game.running_costs(u) + self.game.penalty(x[:inner])[:, None]
        b_rate, a_rate = (b_slopes[1] * flow).sum(-1) + cost_rate, (a_slopes[1] * flow).sum(-1)
        c, final_c = self.game.constraint(x)[:, None].split(sizes[1:])
        if self.config["residual"]["form"] == "per_branch":
            return errors | {
                "residual": b_rate.abs(),
                "safety_residual": (c - a[1]).maximum(a_rate).abs(),
                "safety_boundary": (a[2] - final_c).abs(),
            }
        z, final_z = budgets.split(sizes[1:])
        rate = torch.where(a[1] > b[1] - z, a_rate, b_rate)
        final = final_c.maximum(self.game.terminal_costs(x[inner:]) - final_z)
        return errors | {
            "residual": (c - a[1].maximum(b[1] - z)).maximum(rate).abs(),
            "boundary": (a[2].maximum(b[2] - final_z) - final).abs(),
        }

    def muon_step(self, gradients: Tensor) -> None:
        self.momentum.lerp_(gradients, 0.1)
        steps = orthogonalise(gradients.lerp(self.momentum, 0.9))
        for weight, step in zip(self.square, steps, strict=True):
            weight.add_(step, alpha=-self.rate * self.config["training"]["muon_rate"])

    def step(self) -> dict[str, Tensor]:
        """One step, with the rollouts where they are due. Returns each loss's mean."""
        plan, residual, weights = (self.config[key] for key in ("rollouts", "residual", "losses"))
        with torch.no_grad():
            if self.steps % plan["every"] == 0:
                self.pool = self.roll_out()
            rollouts = self.pool
            if plan["states"] > 0:
                rows = torch.randint(len(self.pool[0]), (plan["states"],))
                rollouts = tuple(column[rows] for column in self.pool)
        x = draw(self.domain, residual["states"] + residual["boundary_states"])
        t = self.horizon * torch.rand(len(x))
        t[residual["states"] :] = self.horizon
        budgets = t
        if residual["form"] == "combined":
            least, most = self.pool[2].aminmax()
            span = torch.stack([least.clamp_max(0), most.clamp_min(residual["least_budget_range"])])
            budgets = draw(span[:, None].expand(2, 2), len(x))

        errors = self.losses(rollouts, t, x, budgets)
        means = {name: error.sum() / (2 * len(error)) for name, error in errors.items()}
        factors = [
            weights[name.replace("safety_boundary", "boundary")]
            * (2 * len(error) if weights["reduction"] == "sum" else 1)
            for name, error in errors.items()
        ]
        torch.stack(list(means.values())).backward(torch.tensor(factors, dtype=torch.float))
        self.adam.step()
        self.adam.zero_grad()
        if self.square:
            with torch.no_grad():
                self.muon_step(torch.stack([weight.grad for weight in self.square]))
            for weight in self.square:
                weight.grad = None
        self.steps += 1
        return {name: mean.detach() for name, mean in means.items()}


def draw(box: Tensor, count: int) -> Tensor:
    return box[0].lerp(box[1], torch.rand(count, *box.shape[1:]))
