"""Runs the papers' experiments, or a sweep of your own, and writes their tables and figures."""

import argparse
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import slurm
from documents import InputError
from experiments import MAX_SEEDS, Experiment, Row, read_experiment, shipped
from publish import Plan, publish
from runs import Planner, Run, unfinished_tasks
from workers import Workers, count_cores, say

LOGIN_NODE_CORES = 4  # Its cores are shared by all of a cluster's users.


def positive(text: str) -> int:
    if not 1 <= int(text) <= 1024:
        raise argparse.ArgumentTypeError(f"{text} is not from 1 to 1024")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/reproduce", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("experiments", nargs="*", metavar="NAME|FILE", help="[all shipped experiments]")
    add("--list", action="store_true", help="Only list the shipped experiments")
    add("--profile", choices=("fast", "paper"), help="paper is for a GPU [fast]")
    add("--quick", action="store_true", help="One seed and a few steps, to try the pipeline")
    add("--seeds", type=positive, default=MAX_SEEDS, help="The most seeds for a row [all]")
    add("--out", type=Path, metavar="FOLDER", help="[runs/reproduce, or runs/reproduce-quick]")
    add("--jobs", type=positive, help="Runs at a time [one for each GPU, or else each core]")
    add("--threads", type=positive, help="For each run [its share of the cores]")
    add("--device", choices=("auto", "cpu", "cuda"), default="auto")
    add("--slurm", action="store_true", help="Submit the runs as a job array")
    add(
        "--sbatch", action="append", default=[], metavar="OPTION", help="As --sbatch=--time=4:00:00"
    )
    add("--array-size", type=positive, help="The most jobs to submit [the cluster's limit]")
    add("--tables-only", action="store_true", help="Start no run, and use those that have finished")
    add("--apps", type=Path, metavar="FOLDER", help="Apps that were built with your own games")
    add("--build", help=argparse.SUPPRESS)  # The toolchain that scripts/reproduce chose.
    add("--tasks", type=Path, help=argparse.SUPPRESS)
    add("--part", type=int, help=argparse.SUPPRESS)
    return parser.parse_intermixed_args()


def make_plan(experiments: list[Experiment], planner: Planner, threads: int) -> Plan:
    """Checks every row's settings, so that a slip in the last does not wait hours to be seen."""

    def runs_of(experiment: Experiment, row: Row) -> list[Run]:
        try:
            return planner.runs_of(row)
        except InputError as error:
            place = ", ".join([experiment.name, *row.labels.values()])
            raise InputError(f"{place}: {error}") from None

    names = [experiment.name for experiment in experiments]
    for name in {name for name in names if names.count(name) > 1}:
        raise InputError(f"two experiments are named '{name}', and their tables would be one file")
    with ThreadPoolExecutor(threads) as pool:
        return [(e, list(pool.map(runs_of, [e] * len(e.rows), e.rows))) for e in experiments]


def main(arguments: argparse.Namespace) -> int:
    default = Path("runs/reproduce-quick" if arguments.quick else "runs/reproduce")
    apps, out = arguments.apps.absolute(), (arguments.out or default).absolute()
    device = "cpu" if (arguments.device, arguments.build) == ("auto", "cpu") else arguments.device
    workers = Workers(apps, out, device, arguments.threads)
    if arguments.tasks:
        return slurm.run_part(arguments.tasks, arguments.part, workers)

    requests = arguments.experiments or shipped()
    experiments = [
        read_experiment(request, arguments.profile, arguments.quick, arguments.seeds)
        for request in requests
    ]
    if arguments.list:
        print("\n".join(f"{experiment.name:<22}{experiment.title}" for experiment in experiments))
        return 0
    threads = min(count_cores(), LOGIN_NODE_CORES) if arguments.slurm else count_cores()
    plan = make_plan(experiments, Planner(apps, out, arguments.quick), threads)
    runs = [run for _, rows in plan for row in rows for run in row]
    if not arguments.tables_only and (tasks := unfinished_tasks(runs, out)):
        if arguments.slurm:
            request = slurm.Request(
                arguments.sbatch, device != "cpu", arguments.jobs, arguments.array_size
            )
            slurm.submit(tasks, workers, request)
            return 0
        workers.run_all(tasks, arguments.jobs)
        if workers.stopped_by:
            say("interrupted. The same command continues")
            return 128 + workers.stopped_by

    faults = publish(plan, out, arguments.quick)
    for folder, why in faults.divergences.items():
        say(f"{folder} diverged. {why}")
    if faults.slips and not faults.divergences:  # A run that diverged lacks its figures too.
        raise InputError("\n".join(faults.slips))
    if missing := unfinished_tasks(runs, out):
        say(f"{len(missing)} runs have not finished, and the tables lack them")
    return 1 if missing or faults.divergences else 0


if __name__ == "__main__":
    try:
        sys.exit(main(parse_arguments()))
    except (InputError, OSError) as error:
        say(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
