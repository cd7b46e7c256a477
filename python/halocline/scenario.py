"""Scenarios, loaded with changes."""

import os
from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._calls import Handle, InputError, Name, Settings, assignments, encode, strings
from ._native import library


def scenario_changes(
    vehicle: Name | None, route: Name | None, seed: int | None, episodes: int | None, settings: Settings | None
) -> _native.ScenarioChanges:
    named = {key: str(value) for key, value in (("seed", seed), ("episodes", episodes)) if value is not None}
    given = strings(assignments({**(settings or {}), **named}))
    return _native.ScenarioChanges(encode(vehicle), encode(route), given.items, given.count)


class Scenario:
    """A stock scenario or a YAML file. `settings` are those of --set, such as {"current.speed": [0.1, 0.2]}."""

    def __init__(
        self,
        name: Name,
        vehicle: Name | None = None,
        route: Name | None = None,
        seed: int | None = None,
        episodes: int | None = None,
        settings: Settings | None = None,
    ):
        self.name = os.fspath(name)
        self._arguments = (self.name, vehicle, route, seed, episodes, dict(settings or {}))
        changes = scenario_changes(vehicle, route, seed, episodes, settings)
        self._handle = Handle(library.halo_scenario_load, library.halo_scenario_free, encode(name), byref(changes))
        shape = library.halo_environment_shape_of(self._handle)
        self.thrusters: int = shape.commands
        self.step: float = shape.step
        """Seconds of a physics step."""
        self.steps_per_decision: int = shape.steps_per_decision
        """An environment's, by default."""
        self.observations: int = shape.observations
        """Numbers in an environment's observation."""

    def allocate(self, loads: ArrayLike) -> NDArray[np.float64]:
        """The commands that come nearest to each load X, Y, Z, K, M, N (body axes, N and N m)."""
        wanted = np.ascontiguousarray(loads, np.float64)
        if wanted.shape[-1] != 6:
            raise InputError(f"the loads have the shape {wanted.shape}; give six numbers for each")
        commands = np.zeros((wanted.size // 6, _native.MAX_THRUSTERS))
        source, target = wanted.ctypes.data, commands.ctypes.data
        for row in range(len(commands)):
            library.halo_scenario_allocate(
                self._handle, source + row * 6 * wanted.itemsize, target + row * commands.strides[0]
            )
        return commands[:, : self.thrusters].reshape(*wanted.shape[:-1], self.thrusters)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario, self._arguments

    def __deepcopy__(self, memo: object) -> "Scenario":
        return self

    def __repr__(self) -> str:
        return f"Scenario{self._arguments!r}"


def as_scenario(scenario: Scenario | Name) -> Scenario:
    return scenario if isinstance(scenario, Scenario) else Scenario(scenario)
