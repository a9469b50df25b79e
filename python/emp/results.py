"""An output folder as dictionaries and arrays."""

import csv
import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emp.apps import InputError

Table = dict[str, NDArray[Any]]
TEXT_COLUMNS = ("stage", "status")


def read_table(path: Path) -> Table:
    """An array for each column. An empty cell is NaN."""
    with path.open(newline="", encoding="utf-8") as file:
        names, *rows = csv.reader(file)
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return {
        name: np.array(
            cells if name in TEXT_COLUMNS else [float(cell or "nan") for cell in cells],
            dtype=str if name in TEXT_COLUMNS else int if name == "start" else float,
        )
        for name, cells in zip(names, columns, strict=True)
    }


@contextmanager
def table_file(table: ArrayLike | Table | Path | None) -> Iterator[Path | None]:
    """A CSV file for an app: the given one, or one that holds the rows or the named columns."""
    if table is None or isinstance(table, str | Path):
        yield None if table is None else Path(table)
        return
    header = ",".join(table) if isinstance(table, dict) else ""
    rows = np.column_stack(list(table.values())) if isinstance(table, dict) else table
    with TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        np.savetxt(path, np.atleast_2d(rows), "%.17g", ",", header=header, comments="")
        yield path


class Results:
    """What one training, evaluation or solve wrote. `docs/files.md` explains each file."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.folder)!r})"

    @cached_property
    def metrics(self) -> dict[str, Any]:
        return dict(json.loads(self._file("metrics.json").read_text(encoding="utf-8")))

    @property
    def verdict(self) -> dict[str, Any]:
        """`status` is ok, doubtful or failed, with `reasons` and `advice`."""
        return dict(self.metrics.get("verdict", {"status": "ok", "reasons": [], "advice": []}))

    @cached_property
    def plays(self) -> Table:
        return read_table(self._file("plays.csv"))

    @cached_property
    def solutions(self) -> Table:
        return read_table(self._file("solutions.csv"))

    @cached_property
    def log(self) -> Table:
        return read_table(self._file("log.csv"))

    @cached_property
    def trajectories(self) -> Table:
        """For `start`, `t`, and each state and control, an array with a row for each play."""
        with self._file("trajectories.csv").open(encoding="utf-8") as file:
            names = next(csv.reader(file))
            rows = np.loadtxt(file, delimiter=",", ndmin=2).reshape(-1, len(names))
        plays = max(len(np.unique(rows[:, 0])), 1)
        return {name: rows[:, i].reshape(plays, -1) for i, name in enumerate(names)}

    def warn_unless_ok(self) -> None:
        if self.verdict["status"] != "ok":
            reasons = " ".join(self.verdict["reasons"])
            warnings.warn(f"The verdict is {self.verdict['status']}. {reasons}", stacklevel=3)

    def _file(self, name: str) -> Path:
        if not (self.folder / name).is_file():
            raise InputError(f"{self.folder} has no {name}")
        return self.folder / name
