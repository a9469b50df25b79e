"""Rebuilds a Case 1 controller from model.pt in PyTorch, and checks it against trajectories.csv.

Usage: python load_model.py RUN, for a run with `evaluation.controller: network`.
"""

import csv
import sys
from pathlib import Path

import torch

Model = dict[str, torch.Tensor]
HORIZON = 3.0


def network(
    model: Model, branch: str, player: int, t: torch.Tensor, x: torch.Tensor
) -> torch.Tensor:
    source, is_sine, scale, offset = model[f"{branch}.features"][player].unbind(1)
    h = torch.cat([t[:, None], x], 1)[:, source.long() - 1] * scale + offset
    h = torch.where(is_sine != 0, h.sin(), h)
    owner = player if f"{branch}.1.layers.0.bias" in model else 0
    for layer in range(int(model["network.depth"]) + 1):
        name = f"{branch}.{owner}.layers.{layer}"
        h = h @ model[f"{name}.weight"].T + model[f"{name}.bias"]
        if f"{name}.slope" in model:
            h = torch.tanh(model[f"{name}.slope"] * h)
    return h[:, 0] * float(model[f"network.{branch}_scale"])


def control(model: Model, player: int, t: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
    x = x.clone().requires_grad_()
    d, v = x[:, 2 * player], x[:, 2 * player + 1]
    cost = -1e-6 * d + (v - 18) ** 2 + (1 - t / HORIZON) * network(model, "cost", player, t, x)
    safety = network(model, "safety", player, t, x)
    cost_slope, safety_slope = (
        torch.autograd.grad(y.sum(), x)[0][:, 2 * player + 1] for y in (cost, safety)
    )
    # Where A <= 0, u minimises u dB/dv + u^2. Elsewhere it minimises u dA/dv.
    return torch.where(
        safety <= 0, (-cost_slope / 2).clamp(-5, 10), torch.where(safety_slope > 0, -5.0, 10.0)
    )


def main(run: Path) -> int:
    model: Model = torch.load(run / "model.pt")
    with (run / "trajectories.csv").open() as file:
        table = torch.tensor([[float(cell) for cell in row] for row in list(csv.reader(file))[1:]])
    table = table[table[:, 1] < HORIZON]  # A start's last row only repeats its controls.
    controls = torch.stack(
        [control(model, player, table[:, 1], table[:, 2:6]) for player in (0, 1)], 1
    )
    error = float((controls - table[:, 6:]).abs().max())
    print(f"{len(table)} pairs of controls differ by at most {error:.1e}")
    return 0 if error < 1e-3 else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
