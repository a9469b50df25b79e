"""The C++ runtime of one run, through `emp/deploy/c_interface.hpp`."""

import ctypes
import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emp.apps import InputError

Array = NDArray[np.float64]
ROWS_PER_TASK = 16384

# Each function's result and arguments: an int, a long, a double, a pointer, a bool or nothing.
TYPES = {
    "i": ctypes.c_int,
    "l": ctypes.c_int64,
    "d": ctypes.c_double,
    "p": ctypes.c_void_p,
    "b": ctypes.c_bool,
    "-": None,
}
SIGNATURES = {
    "step": "-dppppp",
    "terminal_costs": "-pp",
    "idle": "-dpp",
    "adversary": "-idpp",
    "network": "-idpp",
    "covers": "bip",
    "filter": "iidppp",
    "safety_values": "-ilppp",
    "query": "-ilppppppp",
    "controller_bytes": "l",
    "reset": "-pi",
    "act": "ipdppp",
}


class Status(IntEnum):
    """How far an answer can be trusted. `docs/api.md` explains each."""

    OK = 0
    OUTSIDE_DOMAIN = 1
    PAST_HORIZON = 2
    INVALID = 3
    OUTSIDE_RANGE = 4


class Record(dict[str, Any]):
    """A dictionary whose keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


@cache
def function_of(library: str, name: str) -> Callable[..., Any]:
    function = ctypes.CDLL(library)[f"emp_{name}"]
    result, *arguments = (TYPES[letter] for letter in SIGNATURES[name])
    return ctypes.CFUNCTYPE(result, *arguments)(ctypes.cast(function, ctypes.c_void_p).value)  # type: ignore[arg-type]


class Runtime:
    """`game` is what `emp_export --library` printed."""

    def __init__(self, game: Mapping[str, Any]) -> None:
        self.game = Record(game)
        self.owners = np.array(game["control_owners"])
        self.players = int(self.owners.max()) + 1

    def call(self, name: str, *arguments: Any) -> Any:
        plain = (a.ctypes.data if isinstance(a, np.ndarray) else a for a in arguments)
        return function_of(self.game["library"], name)(*plain)

    def call_on_rows(self, name: str, player: int, *arrays: NDArray[Any]) -> None:
        """On all cores, and in parts that leave room for Ctrl-C."""

        def call_part(first: int) -> None:
            parts = [array[first : first + ROWS_PER_TASK] for array in arrays]
            self.call(name, player, len(parts[0]), *parts)

        if len(arrays[0]) <= ROWS_PER_TASK:
            return call_part(0)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(call_part, range(0, len(arrays[0]), ROWS_PER_TASK)))

    def require(self, is_filter: bool) -> None:
        if self.game["is_filter"] != is_filter:
            wanted = "the method reach" if is_filter else "emp or ehpinn"
            raise InputError(f"this needs a run of {wanted}")

    def player(self, number: int) -> int:
        if number not in range(self.players):
            raise InputError(f"the game has players 0 to {self.players - 1}, and no {number}")
        return int(number)

    def picks(self, parameters: Mapping[str, ArrayLike]) -> dict[str, Array]:
        """The value of each of `game.ranges`, which is NaN if neither the run nor the caller has
        picked one. A vector may be given whole."""
        defaults = self.game["parameter_picks"]
        names = self.game["state_names"][len(self.game["state_names"]) - len(defaults) :]
        picks = {n: np.array(value, float) for n, value in zip(names, defaults, strict=True)}
        for name, given in parameters.items():
            value = np.asarray(given, float)
            entries = {name: value}
            if name not in picks and value.ndim > 0:
                entries = {f"{name}_{i + 1}": value[..., i] for i in range(value.shape[-1])}
            if not entries.keys() <= picks.keys():
                raise InputError(f"'{name}' is not among the run's game.ranges: {names}")
            picks |= entries
        return picks

    def states(self, states: ArrayLike, parameters: Mapping[str, ArrayLike]) -> Array:
        """Contiguous, and with the parameters as their last entries."""
        array = np.ascontiguousarray(states, dtype=float)
        names = self.game["state_names"]
        if array.shape[-1] == len(names) and not parameters:
            return array
        picks = self.picks(parameters)
        own = len(names) - len(picks)
        if array.shape[-1] != own:
            raise InputError(f"a state has the entries {names[:own]}, and not {array.shape[-1]}")
        if missing := [name for name, value in picks.items() if np.isnan(value).all()]:
            raise InputError(f"give values for {missing}, by name or as the state's last entries")
        rows = np.broadcast_shapes(array.shape[:-1], *(value.shape for value in picks.values()))
        whole = np.empty((*rows, len(names)))
        whole[..., :own] = array
        for i, value in enumerate(picks.values(), own):
            whole[..., i] = value
        return whole

    def state(self, state: ArrayLike, parameters: Mapping[str, ArrayLike]) -> Array:
        array = self.states(state, parameters)
        if array.ndim != 1:
            raise InputError(f"expected one state, and not an array of shape {array.shape}")
        return array

    def points(
        self, times: ArrayLike, states: ArrayLike, parameters: Mapping[str, ArrayLike]
    ) -> tuple[tuple[int, ...], Array, Array]:
        """The shape that times and states broadcast to, and both as rows."""
        array = self.states(states, parameters)
        shape = np.broadcast_shapes(np.shape(times), array.shape[:-1])
        size = array.shape[-1]
        return (
            shape,
            np.ascontiguousarray(np.broadcast_to(times, shape), float).reshape(-1),
            np.ascontiguousarray(np.broadcast_to(array, (*shape, size))).reshape(-1, size),
        )

    def joint_controls(self, controls: ArrayLike, is_given: NDArray[np.bool_]) -> Array:
        """A copy of every player's controls, or of those that `is_given` marks among NaN."""
        given = np.ravel(controls).astype(float)
        if len(given) == len(is_given):
            return given
        if len(given) != is_given.sum():
            raise InputError(f"expected {is_given.sum()} controls, and not {len(given)}")
        joint = np.full(len(is_given), np.nan)
        joint[is_given] = given
        return joint


