"""The library's batch of environments, with a user's own observation and reward."""

import ctypes
import itertools
from collections.abc import Callable
from ctypes import addressof, byref, c_char
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._calls import Error, Handle, InputError, call, count_of, fail, log_note
from ._native import library
from .measurements import MEASUREMENT, TRUTH, Array, Lease, Measurements, Observe, Truth, columns_of, rows_of
from .scenario import Scenario

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]


class Ending(IntEnum):
    """Why an episode ended. COMPLETE is the end of the time, in a task without a goal."""

    RUNNING = 0
    GOAL = 1
    COMPLETE = 2
    TIME = 3
    OFF_ROUTE = 4
    YAW = 5
    COLLISION = 6
    DIVERGED = 7


@dataclass(frozen=True)
class Step:
    """What a reward of your own is given, with a row for each environment."""

    truth: Truth
    """After the step."""
    commands: Array
    previous_commands: Array
    reward: Floats
    """The scenario's."""
    ending: NDArray[np.uint8]


Reward = Callable[[Step], ArrayLike]


def _address(array: Any) -> int:
    return addressof(c_char.from_buffer(array))  # a third of the time of array.ctypes.data


class Outputs:
    """Arrays for the library to write a step into."""

    def __init__(self, count: int, width: int):
        self.observations: Floats = np.empty((count, width), np.float32)
        self.rewards: Floats = np.empty(count, np.float32)
        self.terminated: Flags = np.empty(count, np.bool_)
        self.truncated: Flags = np.empty(count, np.bool_)
        self.endings: NDArray[np.uint8] = np.empty(count, np.uint8)
        arrays = self.observations, self.rewards, self.terminated, self.truncated, self.endings
        self.native = byref(_native.EnvironmentOutputs(*map(_address, arrays)))


class Batch:
    def __init__(
        self,
        scenario: Scenario,
        count: int,
        steps_per_decision: int | None,
        threads: int | None,
        observe: Observe | None,
        reward: Reward | None,
        raw_rewards: bool,
    ):
        options = _native.EnvironmentOptions(
            count_of("the number of environments", count),
            count_of("steps_per_decision", steps_per_decision),
            count_of("threads", threads),
            raw_rewards,
        )
        create, free = library.halo_environment_create, library.halo_environment_free
        self._handle = Handle(create, free, scenario._handle, byref(options), needs=scenario)
        for index in itertools.count():
            if not (note := library.halo_environment_note(scenario._handle, index)):
                break
            log_note(note, None)
        self.scenario, self.count = scenario, count
        self._observe, self._reward = observe, reward
        self.commands = np.zeros((count, scenario.thrusters), np.float32)
        """Fill these before each step."""
        self._previous_commands = np.zeros(self.commands.shape)
        self._message = _native.Message()
        self._arguments = self._handle._as_parameter_, ctypes.c_void_p(_address(self.commands)), byref(self._message)
        self._started = False
        self.observation_shape = self._find_observation_shape()

    def _find_observation_shape(self) -> tuple[int, ...]:
        if not self._observe:
            return (self.scenario.observations,)
        self.reset(self.new_outputs(), 0)
        shape = np.shape(self._observe(self.measurements()))
        self._started = False
        if len(shape) < 2 or shape[0] != self.count:
            raise InputError(f"the observations have the shape {shape}; give a row for each of {self.count}")
        return shape[1:]

    def new_outputs(self) -> Outputs:
        return Outputs(self.count, self.scenario.observations)

    def reset(self, outputs: Outputs, seed: int | None, chosen: Flags | None = None) -> None:
        seeded = None if seed is None else byref(ctypes.c_uint64(seed))
        mask = None if chosen is None else _address(chosen)
        call(library.halo_environment_reset, self._handle, seeded, mask, _address(outputs.observations))
        self._previous_commands[... if chosen is None else chosen] = 0
        self._started = True

    def reset_all(self, outputs: Outputs, seed: int | None, generator: np.random.Generator) -> None:
        """As Gymnasium has it: without a seed, the first reset is at random and later ones carry on."""
        self.reset(outputs, int(generator.integers(2**63)) if seed is None and not self._started else seed)

    def step(self, outputs: Outputs) -> None:
        self._require_episode()
        handle, commands, message = self._arguments
        if status := library.halo_environment_step(handle, commands, outputs.native, message):
            self._started = False
            fail(status, self._message)
        if self._reward:
            truth = self.truth()
            held = self._held_commands(truth)
            step = Step(truth, held, self._previous_commands, outputs.rewards.copy(), outputs.endings.copy())
            outputs.rewards[:] = rows_of("rewards", self._reward(step), (self.count,), np.float32)
            outputs.rewards[truth.time == 0] = 0
            self._previous_commands = held.copy()

    def observations(self, outputs: Outputs) -> Floats:
        if not self._observe:
            return outputs.observations
        own = np.array(self._observe(self.measurements()), np.float32)  # a copy, in case the function reuses its array
        return rows_of("observations", own, (self.count, *self.observation_shape), np.float32)

    def truth(self) -> Truth:
        self._require_episode()
        records = np.empty(self.count, TRUTH)
        library.halo_environment_read(self._handle, _address(records), None)
        return columns_of(Truth, records)

    def measurements(self) -> Measurements:
        self._require_episode()
        truths, records = np.empty(self.count, TRUTH), np.empty(self.count, MEASUREMENT)
        library.halo_environment_read(self._handle, _address(truths), _address(records))
        truth = columns_of(Truth, truths)
        return Measurements(records, self._held_commands(truth), Lease(self.scenario, self._handle), truth)

    def _held_commands(self, truth: Truth) -> Array:
        return np.where(truth.time[:, None] > 0, self.commands.clip(-1, 1), 0).astype(np.float64)

    def _require_episode(self) -> None:
        if not self._started:
            raise Error("no episode is under way; call reset() first")
