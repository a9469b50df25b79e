"""Times one EMP step, with its share of the rollouts, in PyTorch beside emp_train.

Usage: scripts/peer emp_torch [THREADS]
"""

import csv
import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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


def disagreement(learner: Learner, folder: Path, steps: int) -> float:
    """How far the objective at the same weights is from emp_train's, on other random batches."""
    with (folder / "log.csv").open() as file:
        logged = list(csv.DictReader(file))[-1]
    losses = [learner.step() for _ in range(steps)]
    apart = total = 0.0
    for name in losses[0]:
        weighted = float(logged[f"{name}_weighted"])
        mean = sum(float(step[name]) for step in losses) / steps
        apart += weighted * abs(mean / float(logged[name]) - 1) if weighted else 0
        total += weighted
    return apart / total


def race(config: str, profile: str, steps: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        first = Path(scratch) / "first"
        train(first, config, profile, 5 * steps)
        settings = yaml.safe_load((first / "config.yaml").read_text())
        peers = [Learner(settings, torch.load(first / "model.pt"), form) for form in (False, True)]
        apart = max(disagreement(peer, first, steps) for peer in peers)  # This compiles, too.
        rounds = [
            [train(Path(scratch) / str(i), config, profile, 5 * steps)]
            + [seconds_a_step(peer, steps) for peer in peers]
            for i in range(ROUNDS)
        ]
    ours, eager, compiled = (1e3 * min(times) for times in zip(*rounds, strict=True))
    return (
        f"{config:<8}{profile:<7}{ours:>9.2f}{eager:>10.2f}{compiled:>13.2f}"
        f"{min(eager, compiled) / ours:>9.1f}x{apart:>16.1%}"
    )


if __name__ == "__main__":
    torch.set_num_threads(int(sys.argv[1]) if len(sys.argv) > 1 else len(os.sched_getaffinity(0)))
    # conda-forge's PyTorch keeps Sleef apart, and its compiler then silently writes scalar code.
    ctypes.CDLL(str(Path(sys.prefix) / "lib/libsleef.so"), ctypes.RTLD_GLOBAL)
    torch._inductor.config.cpp.vec_isa_ok = True
    torch.set_flush_denormal(True)  # The penalty's tails would otherwise slow PyTorch.
    print(f"On {torch.get_num_threads()} thread(s), the best of {ROUNDS} turns.")
    print("config  profile  ours ms  eager ms  compiled ms  speed-up  losses differ by")
    for case in (("case1", "fast", 100), ("case3", "fast", 100), ("case1", "paper", 10)):
        torch.compiler.reset()
        print(race(*case), flush=True)
