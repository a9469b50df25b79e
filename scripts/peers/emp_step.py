"""Times one EMP step, with its share of the rollouts, in PyTorch and JAX beside emp_train.

Usage: scripts/peer emp_step

All three take every core that this process may use, which `taskset` can limit.
"""

import csv
import ctypes
import itertools
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator
from pathlib import Path

import numpy as np
import torch
import torch._inductor.config
import yaml
from torch_emp.learner import Learner

RUN = Path(__file__).parent.parent / "run"
ROUNDS = 3


def train(folder: Path, config: str, profile: str, steps: int) -> float:
    """emp_train's seconds a step. Its weights hardly move in the last steps, which it logs."""
    training = {"steps": steps, "log_every": steps // 5, "validation_starts": 1, "warmup_steps": 0}
    training |= {"pretraining_steps": 0, "curriculum": 0, "first_penalty": 1}
    settings = {
        "training": training,
        "refinement.enabled": False,
        # The peers have the paper's sweep.
        "recipe": "self_supervised",
        "control.safety_branch": True,
        "evaluation": {"starts": 1, "ground_truth": False},
    }
    options = [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
    options += [f"--config={config}", f"--profile={profile}", f"--out={folder}", "--device=cpu"]
    options += [f"--threads={torch.get_num_threads()}", "--quiet"]
    # So short a run has the verdict 'failed'. One that did not finish has no metrics.
    subprocess.run([RUN, "emp_train", *options], check=False, stdout=subprocess.DEVNULL)
    return float(json.loads((folder / "metrics.json").read_text())["train_seconds"]) / steps


def seconds_a_step(learner: Learner, steps: int) -> float:
    began = time.perf_counter()
    for _ in range(steps):
        learner.step()
    return (time.perf_counter() - began) / steps


def mean_losses(learner: Learner, steps: int) -> dict[str, float]:
    losses = [learner.step() for _ in range(steps)]
    return {name: sum(float(step[name]) for step in losses) / steps for name in losses[0]}


def disagreement(losses: dict[str, float], folder: Path) -> float:
    """How far the objective at the same weights is from emp_train's, on other random batches."""
    with (folder / "log.csv").open() as file:
        logged = list(csv.DictReader(file))[-1]
    weights = {name: float(logged[f"{name}_weighted"]) for name in losses}
    apart = sum(w * abs(losses[name] / float(logged[name]) - 1) for name, w in weights.items() if w)
    return apart / sum(weights.values())


def jax_turns(folder: Path, steps: int) -> Generator[float]:
    """JAX's disagreement, and then its seconds a step in each turn. It has a Python of its own."""
    (folder / "settings.json").write_text(json.dumps(read_settings(folder)))
    np.savez(
        folder / "weights", **{k: v.numpy() for k, v in torch.load(folder / "model.pt").items()}
    )
    files = [str(folder / "settings.json"), str(folder / "weights.npz")]
    command = [str(RUN.with_name("peer")), "jax_emp", *files, str(steps)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        assert peer.stdin and peer.stdout
        yield disagreement(json.loads(peer.stdout.readline()), folder)
        while True:
            print(file=peer.stdin, flush=True)
            yield float(peer.stdout.readline())


def read_settings(folder: Path) -> dict[str, object]:
    return dict(yaml.safe_load((folder / "config.yaml").read_text()))


def race(config: str, profile: str, steps: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        first = Path(scratch) / "first"
        train(first, config, profile, 5 * steps)
        model = first / "model.pt"
        peers = [Learner(read_settings(first), torch.load(model), form) for form in (False, True)]
        # These compile, too.
        apart = max(disagreement(mean_losses(peer, steps), first) for peer in peers)
        jax = jax_turns(first, steps) if profile == "fast" else itertools.repeat(math.nan)
        apart = max(apart, next(jax))
        rounds = [
            [train(Path(scratch) / str(i), config, profile, 5 * steps)]
            + [seconds_a_step(peer, steps) for peer in peers]
            + [next(jax)]
            for i in range(ROUNDS)
        ]
    ours, *theirs = (1e3 * min(times) for times in zip(*rounds, strict=True))
    cells = "".join(f"{time:>13.2f}" for time in (ours, *theirs))
    return f"{config:<8}{profile:<7}{cells}{np.nanmin(theirs) / ours:>9.1f}x{apart:>16.1%}"


if __name__ == "__main__":
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    # conda-forge's PyTorch keeps Sleef apart, and its compiler then silently writes scalar code.
    ctypes.CDLL(str(Path(sys.prefix) / "lib/libsleef.so"), ctypes.RTLD_GLOBAL)
    torch._inductor.config.cpp.vec_isa_ok = True
    torch.set_flush_denormal(True)  # The penalty's tails would otherwise slow PyTorch.
    print(f"On {torch.get_num_threads()} thread(s), the best of {ROUNDS} turns.")
    print(
        "config  profile      ours ms     eager ms  compiled ms       JAX ms  speed-up  losses differ by"
    )
    for case in (("case1", "fast", 100), ("case3", "fast", 100), ("case1", "paper", 10)):
        torch.compiler.reset()
        print(race(*case), flush=True)
