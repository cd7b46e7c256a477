"""The vector environment, in the form that Stable-Baselines3 takes."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common import vec_env
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from ._batch import Floats
from ._calls import Name
from .environments import EnvironmentOptions, Info, VectorEnvironment, ending_info
from .scenario import Scenario


class VecEnv(vec_env.VecEnv):
    """Its attributes and methods are those of `environment`, which all of the environments share."""

    def __init__(
        self,
        scenario: Scenario | Name,
        num_envs: int,
        *,
        threads: int | None = None,
        **options: Unpack[EnvironmentOptions],
    ):
        self.environment = VectorEnvironment(
            scenario, num_envs, threads=threads, autoreset_mode=AutoresetMode.SAME_STEP, **options
        )
        super().__init__(num_envs, self.environment.single_observation_space, self.environment.single_action_space)

    def reset(self) -> Floats:
        observations, _ = self.environment.reset(seed=self._seeds[0])
        self._reset_seeds()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, info = self.environment.step(self._actions)
        ended = terminated | truncated
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        for index in np.flatnonzero(ended):
            infos[index] = ending_info(info["final_info"]["ending"][index]) | {
                "terminal_observation": info["final_obs"][index],
                "TimeLimit.truncated": bool(truncated[index]),
            }
        return observations, rewards, ended, infos

    def close(self) -> None:
        self.environment.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.environment, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self.environment, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        result = getattr(self.environment, method_name)(*args, **kwargs)
        return [result for _ in self._get_indices(indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
