"""What a controller is shown, and what is really so. Each array has a row for each episode.

Units are SI, with radians. The world is north-east-down, and the body forward-starboard-down.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._calls import Error, InputError
from ._native import library
from .scenario import Scenario

Array = NDArray[np.float64]
Records = NDArray[np.void]

MEASUREMENT, REFERENCE, TRUTH = np.dtype(_native.Measurement), np.dtype(_native.Reference), np.dtype(_native.Truth)


@dataclass(frozen=True)
class Truth:
    """Where each vehicle really is, whatever its sensors show. The reference is the nearest point of the route, or the
    setpoint."""

    time: Array
    position: Array
    euler: Array
    """Roll, pitch and yaw."""
    velocity: Array
    """u, v, w, p, q, r: body axes, over ground."""
    reference_position: Array
    reference_euler: Array
    reference_velocity: Array
    """World axes."""
    clearance: Array
    """To the nearest obstacle; infinite if there is none."""


@dataclass(frozen=True)
class Reference:
    """Where each vehicle should be, in world axes."""

    position: Array
    velocity: Array
    heading: Array
    turn_rate: Array


Columns = TypeVar("Columns", Truth, Reference)


def columns_of(kind: type[Columns], records: Records) -> Columns:
    return kind(*(records[field.name] for field in fields(kind)))


@dataclass
class Lease:
    """The library's memory that measurements point into: they may follow their routes only while it is held."""

    scenario: Scenario
    holder: object


class Measurements:
    """All that a controller knows. Slicing gives those of some episodes."""

    def __init__(self, records: Records, last_commands: Array, lease: Lease, truth: Truth | None = None):
        self._records, self._lease, self._truth = records, lease, truth
        self.scenario = lease.scenario
        self.last_commands = last_commands
        """Held since the decision before; zero at the start."""
        self.time: Array = records["time"]
        self.position: Array = records["position"]
        self.attitude: Array = records["attitude"]
        """Unit quaternion w, x, y, z, from body to world."""
        self.velocity: Array = records["velocity"]
        """u, v, w, p, q, r: body axes, over ground."""
        self.fresh: NDArray[np.bool_] = records["fresh"]
        """Whether position, depth, attitude, velocity and turn rate each have a new sample."""
        self.adapt: NDArray[np.bool_] = records["adapt"]
        """Whether a fault has been detected."""
        self.setpoint: Array = records["setpoint"]
        """[episode, derivative 0 to 2, axis]: north, east, down, roll, pitch and yaw. Zero where there is a route."""

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, rows: slice) -> Self:
        return type(self)(self._records[rows].copy(), self.last_commands[rows], self._lease)

    @property
    def rotation(self) -> Array:
        """[episode, 3, 3]: the attitude as matrices, from body to world."""
        w, x, y, z = self.attitude.T
        half = [
            [0.5 - y * y - z * z, x * y - w * z, x * z + w * y],
            [x * y + w * z, 0.5 - x * x - z * z, y * z - w * x],
            [x * z - w * y, y * z + w * x, 0.5 - x * x - y * y],
        ]
        return np.array(half, np.float64).transpose(2, 0, 1) * 2.0

    @property
    def spheres(self) -> Array:
        """[episode, 16, 4]: the centre and radius of each sphere in range, and then rows of NaN."""
        return self._present("sphere")

    @property
    def planes(self) -> Array:
        """[episode, 6, 6]: a point of each plane and its normal into the water, and then rows of NaN."""
        return self._present("plane")

    @property
    def truth(self) -> Truth:
        if self._truth is None:
            raise Error("only an environment shows the truth; a controller must make do with its measurements")
        return self._truth

    def reference(self, seconds_ahead: ArrayLike = 0.0) -> Reference:
        """From the route's nearest point, or the setpoint. A list of times adds a second axis to each array."""
        times = np.array(seconds_ahead, np.float64, order="C")
        found = np.empty((len(self), *times.shape), REFERENCE)
        library.halo_environment_look_ahead(
            len(self), self._address(), times.size, times.ctypes.data, found.ctypes.data
        )
        return columns_of(Reference, found)

    def observation(self) -> NDArray[np.float32]:
        """The rows that an environment gives by default."""
        rows = np.empty((len(self), self.scenario.observations), np.float32)
        commands = np.ascontiguousarray(self.last_commands, np.float64)
        library.halo_environment_observe(
            self.scenario._handle, len(self), self._address(), commands.ctypes.data, rows.ctypes.data
        )
        return rows

    def _present(self, kind: str) -> Array:
        rows = self._records[f"{kind}s"]
        present = np.arange(rows.shape[1]) < self._records[f"{kind}_count"][:, None]
        return np.where(present[..., None], rows, np.nan)

    def _address(self) -> int:
        if self._lease.holder is None:
            raise Error("these measurements' routes are gone; look ahead during the call of `act` that gives them")
        return self._records.ctypes.data


Observe = Callable[[Measurements], ArrayLike]


def rows_of(what: str, values: ArrayLike, shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
    """What a user's function gave, if it has the shape. Broadcasting would hide a mistake."""
    rows = np.asarray(values, dtype)
    if rows.shape != shape:
        raise InputError(f"the {what} have the shape {rows.shape}; give {shape}")
    return rows
