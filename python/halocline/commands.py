"""The program's commands as functions. docs/commands.md says what each does."""

import io
import itertools
import json
import os
from collections.abc import Mapping, Sequence
from ctypes import byref, c_void_p, pointer
from typing import Any, Literal, Unpack

import numpy as np

from . import _native
from ._calls import Name, Settings, assignments, call_for_text, count_of, decode, encode, log_note, strings
from ._native import library
from ._running import Results, RunOptions, run, with_folder
from .controllers import Controller, handle_of, is_python
from .measurements import Array
from .scenario import Scenario, as_scenario, scenario_changes


def stock(kind: str) -> dict[str, str]:
    """The name and description of each "vehicle", "scenario", "study", "controller" or "method"."""
    item, found = _native.StockItem(), {}
    for index in itertools.count():
        if not library.halo_stock_at(index, byref(item)):
            break
        if decode(item.kind) == kind:
            found[decode(item.name)] = decode(item.description)
    return found


def show(name: str) -> str:
    """A stock vehicle, scenario or study as commented YAML."""
    return call_for_text(library.halo_stock_show, encode(name))


def check(vehicle: Name) -> dict[str, Any]:
    """Validates a vehicle, and tells what it can do."""
    found: dict[str, Any] = json.loads(call_for_text(library.halo_check, encode(vehicle), True))
    return found


def import_file(path: Name) -> str:
    """Another tool's vehicle, thruster table or route as YAML, or its log as CSV."""
    options = _native.ImportOptions(log_note)
    return call_for_text(library.halo_import, encode(path), byref(options))


def export(
    controller: Name,
    out: Name,
    *,
    format: Literal["c", "onnx"] = "c",
    scenario: Name | None = None,
    vehicle: Name | None = None,
    route: Name | None = None,
    settings: Settings | None = None,
) -> dict[str, Any]:
    """Writes a controller for a vehicle's computer into the new folder `out`, and describes what it wrote."""
    changes = pointer(scenario_changes(vehicle, route, None, None, settings))
    options = _native.ExportOptions(encode(format), encode(out), encode(scenario), changes, True)
    found: dict[str, Any] = json.loads(call_for_text(library.halo_export, encode(controller), byref(options)))
    return found


def replay(
    vehicle: Name, commands: Name, *, current: tuple[float, float, float] = (0, 0, 0), density: float | None = None
) -> dict[str, Array]:
    """Flies a command file from rest, and gives the trajectory's columns."""
    options = _native.ReplayOptions(tuple(current), density or 0, log_note)
    text = io.StringIO(call_for_text(library.halo_replay, encode(vehicle), encode(commands), byref(options)))
    names = text.readline().strip().split(",")
    return dict(zip(names, np.loadtxt(text, delimiter=",", ndmin=2).T, strict=True))


def _for_controllers(controllers: Sequence[Controller | Name], options: RunOptions) -> RunOptions:
    """Python controllers would only queue for the GIL, and need not be safe among threads."""
    return {"threads": 1, **options} if any(map(is_python, controllers)) else options


def simulate(scenario: Scenario | Name, controller: Controller | Name, **options: Unpack[RunOptions]) -> Results:
    """Flies the scenario's episodes in closed loop."""
    scenario = as_scenario(scenario)
    errors: list[BaseException] = []
    handle = handle_of(controller, scenario, errors)
    options = _for_controllers([controller], options)
    return run(library.halo_simulate, scenario._handle, handle, options=options, errors=errors)


def compare(scenario: Scenario | Name, *controllers: Controller | Name, **options: Unpack[RunOptions]) -> Results:
    """Flies the same episodes with each controller, and tests each against the first."""
    scenario = as_scenario(scenario)
    errors: list[BaseException] = []
    handles = [handle_of(controller, scenario, errors) for controller in controllers]
    array = (c_void_p * len(handles))(*(handle._as_parameter_ for handle in handles))
    options = _for_controllers(controllers, options)
    return run(library.halo_compare, scenario._handle, array, len(handles), options=options, errors=errors)


def train(scenario: Scenario | Name, method: str | None = None, **options: Unpack[RunOptions]) -> Results:
    """Trains a controller, which is then `results.controller`, and evaluates it beside the classical ones."""
    scenario = as_scenario(scenario)
    resume = options.get("resume", False)
    with with_folder("train", scenario.name, options) as options:
        return run(library.halo_train, scenario._handle, encode(method), resume, options=options, errors=[])


def study(
    name: Name,
    *,
    vehicle: Name | None = None,
    route: Name | None = None,
    seed: int | None = None,
    episodes: int | None = None,
    settings: Settings | None = None,
    quick: bool = False,
    seeds: int | None = None,
    controllers: Sequence[Name] = (),
    **options: Unpack[RunOptions],
) -> Results:
    """Trains and flies all that a study needs, with these changes to each of its scenarios."""
    changes = scenario_changes(vehicle, route, seed, episodes, settings)
    resume, further = options.get("resume", False), _files(controllers)
    choices = _native.StudyChoices(resume, quick, count_of("seeds", seeds), further.items, further.count)
    with with_folder("study", name, options) as options:
        return run(library.halo_study_with, encode(name), byref(changes), byref(choices), options=options, errors=[])


def _files(paths: Name | Sequence[Name]) -> _native.Strings:
    return strings([paths] if isinstance(paths, str | os.PathLike) else paths)


def identify(
    log: Name | Sequence[Name],
    vehicle: Name,
    *,
    validate: Name | Sequence[Name] = (),
    water: Name | Sequence[Name] = (),
    columns: Mapping[str, str] | None = None,
    settings: Settings | None = None,
    **options: Unpack[RunOptions],
) -> Results:
    """Fits a vehicle's model to a log, and writes vehicle.yaml in `results.folder`."""
    lists = _files(log), _files(validate), _files(water), strings(assignments(columns)), strings(assignments(settings))
    request = _native.IdentifyRequest(encode(vehicle), *lists)
    with with_folder("identify", vehicle, options) as options:
        return run(library.halo_identify, byref(request), options=options, errors=[])
