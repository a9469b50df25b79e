"""One seat of a game as a Gymnasium environment."""

from collections.abc import Callable, Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from emp.apps import InputError
from emp.runtime import Array, Controller, Runtime

Law = Callable[[float, Array], ArrayLike]
OPPONENTS = ("self", "network", "constant", "adversarial")


class Environment(gymnasium.Env[Array, Array]):  # type: ignore[misc]
    """An observation is the state and then the time. An action is the seat's controls, which are
    held for one control period, and the reward is minus its cost with the penalty. A play lasts to
    the horizon, whose terminal cost is in the last reward. In a receding game it is truncated after
    `evaluation.horizons` instead.

    `opponent` is one of OPPONENTS, another run, or a function of the time and the state that gives
    the others' controls or every player's. For a run of the method reach, the first two are the
    learned worst opponent. `reset(options={"start": state})` chooses the start.
    """

    def __init__(
        self,
        runtime: Runtime,
        seat: int,
        opponent: str | Runtime | Law,
        parameters: Mapping[str, ArrayLike],
    ) -> None:
        self._runtime, self._seat, self._parameters = runtime, runtime.player(seat), parameters
        self._is_own = runtime.owners == seat
        self._opponent = self._law_of(opponent)
        self._period = -1
        size = len(runtime.game.state_names)
        self._state = np.zeros(size)
        self._lowest, self._highest = np.array(runtime.game.control_bounds)
        self.action_space = gymnasium.spaces.Box(
            self._lowest[self._is_own], self._highest[self._is_own], dtype=np.float64
        )
        largest = np.finfo(np.float64).max / 4
        self.observation_space = gymnasium.spaces.Box(-largest, largest, (size + 1,), np.float64)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._period = 0
        if options and "start" in options:
            self._state = self._runtime.state(options["start"], self._parameters).copy()
        else:
            self._state = self.np_random.uniform(*self._runtime.game.starts)
            picks = self._runtime.picks(self._parameters)
            for i, value in enumerate(picks.values(), -len(picks)):
                self._state[i] = self._state[i] if np.isnan(value) else value
        return self._observation(), {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        runtime, game = self._runtime, self._runtime.game
        if not 0 <= self._period < game.periods:
            raise gymnasium.error.ResetNeeded("call reset() before a play, and after its end")
        time = self._period * game.control_period
        controls = runtime.joint_controls(self._opponent(time, self._state.copy()), ~self._is_own)
        controls[self._is_own] = runtime.joint_controls(action, self._is_own)[self._is_own]
        if np.isnan(controls).any():
            raise InputError(f"the controls must be numbers, and are {controls}")
        controls = controls.clip(self._lowest, self._highest)
        costs = np.empty(runtime.players)
        gaps = np.empty((runtime.players, len(game.constraint_names)))
        runtime.call("step", time, self._state.copy(), controls, self._state, costs, gaps)
        self._period += 1
        is_over = self._period == game.periods
        if is_over and not game.is_receding:
            last = np.empty(runtime.players)
            runtime.call("terminal_costs", self._state, last)
            costs += last
        has_collided = not (gaps[self._seat] > 0).all()
        info = {"controls": controls, "costs": costs, "gaps": gaps, "has_collided": has_collided}
        ends = (is_over and not game.is_receding, is_over and game.is_receding)
        return self._observation(), -float(costs[self._seat]), *ends, info

    def _observation(self) -> Array:
        return np.append(self._state, self._period * self._runtime.game.control_period)

    def _law_of(self, opponent: str | Runtime | Law) -> Law:
        if callable(opponent):
            return opponent
        runtime = opponent if isinstance(opponent, Runtime) else self._runtime
        names = ("state_names", "control_names")
        if any(runtime.game[key] != self._runtime.game[key] for key in names):
            raise InputError("the opponent's run is one of another game")
        name = "self" if isinstance(opponent, Runtime) else opponent
        if name not in OPPONENTS:
            raise InputError(f"the opponent cannot be '{name}'. The choices are: {OPPONENTS}")
        if name == "self" and not runtime.game.is_filter:
            controller = Controller(runtime, 1 - self._seat if runtime.players == 2 else None, {})
            return lambda time, state: controller.act(time, state)["controls"]

        def law(time: float, state: Array) -> Array:
            controls = np.empty(len(runtime.owners))
            if name == "constant":
                runtime.call("idle", time, state, controls)
            else:
                runtime.call("network", self._seat, time, state, controls)
            if name == "adversarial":
                runtime.call("adversary", self._seat, time, state, controls)
            return controls

        return law
