"""Carries out tasks on a cluster: a job array, and then one job that writes the tables."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from documents import InputError
from runs import Run, digest, is_finished, write
from workers import Workers, say


def sbatch(script: Path, command: str, options: list[str]) -> str:
    write(script, f"#!/bin/bash\n{command}\n")
    try:
        result = subprocess.run(
            ["sbatch", "--parsable", f"--chdir={script.parent}", *options, script],
            capture_output=True,
            text=True,
            check=False,
        )
    except FileNotFoundError:
        raise InputError("--slurm needs sbatch, which is not on the PATH") from None
    if result.returncode != 0:
        raise InputError(result.stderr.strip())
    return result.stdout.strip().partition(";")[0]


def submit(tasks: list[list[Run]], workers: Workers, jobs: int | None, options: list[str]) -> None:
    listing = json.dumps([[asdict(run) | {"parent": None} for run in task] for task in tasks])
    folder = workers.out / "slurm" / digest(listing)
    folder.mkdir(parents=True, exist_ok=True)
    write(folder / "tasks.json", listing)
    again = shlex.join([sys.executable, *sys.argv])
    again = f"cd {shlex.quote(os.getcwd())} && exec {again}"
    array = sbatch(
        folder / "array.sh",
        f"{again} --task {shlex.quote(str(folder / 'tasks.json'))}",
        [
            f"--array=0-{len(tasks) - 1}" + (f"%{jobs}" if jobs else ""),
            "--job-name=emp-runs",
            "--requeue",
            f"--cpus-per-task={workers.threads or 1}",
            *(["--gpus=1"] if workers.device == "cuda" else []),
            *options,
        ],
    )
    tables = sbatch(
        folder / "tables.sh",
        f"{again} --tables-only",
        [f"--dependency=afterany:{array}", "--job-name=emp-tables", *options],
    )
    say(f"submitted {len(tasks)} tasks as job {array}. Job {tables} then writes the tables")


def run_own_task(listing: Path, workers: Workers) -> int:
    """Returns the exit status."""
    task = json.loads(listing.read_text())[int(os.environ["SLURM_ARRAY_TASK_ID"])]
    workers.threads = int(os.environ.get("SLURM_CPUS_PER_TASK", "1"))
    runs = [Run(run["folder"], tuple(run["command"])) for run in task]
    workers.run_all([runs], 1)
    return 0 if all(is_finished(workers.out / run.folder) for run in runs) else 1
