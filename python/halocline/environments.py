"""Gymnasium environments for the scenarios. An array that one returns is never written to again."""

from typing import Any, ClassVar, TypedDict, Unpack

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._batch import Batch, Ending, Flags, Floats, Outputs, Reward
from ._calls import Error, InputError, Name, Settings
from .commands import stock
from .measurements import Measurements, Observe, Truth, rows_of
from .scenario import Scenario

Info = dict[str, Any]

_LARGEST = float(np.finfo(np.float32).max)


class EnvironmentOptions(TypedDict, total=False):
    vehicle: Name | None
    route: Name | None
    settings: Settings | None
    steps_per_decision: int | None
    observe: Observe | None
    """Your own observations, a row for each environment."""
    reward: Reward | None
    """Your own rewards, one for each environment."""
    raw_rewards: bool
    """The scenario's as they are, not made positive."""
    render_mode: None


def ending_info(ending: int) -> Info:
    return {"ending": Ending(ending), "is_success": ending in (Ending.GOAL, Ending.COMPLETE)}


class _Flown:
    """What the single and the vector environment share."""

    _open: Batch | None = None

    def _begin(
        self, scenario: Scenario | Name, count: int, threads: int | None, options: EnvironmentOptions
    ) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
        """Gives one environment's spaces of observations and actions."""
        if unknown := options.keys() - EnvironmentOptions.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        if options.get("render_mode"):
            raise InputError("environments are not rendered; simulate() with `out` writes a report that plays a flight")
        vehicle, route, settings = options.get("vehicle"), options.get("route"), options.get("settings")
        if not isinstance(scenario, Scenario):
            scenario = Scenario(scenario, vehicle, route, settings=settings)
        elif vehicle or route or settings:
            raise InputError("this scenario is loaded already; give its changes to Scenario(...)")
        steps, observe, reward = options.get("steps_per_decision"), options.get("observe"), options.get("reward")
        self._open = Batch(scenario, count, steps, threads, observe, reward, options.get("raw_rewards", False))
        self.scenario = scenario
        self.steps_per_decision = steps or scenario.steps_per_decision
        return Box(-_LARGEST, _LARGEST, self._open.observation_shape), Box(-1, 1, (scenario.thrusters,))

    @property
    def _batch(self) -> Batch:
        if not self._open:
            raise Error("the environment is closed")
        return self._open

    @property
    def truth(self) -> Truth:
        """Where each vehicle really is now."""
        return self._batch.truth()

    @property
    def measurements(self) -> Measurements:
        """What a controller would be shown now."""
        return self._batch.measurements()


class Environment(_Flown, gymnasium.Env[Floats, Floats], EzPickle):
    """One vehicle. Actions are its thrusters' commands."""

    def __init__(self, scenario: Scenario | Name, **options: Unpack[EnvironmentOptions]):
        EzPickle.__init__(self, scenario, **options)
        self.observation_space, self.action_space = self._begin(scenario, 1, 1, options)
        self._outputs = self._batch.new_outputs()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        self._batch.reset_all(self._outputs, seed, self.np_random)
        return self._batch.observations(self._outputs)[0].copy(), {}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Info]:
        batch, out = self._batch, self._outputs
        batch.commands[0] = rows_of("actions", action, (self.scenario.thrusters,), None)
        batch.step(out)
        observation, reward = batch.observations(out)[0].copy(), out.rewards.item()
        if ending := out.endings.item():
            return observation, reward, out.terminated.item(), out.truncated.item(), ending_info(ending)
        return observation, reward, False, False, {}

    def close(self) -> None:
        self._open = None


class VectorEnvironment(_Flown, VectorEnv[Floats, Floats, NDArray[Any]], EzPickle):
    """Many vehicles, stepped by one call of the library. Seeded with s, environment i is a single one seeded s + i."""

    metadata: dict[str, Any] = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012
    _MODES: ClassVar = (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)

    def __init__(
        self,
        scenario: Scenario | Name,
        num_envs: int = 1,
        *,
        threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Unpack[EnvironmentOptions],
    ):
        EzPickle.__init__(self, scenario, num_envs, threads=threads, autoreset_mode=autoreset_mode, **options)
        mode = AutoresetMode(autoreset_mode)
        if mode not in self._MODES:
            raise InputError(f"autoreset_mode is {mode.name}; give NEXT_STEP or SAME_STEP")
        self.metadata, self.num_envs = {"autoreset_mode": mode}, num_envs
        self._same_step = mode is AutoresetMode.SAME_STEP
        self.single_observation_space, self.single_action_space = self._begin(scenario, num_envs, threads, options)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        if options and "reset_mask" in options:
            raise InputError("these environments reset by themselves, so they take no reset_mask")
        super().reset(seed=seed)
        out = self._batch.new_outputs()
        self._batch.reset_all(out, seed, self.np_random)
        return self._batch.observations(out), {}

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, Info]:
        batch = self._batch
        batch.commands[:] = rows_of("actions", actions, batch.commands.shape, None)
        out = batch.new_outputs()
        batch.step(out)
        observations = batch.observations(out)
        info: Info = {}
        if np.count_nonzero(out.endings):
            info = {"ending": out.endings, "_ending": out.endings != 0}
            if self._same_step:
                observations, info = self._restart(out, observations, info)
        return observations, out.rewards, out.terminated, out.truncated, info

    def _restart(self, out: Outputs, observations: Floats, info: Info) -> tuple[Floats, Info]:
        ended = info["_ending"]
        final = np.full(self.num_envs, None)
        for index in np.flatnonzero(ended):
            final[index] = observations[index].copy()
        self._batch.reset(out, None, ended)
        final_info = {"final_obs": final, "_final_obs": ended.copy(), "final_info": info, "_final_info": ended.copy()}
        return self._batch.observations(out), final_info

    def close_extras(self, **_: Any) -> None:
        self._open = None


def register() -> None:
    """Each stock scenario, as "halocline/track-v0"."""
    for name in stock("scenario"):
        gymnasium.register(
            f"halocline/{name}-v0",
            entry_point=f"{__name__}:Environment",
            vector_entry_point=f"{__name__}:VectorEnvironment",
            kwargs={"scenario": name},
        )
