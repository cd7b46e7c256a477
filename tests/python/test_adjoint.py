"""Training through the simulator, as users run it."""

import csv
import signal
import subprocess
import time

import numpy as np
import pytest
from conftest import Program
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from test_training import assert_same_outputs, settings

# Three checkpoints after the first.
TINY = [
    "field-obstacles",
    "--episodes=1",
    *settings(limits__time=2, adjoint__updates=1210, adjoint__environments=48, adjoint__window=4, adjoint__units=8),
]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    program = Program(tmp_path_factory.mktemp("tiny"))
    program("train", *TINY, "--threads=1", "--out=run")
    return program.folder / "run"


@pytest.fixture(scope="module")
def controller(tmp_path_factory):
    program = Program(tmp_path_factory.mktemp("trained"))
    results = program.json("train", "field-obstacles", "--episodes=1", *settings(adjoint__updates=600), "--out=run")
    assert results["method"] == "adjoint"
    return program.folder / "run/controller.safetensors"


def test_it_holds_the_route_with_a_dead_thruster(halocline, controller):
    results = halocline.json("simulate", "field-fault", "--controller", controller, "--episodes=32")
    assert results["goal_rate"] == 1
    assert results["mean_error"] < 0.018
    assert results["command_change"] < 0.013
    assert results["mean_speed"] > 0.36


def test_it_passes_obstacles(halocline, controller):
    results = halocline.json("simulate", "field-obstacles", "--controller", controller, "--episodes=16")
    assert results["goal_rate"] == 1
    assert results["least_clearance"] > 0.2


def test_it_flies_sideways_and_vertical_legs_and_waits_at_stops(halocline, controller):
    points = (
        "[[0, 0, 5], {north: 0, east: 3, down: 5, heading_deg: 0, speed: 0.2, dwell: 20},"
        " {north: 0, east: 3, down: 6, heading_deg: 0, dwell: 2}, {north: 0, east: 0, down: 6, heading_deg: 0},"
        " [4, 0, 6], [0, 0, 6]]"
    )
    results = halocline.json(
        "simulate", "field", "--controller", controller, "--episodes=16", *settings(route__points=points)
    )
    assert results["goal_rate"] == 1
    assert results["mean_error"] < 0.025


def test_progress_shows_the_error_falling(controller):
    with open(controller.parent / "progress.csv") as file:
        rows = list(csv.DictReader(file))
    assert float(rows[-1]["time/total_timesteps"]) == 600 * 64 * 32
    assert float(rows[-1]["rollout/mean_error"]) < 0.2 * float(rows[0]["rollout/mean_error"])


def test_the_thread_count_changes_nothing(halocline, tiny):
    halocline("train", *TINY, "--threads=3", "--out=run", OMP_WAIT_POLICY="passive")
    assert_same_outputs(halocline.folder / "run", tiny)


def test_a_killed_run_resumes_to_the_same_result(halocline, tiny):
    folder = halocline.folder / "run"
    checkpoint = folder / "checkpoint.safetensors"
    process = subprocess.Popen([halocline.path, "train", *TINY, "--threads=1", "--out", folder], stderr=subprocess.PIPE)
    while process.poll() is None and not (checkpoint.exists() and load_file(checkpoint)["training.updates"][0] > 0):
        time.sleep(0.002)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    assert not (folder / "metrics.json").exists()
    halocline("train", *TINY, "--threads=1", "--out=run", "--resume")
    assert_same_outputs(folder, tiny)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--method=adjoint", *settings(train__clip=0.1)], "train.clip is read only by"),
        (["--method=odarrl", *settings(adjoint__window=8)], "read only by --method adjoint"),
        (settings(adjoint__environments=4096, adjoint__window=1024), "adjoint.environments x adjoint.window"),
    ],
)
def test_settings_that_cannot_work_are_refused(halocline, words, complaint):
    assert complaint in halocline.refusal("train", "field", *words)


def test_a_controller_that_does_not_fit_is_refused(halocline, tiny, root):
    file = tiny / "controller.safetensors"
    other = root / "tests/cases/six-thruster.yaml"
    assert "8 thrusters" in halocline.refusal("simulate", "field", "--controller", file, "--vehicle", other)
    with safe_open(file, "numpy") as opened:
        metadata = opened.metadata()
    save_file(load_file(file) | {"speed": np.zeros(1)}, halocline.folder / "bad.safetensors", metadata)
    assert "above zero" in halocline.refusal("simulate", "field", "--controller", "bad.safetensors")
