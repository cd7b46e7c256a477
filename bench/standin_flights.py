"""Flies `halocline pilot` against the stand-in autopilot in real time, and prints what docs/deployment.md reports.

Run it with the packages of tests/python/requirements.txt, after ./run has built the program. It takes nine minutes.
"""

import contextlib
import importlib
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/python"))
tests, program = importlib.import_module("test_pilot"), importlib.import_module("conftest").Program

CASES = ["no joystick", "joystick passed on", "joystick unseen", "faulty link"]


def mean_error(controller: str, case: str) -> float:
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        dive = tests.Dive(program(Path(folder)), stack, paced=True, faults=0.03 if case == "faulty link" else 0)
        dive.autopilot.passes_joystick_on = case != "joystick unseen"
        if case == "no joystick":
            dive.autopilot.joystick = None
        dive.start(*tests.SURVEY, "--controller", controller, "--anchor", "here").finish(0)
        return float(dive.true_errors().mean())


def seconds_to_neutral() -> float:
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        dive = tests.Dive(program(Path(folder)), stack, paced=True).start(*tests.HOVER)
        dive.run_for(1)
        dive.autopilot.silent, cut = True, time.monotonic()
        dive.finish(1)
        return float(min(at for _, at, sticks in dive.autopilot.commands if at > cut and sticks == tests.NEUTRAL) - cut)


def main() -> None:
    print(f"Neutral after telemetry is cut, the slowest of 5: {max(seconds_to_neutral() for _ in range(5)):.3f} s")
    with tempfile.TemporaryDirectory() as folder:
        program(Path(folder))("train", "field", "--vehicle", tests.VEHICLE, "--episodes", 1, "--out", "adjoint")
        for controller in ["pid", "mpc", "ladrc", f"{folder}/adjoint"]:
            for case in CASES:
                print(f"{Path(controller).name}, {case}: {mean_error(controller, case):.3f} m", flush=True)


if __name__ == "__main__":
    main()
