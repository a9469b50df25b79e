"""Carries out tasks on this machine: one on each core, or on each GPU."""

import fcntl
import math
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from types import FrameType

from documents import InputError
from gpus import visible_gpus
from runs import Run, has_same_code, is_finished

SECONDS_BETWEEN_CODE_CHECKS = 5


def say(message: str) -> None:
    sys.stderr.write(f"reproduce: {message}\n")


def count_cores() -> int:
    return len(os.sched_getaffinity(0))


@dataclass
class Workers:
    apps: Path
    out: Path
    device: str
    threads: int | None = None
    stopped_by: int = 0
    code_checked_at: float = -math.inf
    children: set[subprocess.Popen[bytes]] = field(default_factory=set)

    def run_all(self, tasks: list[list[Run]], jobs: int | None) -> None:
        """A signal lets every run save itself first."""
        gpus = visible_gpus() if self.device != "cpu" else []
        jobs = jobs or len(gpus) or max(count_cores() // (self.threads or 1), 1)
        self.threads = self.threads or max(count_cores() // jobs, 1)
        slots: SimpleQueue[dict[str, str]] = SimpleQueue()
        for slot in range(jobs):
            slots.put({"CUDA_VISIBLE_DEVICES": gpus[slot % len(gpus)]} if gpus else {})
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, self.stop)

        def run_task(index: int) -> None:
            slot = slots.get()
            try:
                if not self.stopped_by:
                    say(f"[{index + 1}/{len(tasks)}] {tasks[index][0].folder}")
                first, *evaluations = tasks[index]
                if self.run(first, slot):
                    for evaluation in evaluations:
                        self.run(evaluation, slot)
            finally:
                slots.put(slot)

        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(run_task, range(len(tasks))))

    def stop(self, number: int, _: FrameType | None) -> None:
        self.stopped_by = number
        for child in list(self.children):
            child.terminate()

    def check_code(self, run: Run) -> None:
        """A rebuild while runs wait would put new results under the old code's name."""
        if time.monotonic() - self.code_checked_at < SECONDS_BETWEEN_CODE_CHECKS:
            return
        if not has_same_code(self.apps, self.out / run.config):
            raise InputError("the apps were rebuilt after the runs were planned. Start again")
        self.code_checked_at = time.monotonic()

    def run(self, run: Run, slot: dict[str, str]) -> bool:
        if self.stopped_by:
            return False
        folder = self.out / run.folder
        folder.parent.mkdir(parents=True, exist_ok=True)
        log_path = folder.with_name(f"{folder.name}.log")
        with log_path.open("a") as log:
            try:
                fcntl.flock(log, fcntl.LOCK_EX)  # Another reproduction may be making this run.
            except OSError:
                pass  # Some network file systems have no locks.
            if is_finished(folder) or self.stopped_by:
                return is_finished(folder)
            self.check_code(run)
            app, *options = run.command
            if "--resume=auto" not in options and folder.exists():
                shutil.rmtree(folder)  # What an interrupted evaluation or solver left.
            options += [f"--out={run.folder}", f"--threads={self.threads}"]
            options += [] if app == "emp_solve" else [f"--device={self.device}"]
            child = subprocess.Popen(
                [self.apps / app, *options],
                cwd=self.out,
                env=os.environ | slot,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
            self.children.add(child)
            if self.stopped_by:
                child.terminate()
            child.wait()
            self.children.remove(child)
        # A run whose verdict is 'failed' exits with 1 too, but it has written its results.
        if not is_finished(folder) and not self.stopped_by:
            why = log_path.read_text(errors="replace").strip().rpartition("\n")[2]
            say(f"{folder} failed with status {child.returncode}: {why}")
        return is_finished(folder)
