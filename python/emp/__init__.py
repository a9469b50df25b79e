"""Differential games: train a controller, score it, and run it on NumPy arrays.

    run = emp.train("case1", seed=1)
    controller = run.controller()
    controls = controller.act(0.0, [16, 20, 18, 22]).controls

Training and solving run in the C++ apps, each in a process of its own, so LibTorch never enters
this one. Players count from 0.
"""

from emp.apps import AppError, InputError
from emp.results import Results
from emp.run import Run, load, solve, train
from emp.runtime import Controller, Filter, Record, Status

__all__ = [
    "AppError",
    "Controller",
    "Filter",
    "InputError",
    "Record",
    "Results",
    "Run",
    "Status",
    "load",
    "solve",
    "train",
]
