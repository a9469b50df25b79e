"""Times the apps as users call them, on the CPU. scripts/benchmark runs it."""

import itertools
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

APPS = Path(sys.argv[1]).absolute()
RUN = Path(__file__).absolute().parent / "run"
ROUNDS = 3
FOLDERS = itertools.count()

Rows = list[list[str | float]]

UNSCORED = "--set=evaluation={starts:1,ground_truth:false,control_period:0.5}"
PINN = f"{UNSCORED} --set=refinement.enabled=false"
LAKE = "saldg_train --config=lady_in_the_lake"

#: Each takes a second or two. Words are split at spaces, so the YAML in them has none.
WORK = {
    "EMP, Case 1": f"emp_train --config=case1 {PINN} --set=training.steps=500",
    "EMP, Case 3": f"emp_train --config=case3 {PINN} --set=training.steps=300",
    "EMP, 2 x 50 units": f"emp_train --config=case2 {PINN} --set=training.steps=500"
    " --set=network={width:50,depth:2}",
    "EMP, paper batch": f"emp_train --config=case1 --profile=paper {PINN}"
    " --set=training={steps:10,pretraining_steps:0}",
    "EHPINN": f"emp_train --config=case2 --method=ehpinn {UNSCORED} --set=training.steps=600"
    " --set=ehpinn.data_starts=10",
    "EPIML": f"emp_train --config=case2 --method=epiml {UNSCORED} --set=training.steps=250",
    "EPPO": f"emp_train --config=case2 --method=eppo {UNSCORED} --set=training.steps=300",
    "MADDPG": f"emp_train --config=case2 --method=maddpg {UNSCORED} --set=training.steps=1000",
    "SAL-DG, 64 starts": f"{LAKE} --sample=64 --set=saldg.feedback_steps=1"
    " --set=evaluation.ground_truth=false",
    "SAL-DG, learned": f"{LAKE} --set=saldg.controls=learned",
    "SAL-DG, paper": f"{LAKE} --profile=paper",
    "DDPG": f"{LAKE} --method=ddpg --set=training.steps=3000",
    "TD3": f"{LAKE} --method=td3 --set=training.steps=2000",
    "BVP, 30 starts": "emp_solve --config=case3 --set=evaluation.starts=30",
    "Iterative LQ, 60 starts": "emp_solve --config=case2 --solver=ilq --set=evaluation.starts=60",
    "Level set": "emp_solve --config=case1 --solver=levelset --set=levelset.points={d:24,v:12}"
    " --set=evaluation.starts=4",
}


@dataclass
class Timing:
    seconds: float
    megabytes: float


def words(command: str) -> list[str]:
    app, *options = (word.replace(":", ": ") for word in command.split())
    return [str(APPS / app), *options]


def timed(command: list[str]) -> Timing:
    began = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    # Runs this short may have the verdict 'failed', and are timed all the same.
    folder = Path(command[-1].removeprefix("--out="))
    if child.returncode != 0 and not (folder / "metrics.json").exists():
        raise subprocess.CalledProcessError(child.returncode, command)
    return Timing(time.perf_counter() - began, usage.ru_maxrss / 1e3)


def into_new_folder(command: str, *options: str) -> list[str]:
    return [*words(command), *options, "--quiet", "--device=cpu", f"--out={next(FOLDERS)}"]


def own_seconds(command: str, threads: int) -> Timing:
    """Of the training alone, if there is any."""
    arguments = into_new_folder(command, f"--threads={threads}")
    timing = timed(arguments)
    metrics = json.loads(Path(arguments[-1].removeprefix("--out="), "metrics.json").read_text())
    return Timing(metrics.get("train_seconds", timing.seconds), timing.megabytes)


@contextmanager
def busy_core() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            yield
        finally:
            other.kill()


def threads() -> Rows:
    os.sched_setaffinity(0, sorted(every := os.sched_getaffinity(0))[:2])
    rows: Rows = [["Seconds", "1 thread", "2 threads", "gain", "1, busy", "2, busy", "gain"]]
    for name, command in WORK.items():

        def race(command: str = command) -> list[float]:
            turns = [[own_seconds(command, n).seconds for n in (1, 2)] for _ in range(ROUNDS)]
            one, two = map(min, zip(*turns, strict=True))
            return [one, two, one / two]

        alone = race()
        with busy_core():
            rows.append([name, *alone, *race()])
    os.sched_setaffinity(0, every)
    return rows


