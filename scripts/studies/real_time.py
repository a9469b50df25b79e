"""Times each call of a run's exported controller or filter on one thread, and Python's calls.

Usage: scripts/python scripts/studies/real_time.py RUN [PLAYS] [COMPILER FLAGS...]

-DEMP_WITHOUT_AVX512 keeps the header to AVX2. Each play runs three times, and a call counts with
its least time, since the operating system interrupts some.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import emp
import numpy as np
from emp.apps import call

PROGRAM = r"""
#include <chrono>
#include <cstdio>
#include <random>

#include "controller.hpp"

int main() {
  using namespace controller;
  using Clock = std::chrono::steady_clock;
  constexpr auto facts = Export::facts;
  std::mt19937_64 random(1);
  std::vector<double> seconds(PLAYS * PERIODS, 1e9);
  for (int play = 0; play < PLAYS; ++play) {
    State start;
    for (int i = 0; i < facts.states; ++i)
      start[i] = std::uniform_real_distribution(facts.first_lower[i], facts.first_upper[i])(random);
    for (int turn = 0; turn < 3; ++turn) {
      State state = start;
      for (int k = 0; k < PERIODS; ++k) {
        const double time = k * control_period;
        const auto began = Clock::now();
#if IS_FILTER
        const Controls controls = Filter(0).apply(time, state, {}).controls;
#else
        static Controller own;
        const Controls controls = own.act(time, state).controls;
#endif
        double& least = seconds[play * PERIODS + k];
        least = std::min(least, std::chrono::duration<double>(Clock::now() - began).count());
        Export::physics().run(1, controller_detail::Advance<double>{
            {{&time}, {state.data()}}, {controls.data()}, facts.period, {state.data()}});
      }
    }
  }
  std::ranges::sort(seconds);
  std::printf("header: median %.2f us, worst %.0f us\n", 1e6 * seconds[seconds.size() / 2],
              1e6 * seconds.back());
}
"""


def time_header(run: emp.Run, plays: int, flags: list[str]) -> None:
    macros = {"PLAYS": plays, "PERIODS": run.game.periods, "IS_FILTER": int(run.game.is_filter)}
    with tempfile.TemporaryDirectory() as work:
        call("emp_export", str(run.folder), "--force", f"--out={work}/controller.hpp")
        Path(work, "main.cpp").write_text(PROGRAM)
        compiler = [os.environ.get("CXX", "g++"), "-std=c++20", "-O2", *flags]
        defines = [f"-D{name}={value}" for name, value in macros.items()]
        subprocess.run([*compiler, *defines, "main.cpp"], cwd=work, check=True)
        subprocess.run([f"{work}/a.out"], check=True)


def least_seconds(work: Callable[[], object], turns: int) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(once() for _ in range(turns))


def time_python(run: emp.Run) -> None:
    lower, upper = run.game.starts
    states = np.random.default_rng(0).uniform(lower, upper, (1_000_000, len(lower)))
    if run.game.is_filter:
        guard, idle = run.filter(), np.zeros(len(run.game.control_names))
        one = least_seconds(lambda: guard.apply(0, states[0], idle), 1000)
        batch = least_seconds(lambda: guard.safety_value(0, states), 5)
    else:
        controller = run.controller()
        one = least_seconds(lambda: controller.act(0.01, states[0]), 1000)
        batch = least_seconds(lambda: run.query(0, 0, states), 5)
    print(f"Python: a call {1e6 * one:.1f} us, a million queries {batch:.3f} s")


if __name__ == "__main__":
    loaded = emp.load(sys.argv[1])
    time_header(loaded, int(sys.argv[2]) if len(sys.argv) > 2 else 10_000, sys.argv[3:])
    time_python(loaded)
