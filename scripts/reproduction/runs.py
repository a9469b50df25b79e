"""The runs behind the rows. A folder is named by all that decides its results, so rows that come
to the same settings share it, and one that is finished is used again."""

import hashlib
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import yaml
from documents import InputError
from experiments import Row, quick_settings


@dataclass(frozen=True)
class Run:
    folder: str  # Relative to the output folder, as are the paths in the command.
    command: tuple[str, ...]
    config: str  # The stored settings, whose first line identifies the code.
    parent: Run | None = None  # The training that this evaluates.


def digest(*parts: str | bytes) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def as_options(settings: dict[str, str]) -> tuple[str, ...]:
    return tuple(f"--set={key}={value}" for key, value in settings.items())


def print_config(apps: Path, config: str, options: tuple[str, ...] = ()) -> str:
    """Every setting, after a line that identifies the compiled game, library and loss terms."""
    command = [str(apps / "emp_check"), "--print-config", f"--config={config}", *options]
    try:
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise InputError(f"cannot run {command[0]}: {error.strerror}") from None
    if result.returncode != 0:
        raise InputError(result.stderr.strip().removeprefix("emp_check: error: "))
    return result.stdout


resolve = cache(print_config)


def has_same_code(apps: Path, config: Path) -> bool:
    """Whether the apps are still those that resolved a stored config."""
    return print_config(apps, str(config)).startswith(config.read_text().partition("\n")[0] + "\n")


@dataclass(frozen=True)
class Planner:
    apps: Path
    out: Path
    is_quick: bool

    def runs_of(self, row: Row) -> list[Run]:
        """One for each seed. Raises InputError if the apps would refuse the row's settings."""
        if self.is_quick:
            method = row.solver or yaml.safe_load(self.resolved(row))["method"]
            row = replace(row, settings=row.settings | quick_settings().get(method, {}))
        config = self.resolved(row)
        settings = yaml.safe_load(config)
        is_zero_sum = "horizon" not in settings["game"]
        if is_zero_sum and (row.evaluate or row.solver):
            raise InputError("a zero-sum game takes no 'evaluate' or 'solver'. Set its 'method'")
        if row.evaluate:
            self.resolved(replace(row, settings=row.settings | row.evaluate))

        is_evaluated = not (row.solver or is_zero_sum) and bool(row.evaluate or row.starts)
        starts = (f"--starts={self.store(row.starts, '.csv')}",) if row.starts else ()
        stored = self.store(config.encode(), ".yaml")
        command: tuple[str, ...] = (f"--config={stored}",)
        if row.solver:
            command = ("emp_solve", *command, f"--solver={row.solver}", *starts)
        elif is_zero_sum:
            command = ("saldg_train", *command, *starts, "--resume=auto")
        else:
            command = ("emp_train", *command, "--resume=auto")
        name = re.sub(
            r"[^\w-]", "_", f"{settings['game']['name']}-{row.solver or settings['method']}"
        )
        runs = [
            Run(f"runs/{name}-{digest(*command)}/seed{seed}", (*command, f"--seed={seed}"), stored)
            for seed in range(row.seeds)
        ]
        if not is_evaluated:
            return runs
        options = (*starts, *as_options(row.evaluate))
        return [
            Run(
                f"{run.folder}/eval-{digest(*options)}",
                ("emp_eval", run.folder, *options),
                stored,
                run,
            )
            for run in runs
        ]

    def resolved(self, row: Row) -> str:
        return resolve(self.apps, row.config, as_options(row.settings))

    def store(self, content: bytes, suffix: str) -> str:
        """A copy, so that a job which starts tomorrow reads what was asked for today."""
        name = f"inputs/{digest(content)}{suffix}"
        if not (self.out / name).exists():
            (self.out / "inputs").mkdir(parents=True, exist_ok=True)
            write(self.out / name, content)
        return name


def write(path: Path, content: str | bytes) -> None:
    """A reader sees the old content or the new, and never half."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        part = Path(scratch) / "part"
        part.write_bytes(content.encode() if isinstance(content, str) else content)
        os.replace(part, path)


def is_finished(folder: Path) -> bool:
    return (folder / "metrics.json").exists()


def unfinished_tasks(runs: list[Run], out: Path) -> list[list[Run]]:
    """Each task is a run and then its evaluations. Every row gets its first seed before any gets
    its second, so an interrupted sweep has whole tables."""
    tasks: dict[Run, dict[Run, None]] = {}
    for run in runs:
        if not is_finished(out / run.folder):
            tasks.setdefault(run.parent or run, {run.parent or run: None})[run] = None
    by_seed = sorted(tasks, key=lambda first: int(first.folder.rpartition("seed")[2]))
    return [list(tasks[first]) for first in by_seed]