class Controller:
    """The look-ahead for one play at a time, as `emp_eval` scores it."""

    def __init__(
        self, runtime: Runtime, seat: int | None, parameters: Mapping[str, ArrayLike]
    ) -> None:
        runtime.require(is_filter=False)
        runtime.picks(parameters)
        self._runtime = runtime
        self._seat = -1 if seat is None else runtime.player(seat)
        self._parameters = parameters
        self._memory = np.empty(runtime.call("controller_bytes"), np.uint8)
        self.reset()

    def reset(self) -> None:
        """Starts a new play. So does a call at time 0."""
        self._runtime.call("reset", self._memory, self._seat)

    def act(self, time: float, state: ArrayLike) -> Record:
        """`status`, every player's `controls`, and the least gap foreseen, as `planned_gap`."""
        at = self._runtime.state(state, self._parameters)
        controls, gap = np.empty(len(self._runtime.owners)), np.empty(1)
        status = self._runtime.call("act", self._memory, float(time), at, controls, gap)
        return Record(status=Status(status), controls=controls, planned_gap=float(gap[0]))

    def covers(self, start: ArrayLike) -> bool:
        """Whether the run's certificate holds for self-play from there."""
        return bool(self._runtime.call("covers", 0, self._runtime.state(start, self._parameters)))


class Filter:
    """The safety filter of one player and its allies."""

    def __init__(self, runtime: Runtime, seat: int, parameters: Mapping[str, ArrayLike]) -> None:
        runtime.require(is_filter=True)
        self._runtime = runtime
        self._seat = runtime.player(seat)
        self._parameters = parameters
        runtime.picks(parameters)
        if seat not in runtime.game.guarded_players:
            raise InputError(f"this run has no safety value for player {seat}. See reach.players")

    def apply(self, time: float, state: ArrayLike, proposed: ArrayLike) -> Record:
        """`status`, `controls`, `safety_value` and `has_intervened`. `proposed` has the player's own
        controls or every player's, and `controls` has the same."""
        is_own = self._runtime.owners == self._seat
        controls, results = self._runtime.joint_controls(proposed, is_own), np.empty(2)
        at = self._runtime.state(state, self._parameters)
        status = self._runtime.call("filter", self._seat, float(time), at, controls, results)
        return Record(
            status=Status(status),
            controls=controls if np.size(proposed) == len(controls) else controls[is_own],
            safety_value=float(results[0]),
            has_intervened=bool(results[1]),
        )

    def safety_value(self, times: ArrayLike, states: ArrayLike) -> Array:
        """The least gap to come, if the player does its best and its opponents their worst."""
        shape, at_times, at = self._runtime.points(times, states, self._parameters)
        values = np.empty(len(at))
        self._runtime.call_on_rows("safety_values", self._seat, at_times, at, values)
        return values.reshape(shape)[()]

    def covers(self, start: ArrayLike) -> bool:
        """Whether the run's certificate accepts this start."""
        at = self._runtime.state(start, self._parameters)
        return bool(self._runtime.call("covers", self._seat, at))
