"""Simulate underwater vehicles, and train and compare their controllers. Importing it registers the environments."""

from . import environments
from ._batch import Ending, Step
from ._calls import Error, InputError
from ._native import library as _library
from ._running import Progress, Results
from .commands import check, compare, export, identify, import_file, replay, show, simulate, stock, study, train
from .controllers import Controller, LoadedController, Policy, load_controller
from .environments import Environment, VectorEnvironment
from .measurements import Measurements, Reference, Truth
from .scenario import Scenario

__all__ = [
    "Controller",
    "Ending",
    "Environment",
    "Error",
    "InputError",
    "LoadedController",
    "Measurements",
    "Policy",
    "Progress",
    "Reference",
    "Results",
    "Scenario",
    "Step",
    "Truth",
    "VectorEnvironment",
    "check",
    "compare",
    "export",
    "identify",
    "import_file",
    "load_controller",
    "replay",
    "show",
    "simulate",
    "stock",
    "study",
    "train",
]
__version__: str = _library.halo_version().decode()

environments.register()
