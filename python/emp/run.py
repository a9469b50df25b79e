"""Training, solving, and a trained run."""

import json
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from emp.apps import InputError, PathLike, as_options, as_settings, call, folder_in
from emp.results import Results, Table, read_table, table_file
from emp.runtime import Controller, Filter, Record, Runtime

if TYPE_CHECKING:
    from emp.environment import Environment, Law


class Run(Results):
    """A trained run. Where it has `game.ranges`, its methods take their values by name."""

    @cached_property
    def _runtime(self) -> Runtime:
        """Compiled when it is first needed, which takes a few seconds once for each run."""
        return Runtime(json.loads(call("emp_export", str(self.folder), "--library")))

    @property
    def game(self) -> Record:
        """Its `state_names`, `control_names`, `control_bounds`, `horizon`, `control_period` and
        more."""
        return self._runtime.game

    def query(
        self, player: int, times: ArrayLike, states: ArrayLike, **parameters: ArrayLike
    ) -> Record:
        """The network's `status`, `value`, `safety`, `gradient` and own `controls`, for each time
        and state. Those two broadcast."""
        runtime = self._runtime
        runtime.require(is_filter=False)
        shape, at_times, at = runtime.points(times, states, parameters)
        answers = Record(
            status=np.empty(len(at), np.uint8),
            value=np.empty(len(at)),
            safety=np.empty(len(at)),
            gradient=np.empty_like(at),
            controls=np.empty((len(at), np.sum(runtime.owners == runtime.player(player)))),
        )
        runtime.call_on_rows("query", player, at_times, at, *answers.values())
        return Record({key: a.reshape(shape + a.shape[1:])[()] for key, a in answers.items()})

    def controller(self, seat: int | None = None, **parameters: ArrayLike) -> Controller:
        """`seat` is your player, if the others do not run this controller too."""
        return Controller(self._runtime, seat, parameters)

    def filter(self, seat: int = 0, **parameters: ArrayLike) -> Filter:
        """For a run of the method reach."""
        return Filter(self._runtime, seat, parameters)

    def env(
        self, seat: int = 0, opponent: "str | Run | Law" = "self", **parameters: ArrayLike
    ) -> "Environment":
        """A Gymnasium environment, in which your agent has that seat."""
        from emp.environment import Environment  # Gymnasium is optional.

        other = opponent._runtime if isinstance(opponent, Run) else opponent
        return Environment(self._runtime, seat, other, parameters)

    def evaluate(
        self,
        *,
        starts: ArrayLike | Table | Path | None = None,
        opponent: "str | Run | None" = None,
        seat: int | None = None,
        filter: "Run | PathLike | None" = None,
        out: PathLike | None = None,
        threads: int | None = None,
        verbose: bool = False,
        **settings: Any,
    ) -> Results:
        """As `emp_eval` does."""
        with table_file(starts) as file:
            options = as_options(
                starts=file,
                opponent=f"run:{opponent.folder}" if isinstance(opponent, Run) else opponent,
                seat=None if seat is None else seat + 1,
                filter=filter.folder if isinstance(filter, Run) else filter,
                out=out,
                threads=threads,
            )
            arguments = (str(self.folder), *options, *as_settings(settings))
            results = Results(folder_in(call("emp_eval", *arguments, verbose=verbose)))
        if "certificate" in results.metrics:
            vars(self).pop("_runtime", None)  # The next one holds it.
        results.warn_unless_ok()
        return results

    def infer(self, motion: Table | Path, until: float | None = None) -> Table:
        """The parameters that explain each play of `motion`, which is like `trajectories`."""
        rows = {k: np.ravel(a) for k, a in motion.items()} if isinstance(motion, dict) else motion
        with table_file(rows) as file, TemporaryDirectory() as out:
            call("emp_infer", str(self.folder), str(file), *as_options(until=until, out=out))
            return read_table(Path(out) / "parameters.csv")


def load(folder: PathLike) -> Run:
    run = Run(Path(folder).resolve())
    if not (run.folder / "model.pt").is_file():
        raise InputError(f"{folder} is no finished run: it has no model.pt")
    if (run.folder / "metrics.json").is_file():
        run.warn_unless_ok()
    return run


def train(
    config: PathLike | None = None,
    *,
    out: PathLike | None = None,
    start_from: Run | PathLike | None = None,
    resume: PathLike | None = None,
    device: str | None = None,
    threads: int | None = None,
    verbose: bool = False,
    **settings: Any,
) -> Run:
    """As `emp_train` does. A setting is `seed=1` or `training={"steps": 100}`. It warns unless the
    verdict is ok."""
    origin = {"from": start_from.folder if isinstance(start_from, Run) else start_from}
    options = as_options(
        config=config, out=out, resume=resume, device=device, threads=threads, **origin
    )
    run = Run(folder_in(call("emp_train", *options, *as_settings(settings), verbose=verbose)))
    run.warn_unless_ok()
    return run


def solve(
    config: PathLike,
    *,
    starts: ArrayLike | Table | Path | None = None,
    solver: str | None = None,
    out: PathLike | None = None,
    threads: int | None = None,
    verbose: bool = False,
    **settings: Any,
) -> Results:
    """As `emp_solve` does. `starts` has a row for each start, or a column for each name."""
    with table_file(starts) as file:
        options = as_options(config=config, starts=file, solver=solver, out=out, threads=threads)
        printed = call("emp_solve", *options, *as_settings(settings), verbose=verbose)
    results = Results(folder_in(printed))
    results.warn_unless_ok()
    return results