def overhead() -> Rows:
    """Samples in LibTorch and the C library, other than in their loops over numbers. Needs perf."""
    plumbing = re.compile(r"libtorch|libc10|libc\.so|libstdc|ld-linux")
    loops = re.compile(r"Loop2d|_kernel|KernelImpl|vectorized|cascade_sum|Sleef|mem(set|move|cpy)")
    rows: Rows = [["One thread", "Per-operation overhead, %"]]
    for name, command in WORK.items():
        record = ["perf", "record", "--quiet", "--delay=400", "--"]  # After the start-up.
        timed([*record, *into_new_folder(command, "--threads=1")])
        report = ["perf", "report", "--quiet", "--stdio", "--sort=dso,symbol", "--show-nr-samples"]
        lines = subprocess.run(report, capture_output=True, text=True, check=True).stdout
        samples = [(int(line.split()[1]), line) for line in lines.splitlines() if line.strip()]
        spent = sum(n for n, line in samples if plumbing.search(line) and not loops.search(line))
        rows.append([name, 100 * spent / sum(n for n, _ in samples)])
    return rows


def trained_briefly() -> str:
    if not Path("brief").exists():
        command = (
            "emp_train --config=case1 --set=training.steps=3000 --set=refinement.enabled=false"
        )
        timed([*words(command), "--quiet", "--device=cpu", "--out=brief"])
    return "brief"


def commands() -> Rows:
    run = trained_briefly()
    calls: dict[str, Callable[[], list[str]]] = {
        "emp_train --version": lambda: words("emp_train --version"),
        "The same by scripts/run": lambda: [str(RUN), "emp_train", "--version"],
        "emp_check, Case 3": lambda: words("emp_check --config=case3 --quiet"),
        "emp_eval, 1 start": lambda: into_new_folder(f"emp_eval {run} {UNSCORED}"),
        "emp_eval, 600 starts": lambda: into_new_folder(f"emp_eval {run}"),
        "emp_export": lambda: words(f"emp_export {run} --force --quiet --out={next(FOLDERS)}.hpp"),
        "emp_report, 100 runs": lambda: into_new_folder("emp_report " + 100 * f"{run} "),
        "saldg_train": lambda: into_new_folder(LAKE),
    }
    rows: Rows = [["Whole command", "Seconds"]]
    return rows + [
        [n, min(timed(call()).seconds for _ in range(ROUNDS))] for n, call in calls.items()
    ]


def slowest() -> Rows:
    """The features that take longest, once each."""
    scored = f"emp_eval {trained_briefly()} --set=evaluation={{starts:100,ground_truth:false}}"
    steps = f"emp_train --config=case1 {PINN} --set=training={{steps:100,validation_starts:1}}"
    calls = {
        "100 starts against constant": into_new_folder(scored, "--opponent=constant"),
        "100 starts against adversarial": into_new_folder(scored, "--opponent=adversarial"),
        "The Nash check of 20 starts": into_new_folder(scored, "--nash=20"),
        "emp_check, ferries": words("emp_check --config=ferries --quiet"),
        "emp_check, junction": words("emp_check --config=junction --quiet"),
    }
    rows: Rows = [["Whole command, or training alone", "Seconds"]]
    rows += [[name, timed(call).seconds] for name, call in calls.items()]
    for setting in (
        "network.width=64",
        "network.width=128",
        "network.width=256",
        "game.horizon=30",
    ):
        timing = own_seconds(f"{steps} --set={setting}", len(os.sched_getaffinity(0)))
        rows.append([f"100 steps, {setting}", timing.seconds])
    return rows


def growth() -> Rows:
    rows: Rows = [["Case 1", "Seconds", "Peak MB"]]
    draw = random.Random(0).uniform
    for count in (6_000, 60_000):
        lines = (",".join(f"{draw(15, 20)},{draw(18, 25)}" for _ in "12") for _ in range(count))
        Path("starts.csv").write_text("\n".join(["d_1,v_1,d_2,v_2", *lines]))
        command = f"emp_eval {trained_briefly()} --starts=starts.csv"
        timing = timed(into_new_folder(command, "--set=evaluation.ground_truth=false"))
        rows.append([f"emp_eval, {count} starts", timing.seconds, timing.megabytes])
    for factor in (1, 10, 100):
        command = (
            f"emp_train --config=case1 {PINN} --set=training.steps=100"
            f" --set=residual={{states:{112 * factor},boundary_states:{16 * factor}}}"
            f" --set=rollouts={{states:{512 * factor},trajectories:{64 * factor}}}"
        )
        timing = own_seconds(command, len(os.sched_getaffinity(0)))
        rows.append([f"100 steps, {factor} x the batch", timing.seconds, timing.megabytes])
    return rows


if __name__ == "__main__":
    sections = {
        section.__name__: section for section in (commands, slowest, threads, overhead, growth)
    }
    if unknown := set(sys.argv[2:]) - set(sections):
        sys.exit(f"there is no benchmark '{unknown.pop()}'. There are: {', '.join(sections)}")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for chosen in sys.argv[2:] or sections:
            print(tabulate(sections[chosen](), "firstrow", floatfmt=".2f"), end="\n\n", flush=True)
