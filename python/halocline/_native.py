"""The public C headers, as ctypes sees them. A structure `RunOptions` is `halo_run_options`."""

import ctypes
import os
from ctypes import CFUNCTYPE, POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

MAX_THRUSTERS = MAX_SPHERES = MAX_BATCH = 16
MAX_PLANES = 6
SENSOR_COUNT = 5

ProgressCallback = CFUNCTYPE(c_bool, c_void_p, c_void_p)
NoteCallback = CFUNCTYPE(None, c_char_p, c_void_p)
ResetCallback = CFUNCTYPE(None, c_void_p, c_void_p)
ActCallback = CFUNCTYPE(None, c_void_p, c_int, POINTER(c_void_p), c_void_p, c_void_p, c_void_p)


class Message(Structure):
    _fields_ = (("text", c_char * 1024),)


class StockItem(Structure):
    _fields_ = (("kind", c_char_p), ("name", c_char * 64), ("description", c_char * 256))


class Strings(Structure):
    _fields_ = (("items", POINTER(c_char_p)), ("count", c_int))


class ScenarioChanges(Structure):
    _fields_ = (("vehicle", c_char_p), ("route", c_char_p), ("settings", POINTER(c_char_p)), ("setting_count", c_int))


class Progress(Structure):
    _fields_ = (("activity", c_char_p), ("done", c_double), ("seconds_left", c_double))


class RunOptions(Structure):
    _fields_ = (
        ("threads", c_int),
        ("out", c_char_p),
        ("progress", ProgressCallback),
        ("note", NoteCallback),
        ("user", c_void_p),
        ("ranks", c_void_p),
        ("resume", c_bool),
        ("device", c_int),
    )


class StudyChoices(Structure):
    _fields_ = (
        ("resume", c_bool),
        ("quick", c_bool),
        ("seeds", c_int),
        ("controllers", POINTER(c_char_p)),
        ("controller_count", c_int),
    )


class ReplayOptions(Structure):
    _fields_ = (("current", c_double * 3), ("water_density", c_double), ("note", NoteCallback), ("user", c_void_p))


class IdentifyRequest(Structure):
    _fields_ = (
        ("vehicle", c_char_p),
        ("logs", Strings),
        ("validation", Strings),
        ("water", Strings),
        ("columns", Strings),
        ("settings", Strings),
    )


class ImportOptions(Structure):
    _fields_ = (("note", NoteCallback), ("user", c_void_p))


class ExportOptions(Structure):
    _fields_ = (
        ("format", c_char_p),
        ("out", c_char_p),
        ("scenario", c_char_p),
        ("changes", POINTER(ScenarioChanges)),
        ("json", c_bool),
    )


class Reference(Structure):
    _fields_ = (("position", c_double * 3), ("velocity", c_double * 3), ("heading", c_double), ("turn_rate", c_double))


class Measurement(Structure):
    _fields_ = (
        ("time", c_double),
        ("position", c_double * 3),
        ("attitude", c_double * 4),
        ("velocity", c_double * 6),
        ("fresh", c_bool * SENSOR_COUNT),
        ("adapt", c_bool),
        ("setpoint", c_double * 6 * 3),
        ("route", c_void_p),
        ("route_time", c_double),
        ("sphere_count", c_int),
        ("plane_count", c_int),
        ("spheres", c_double * 4 * MAX_SPHERES),
        ("planes", c_double * 6 * MAX_PLANES),
    )


class ControllerCallbacks(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("context", c_void_p),
        ("steps_per_decision", c_int),
        ("state_size", c_size_t),
        ("scratch_size", c_size_t),
        ("reset", ResetCallback),
        ("act", ActCallback),
        ("signal_count", c_int),
        ("signals", c_void_p),
        ("publish", c_void_p),
    )


class EnvironmentShape(Structure):
    _fields_ = (("observations", c_int), ("commands", c_int), ("steps_per_decision", c_int), ("step", c_double))


class EnvironmentOptions(Structure):
    _fields_ = (("count", c_int), ("steps_per_decision", c_int), ("threads", c_int), ("raw_rewards", c_bool))


class EnvironmentOutputs(Structure):
    _fields_ = (
        ("observations", c_void_p),
        ("rewards", c_void_p),
        ("terminated", c_void_p),
        ("truncated", c_void_p),
        ("endings", c_void_p),
    )


class Truth(Structure):
    _fields_ = (
        ("time", c_double),
        ("position", c_double * 3),
        ("euler", c_double * 3),
        ("velocity", c_double * 6),
        ("reference_position", c_double * 3),
        ("reference_euler", c_double * 3),
        ("reference_velocity", c_double * 3),
        ("clearance", c_double),
    )


_STATUS, _TEXT, _POINTER = c_int, c_char_p, c_void_p

# The result, then the arguments. One whose result is _STATUS also takes a message, last.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (_TEXT,),
    "stock_at": (c_bool, c_int, _POINTER),
    "stock_show": (_STATUS, _TEXT, _POINTER),
    "check": (_STATUS, _TEXT, c_bool, _POINTER),
    "replay": (_STATUS, _TEXT, _TEXT, _POINTER, _POINTER),
    "import": (_STATUS, _TEXT, _POINTER, _POINTER),
    "export": (_STATUS, _TEXT, _POINTER, _POINTER),
    "scenario_load": (_STATUS, _TEXT, _POINTER, _POINTER),
    "scenario_free": (None, _POINTER),
    "scenario_allocate": (None, _POINTER, _POINTER, _POINTER),
    "controller_load": (_STATUS, _TEXT, _POINTER, _POINTER),
    "controller_create": (_STATUS, _POINTER, _POINTER),
    "controller_free": (None, _POINTER),
    "controller_callbacks_of": (POINTER(ControllerCallbacks), _POINTER),
    "simulate": (_STATUS, _POINTER, _POINTER, _POINTER, _POINTER),
    "compare": (_STATUS, _POINTER, _POINTER, c_int, _POINTER, _POINTER),
    "train": (_STATUS, _POINTER, _TEXT, c_bool, _POINTER, _POINTER),
    "study_with": (_STATUS, _TEXT, _POINTER, _POINTER, _POINTER, _POINTER),
    "identify": (_STATUS, _POINTER, _POINTER, _POINTER),
    "results_json": (_TEXT, _POINTER),
    "results_table": (_TEXT, _POINTER),
    "results_free": (None, _POINTER),
    "environment_shape_of": (EnvironmentShape, _POINTER),
    "environment_note": (_TEXT, _POINTER, c_int),
    "environment_create": (_STATUS, _POINTER, _POINTER, _POINTER),
    "environment_free": (None, _POINTER),
    "environment_reset": (_STATUS, _POINTER, _POINTER, _POINTER, _POINTER),
    "environment_step": (_STATUS, _POINTER, _POINTER, _POINTER),
    "environment_read": (None, _POINTER, _POINTER, _POINTER),
    "environment_observe": (None, _POINTER, c_int, _POINTER, _POINTER, _POINTER),
    "environment_look_ahead": (None, c_int, _POINTER, c_int, _POINTER, _POINTER),
}


def _load() -> ctypes.CDLL:
    """Its calls release the GIL. HALOCLINE_LIBRARY names another build, such as a checkout's."""
    loaded = ctypes.CDLL(os.environ.get("HALOCLINE_LIBRARY") or str(Path(__file__).parent / "native/libhalocline.so"))
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(loaded, f"halo_{name}")
        function.restype = result
        function.argtypes = [*arguments, _POINTER] if result is _STATUS else arguments
    return loaded


library = _load()
