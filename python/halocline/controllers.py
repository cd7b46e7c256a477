"""Controllers: Halocline's own, loaded, and yours, written in Python."""

import ctypes
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from ctypes import byref, c_void_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._calls import Handle, InputError, Name, count_of, encode
from ._native import MAX_BATCH, MAX_THRUSTERS, library
from .measurements import MEASUREMENT, Array, Lease, Measurements, Observe, rows_of
from .scenario import Scenario, as_scenario

_ALIGNMENT = 64


class Controller(ABC):
    """Subclass this to fly your own on the same episodes and measurements as the others."""

    name = ""
    """In tables and reports; by default the class's."""
    steps_per_decision: int | None = None
    """Physics steps for which a command is held; by default as in the scenario's environment."""

    def reset(self) -> Any:
        """A new episode's state, such as an integrator. Episodes are flown side by side, so keep none in `self`."""
        return None

    @abstractmethod
    def act(self, measurements: Measurements, states: Sequence[Any]) -> ArrayLike:
        """Commands [episode, thruster], which are clipped to [-1, 1]. Change each episode's state in place."""


class Policy(Controller):
    """A function from an environment's observations to its actions, a row for each episode.

    Give it the `observe` and `steps_per_decision` that the environment had.
    """

    def __init__(
        self,
        function: Callable[[NDArray[np.float32]], ArrayLike],
        name: str = "policy",
        *,
        observe: Observe | None = None,
        steps_per_decision: int | None = None,
    ):
        self.function, self.name, self.steps_per_decision = function, name, steps_per_decision
        self.observe = observe or Measurements.observation

    def act(self, measurements: Measurements, states: Sequence[Any]) -> ArrayLike:
        return self.function(np.asarray(self.observe(measurements), np.float32))


class _Memory:
    """Zeroed and aligned, for a C controller."""

    def __init__(self, size: int):
        self._buffer = ctypes.create_string_buffer(size + _ALIGNMENT)
        self.address = -(-ctypes.addressof(self._buffer) // _ALIGNMENT) * _ALIGNMENT


class LoadedController(Controller):
    """A stock controller or a trained one's file, for one scenario. See `load_controller`."""

    def __init__(self, source: Name, scenario: Scenario):
        self.source, self.scenario = source, scenario
        self._handle = Handle(
            library.halo_controller_load, library.halo_controller_free, encode(source), scenario._handle, needs=scenario
        )
        self._callbacks = library.halo_controller_callbacks_of(self._handle).contents
        self.name = self._callbacks.name.decode()
        self.steps_per_decision = self._callbacks.steps_per_decision
        self._states: list[Any] = []

    def reset(self) -> Any:
        memory = _Memory(self._callbacks.state_size)
        if self._callbacks.reset:
            self._callbacks.reset(self._callbacks.context, memory.address)
        return self, memory

    def act(self, measurements: Measurements, states: Sequence[Any]) -> Array:
        if repr(measurements.scenario) != repr(self.scenario):
            raise InputError(f"{self.name} was loaded for {self.scenario}; load it for {measurements.scenario}")
        if len(states) != len(measurements) or any(owner is not self for owner, _ in states):
            raise InputError(f"give a state from {self.name}'s reset() for each of the {len(measurements)} episodes")
        commands = np.zeros((len(states), MAX_THRUSTERS))
        scratch = _Memory(self._callbacks.scratch_size)
        for first in range(0, len(states), MAX_BATCH):
            addresses = [memory.address for _, memory in states[first : first + MAX_BATCH]]
            self._callbacks.act(
                self._callbacks.context,
                len(addresses),
                (c_void_p * len(addresses))(*addresses),
                measurements._address() + first * MEASUREMENT.itemsize,
                commands[first:].ctypes.data,
                scratch.address,
            )
        return commands[:, : self.scenario.thrusters].clip(-1, 1)

    def __call__(self, measurements: Measurements) -> Array:
        """Flies one environment or batch, keeping its states. An episode whose time is zero starts afresh."""
        if len(self._states) != len(measurements):
            self._states = [self.reset() for _ in range(len(measurements))]
        for episode in np.flatnonzero(measurements.time == 0):
            self._states[episode] = self.reset()
        return self.act(measurements, self._states)


def load_controller(name: Name, scenario: Scenario | Name) -> LoadedController:
    """`name` is a stock controller's, a trained controller's file, or the folder of its run."""
    return LoadedController(name, as_scenario(scenario))


class _Bridge:
    """The callbacks through which the library flies a Python controller. An exception goes into `errors`."""

    def __init__(self, controller: Controller, scenario: Scenario, errors: list[BaseException]):
        self._controller, self._scenario, self._errors = controller, scenario, errors
        self._episodes: dict[int, tuple[Any, Array]] = {}  # by the address of the library's state: ours, and commands
        steps = count_of("steps_per_decision", controller.steps_per_decision)
        self.callbacks = _native.ControllerCallbacks(
            name=encode(controller.name or type(controller).__name__),
            steps_per_decision=steps or scenario.steps_per_decision,
            state_size=1,
            reset=_native.ResetCallback(lambda _, state: self._episodes.pop(state, None)),
            act=_native.ActCallback(self._act),
        )

    def _act(self, _context: int, count: int, states: Any, measurements: int, commands: int, _scratch: int) -> None:
        rows = np.asarray((ctypes.c_double * (count * MAX_THRUSTERS)).from_address(commands)).reshape(count, -1)
        rows[:] = np.nan  # which ends the run, unless the controller answers
        if self._errors:
            return
        lease = Lease(self._scenario, self)
        try:
            records = np.frombuffer(
                bytearray(ctypes.string_at(measurements, count * MEASUREMENT.itemsize)), MEASUREMENT
            )
            rows[:, : self._scenario.thrusters] = self._decide(states[:count], records, lease)
        except BaseException as error:
            self._errors.append(error)
        lease.holder = None

    def _decide(self, keys: list[int], records: NDArray[np.void], lease: Lease) -> Array:
        thrusters = self._scenario.thrusters
        for key in keys:
            if key not in self._episodes:
                self._episodes[key] = self._controller.reset(), np.zeros(thrusters)
        states, held = zip(*(self._episodes[key] for key in keys), strict=True)
        answer = self._controller.act(Measurements(records, np.array(held), lease), states)
        commands: Array = rows_of("commands", answer, (len(keys), thrusters), np.float64).clip(-1, 1)
        self._episodes.update(zip(keys, zip(states, commands, strict=True), strict=True))
        return commands


def handle_of(controller: Controller | Name, scenario: Scenario, errors: list[BaseException]) -> Handle:
    """The library's handle, for one run."""
    if isinstance(controller, LoadedController):
        return (controller if controller.scenario is scenario else load_controller(controller.source, scenario))._handle
    if isinstance(controller, Controller):
        bridge = _Bridge(controller, scenario, errors)
        return Handle(
            library.halo_controller_create, library.halo_controller_free, byref(bridge.callbacks), needs=bridge
        )
    if callable(controller):
        raise TypeError(f"{controller!r} is no controller; give an instance of a Controller, or Policy(function)")
    return load_controller(controller, scenario)._handle


def is_python(controller: Controller | Name) -> bool:
    return isinstance(controller, Controller) and not isinstance(controller, LoadedController)
