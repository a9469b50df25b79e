"""Carries out tasks on a cluster: a job array, and then one job that writes the tables."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from documents import InputError
from runs import Run, digest, is_finished, write
from workers import Workers, say

DEFAULT_MAX_ARRAY_SIZE = 1001
MAX_JOBS_WITHOUT_ARRAYS = 100
SECONDS_TO_SAVE = 90
MAX_RESTARTS = 20  # A solver has no checkpoint, and would otherwise begin again without end.


def call(*command: str | Path) -> str:
    try:
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        raise InputError(f"--slurm needs {command[0]}, which is not on the PATH") from None
    if result.returncode != 0:
        raise InputError(result.stderr.strip() or f"{command[0]} failed")
    return result.stdout


def max_array_tasks() -> int:
    """The cluster's limit, which is 0 if it has no job arrays."""
    try:
        config = call("scontrol", "show", "config")
    except InputError:
        return DEFAULT_MAX_ARRAY_SIZE
    limits = re.findall(r"\b(?:MaxArraySize|max_array_tasks)\s*=\s*(\d+)", config)
    return min(map(int, limits), default=DEFAULT_MAX_ARRAY_SIZE)


@dataclass(frozen=True)
class Request:
    """What the user asks of Slurm."""

    options: list[str]  # For sbatch.
    wants_gpu: bool
    at_a_time: int | None
    max_jobs: int | None

    def has_chosen(self, option: str, variable: str) -> bool:
        """sbatch refuses two ways of asking for one thing, and our options would beat variables."""
        return any(re.match(option, given) for given in self.options) or any(
            re.match(variable, name) for name in os.environ
        )

    def memory(self, size: str) -> list[str]:
        """Without a request, a job may be given all of a node's memory, or very little."""
        is_chosen = self.has_chosen("--mem(=|-per-|$)", "SBATCH_MEM_PER_")
        return [] if is_chosen else [f"--mem={size}"]

    def gpu(self) -> list[str]:
        """--gres works with every selection plugin, and --gpus only with select/cons_tres."""
        is_chosen = self.has_chosen("--gres=.*gpu|--gres$|--gpus|-G", "SBATCH_(GRES$|GPUS)")
        return ["--gres=gpu:1"] if self.wants_gpu and not is_chosen else []


def sbatch(script: Path, options: list[str], *arguments: str) -> str:
    """Returns the job's number."""
    reply = call("sbatch", "--parsable", f"--chdir={script.parent}", *options, script, *arguments)
    return reply.strip().partition(";")[0]


def submit(tasks: list[list[Run]], workers: Workers, request: Request) -> None:
    """Where there are more tasks than an array may have jobs, each job takes several."""
    limit = max_array_tasks()
    most = limit or request.at_a_time or MAX_JOBS_WITHOUT_ARRAYS
    size = min(len(tasks), most, request.max_jobs or most)
    records = [[asdict(run) | {"parent": None} for run in task] for task in tasks]
    listing = json.dumps([records[job::size] for job in range(size)])
    folder = workers.out / "slurm" / digest(listing)
    folder.mkdir(parents=True, exist_ok=True)
    write(folder / "tasks.json", listing)

    # With exec, this program is the batch shell, which is what --signal=B: reaches.
    again = shlex.join([sys.executable, *sys.argv])
    again = f"#!/bin/bash\ncd {shlex.quote(os.getcwd())} && exec {again}"
    own_tasks = f"--tasks {shlex.quote(str(folder / 'tasks.json'))}"
    write(folder / "runs.sh", f'{again} {own_tasks} --part "${{1:-$SLURM_ARRAY_TASK_ID}}"\n')
    write(folder / "tables.sh", f"{again} --tables-only\n")
    options = [
        "--job-name=emp-runs",
        "--requeue",
        "--open-mode=append",
        f"--signal=B:USR1@{SECONDS_TO_SAVE}",
        f"--cpus-per-task={workers.threads or 1}",
        *request.memory("16G" if request.wants_gpu else "4G"),
        *request.gpu(),
        *request.options,
    ]
    if limit:
        array = f"--array=0-{size - 1}" + (f"%{request.at_a_time}" if request.at_a_time else "")
        jobs = [sbatch(folder / "runs.sh", [array, *options])]
    else:
        jobs = [sbatch(folder / "runs.sh", options, str(job)) for job in range(size)]
    say(f"submitted {len(tasks)} tasks as job {', '.join(jobs)}")
    after = f"--dependency=afterany:{':'.join(jobs)}"
    tables = sbatch(
        folder / "tables.sh",
        [after, "--job-name=emp-tables", *request.memory("2G"), *request.options],
    )
    say(f"job {tables} then writes the tables")


def requeue() -> None:
    """--requeue covers preemption and a node's failure, but not the time limit."""
    if int(os.environ.get("SLURM_RESTART_COUNT", "0")) >= MAX_RESTARTS:
        say(f"this job was restarted {MAX_RESTARTS} times. Submit again with a longer --time")
        return
    job = os.environ["SLURM_JOB_ID"]
    if "SLURM_ARRAY_JOB_ID" in os.environ:  # One job of an array has the whole array's number.
        job = f"{os.environ['SLURM_ARRAY_JOB_ID']}_{os.environ['SLURM_ARRAY_TASK_ID']}"
    say("the time limit is near, so this job goes back into the queue")
    call("scontrol", "requeue", job)


def run_part(listing: Path, part: int, workers: Workers) -> int:
    """Carries out one job's tasks. Returns the exit status."""
    signal.signal(signal.SIGUSR1, workers.stop)
    tasks = [
        [Run(run["folder"], tuple(run["command"]), run["config"]) for run in task]
        for task in json.loads(listing.read_text())[part]
    ]
    workers.threads = int(os.environ.get("SLURM_CPUS_PER_TASK", "1"))
    workers.run_all(tasks, 1)
    if all(is_finished(workers.out / run.folder) for task in tasks for run in task):
        return 0
    if workers.stopped_by == signal.SIGUSR1:
        requeue()
    return 1
