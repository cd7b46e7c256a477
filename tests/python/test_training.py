"""Training as users run it, on recipes cut down to a few seconds."""

import csv
import json
import signal
import struct
import subprocess
import time

import pytest
from conftest import Program
from safetensors import safe_open
from safetensors.numpy import load_file, save_file


def settings(**changes):
    return [word for key, value in changes.items() for word in ("--set", f"{key.replace('__', '.')}={value}")]


# Three checkpoints in each of Stages II and III.
TINY = [
    "track-obstacles",
    "--episodes=2",
    *settings(
        limits__time=4,
        train__clone_samples=1000,
        train__clone_rounds=2,
        train__clone_epochs=2,
        train__environments=3,
        train__rollout=256,
        train__epochs=2,
        train__current_frames=4000,
        train__obstacle_frames=4000,
        train__short_window=2,
        train__long_window=5,
        train__dropout=0.1,
    ),
]
OUTPUTS = ["controller.safetensors", "progress.csv", "episodes.csv", "trajectory.csv"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    program = Program(tmp_path_factory.mktemp("trained"))
    program("train", *TINY, "--threads=1", "--out=run")
    return program.folder / "run"


def assert_same_outputs(first, second):
    for name in OUTPUTS:
        assert (first / name).read_bytes() == (second / name).read_bytes(), name


def stage_of(folder):
    checkpoint = folder / "checkpoint.safetensors"
    return tuple(load_file(checkpoint)["training.counters"][:2]) if checkpoint.exists() else (0, 0)


def test_it_learns_to_hold_the_route_in_a_current(halocline):
    short = settings(
        train__clone_samples=16000,
        train__clone_rounds=2,
        train__current_frames=130000,
        train__short_window=0,
        train__long_window=0,
        train__survey_share=0,
    )
    results = halocline.json("train", "track", "--episodes=4", *short)
    assert results["goal_rate"] == 1
    assert results["mean_error"] < 0.15
    assert results["residual_cut"] > 0.69
    assert results["mean_speed"] > 0.7


def test_the_thread_count_changes_nothing(halocline, trained):
    halocline("train", *TINY, "--threads=3", "--out=run", OMP_WAIT_POLICY="passive")
    assert_same_outputs(halocline.folder / "run", trained)


@pytest.mark.parametrize(
    ("stop", "after"), [(signal.SIGINT, (2, 1)), (signal.SIGKILL, (3, 1)), (signal.SIGKILL, (1, 0))]
)
def test_a_stopped_run_resumes_to_the_same_result(halocline, trained, stop, after):
    folder = halocline.folder / "run"
    process = subprocess.Popen([halocline.path, "train", *TINY, "--threads=1", "--out", folder], stderr=subprocess.PIPE)
    while process.poll() is None and stage_of(folder) < after:
        time.sleep(0.005)
    process.send_signal(stop)
    process.communicate()
    assert not (folder / "metrics.json").exists()
    assert "seed was 0 and is now 1" in halocline.refusal("train", *TINY, "--seed=1", "--out=run", "--resume")
    assert "--resume" in halocline.refusal("train", *TINY, "--out=run")
    halocline("train", *TINY, "--threads=1", "--out=run", "--resume")
    assert_same_outputs(folder, trained)


def test_a_run_that_goes_non_finite_keeps_its_checkpoint(halocline):
    done = halocline("train", *TINY, *settings(train__learning_rate=1e25), "--out=run", status=1)
    assert "Stage II went non-finite" in done.stderr
    assert not (halocline.folder / "run/controller.safetensors").exists()
    halocline("simulate", "track-calm", "--episodes=1", "--controller=run/checkpoint.safetensors")


def test_the_saved_controller_flies_as_training_reported(halocline, trained):
    flown = halocline.json("simulate", trained / "scenario.yaml", "--controller", trained / "controller.safetensors")
    reported = json.loads((trained / "metrics.json").read_text())
    assert flown["mean_error"] == reported["mean_error"]
    assert flown["notes"] == reported["notes"]
    with (trained / "progress.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["stage"] for row in rows] == ["1"] * 4 + ["2"] * 6 + ["3"] * 6
    assert float(rows[-1]["time/total_timesteps"]) == reported["frames"] == 1120 + 12 * 3 * 256


@pytest.mark.parametrize(
    ("change", "flag"),
    [
        ("--vehicle=bluerov2-heavy", "trained for bluerov2-heavy-marinegym"),
        ("--set=current.speed=0.5", "current.speed"),
        ("--set=step=0.01", "step"),
        ("--set=current.speed=0.3", None),
    ],
)
def test_conditions_outside_its_training_are_flagged(halocline, trained, change, flag):
    results = halocline.json("simulate", "track", "--episodes=1", "--controller", trained / OUTPUTS[0], change)
    flags = [note for note in results["notes"] if note.startswith("Outside its training")]
    assert any(flag in note for note in flags) if flag else not flags


def test_a_controller_for_other_thrusters_is_refused(halocline, trained, root):
    six = root / "tests/cases/six-thruster.yaml"
    assert "8 thrusters" in halocline.refusal(
        "simulate", "track", "--controller", trained / OUTPUTS[0], "--vehicle", six
    )


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda tensors, metadata: tensors.pop("base.0.weight"), "base.0.weight"),
        (lambda tensors, metadata: tensors["residual.log_std"].fill(float("nan")), "residual.log_std"),
        (lambda tensors, metadata: tensors.update(residual_scale=tensors["residual_scale"][:3]), "residual_scale"),
        (lambda tensors, metadata: tensors["period"].fill(0), "period"),
        (lambda tensors, metadata: metadata.update(format_version="99"), "format_version"),
        (lambda tensors, metadata: metadata.update(scenario="step: [1"), "scenario"),
        (lambda tensors, metadata: metadata.pop("format"), "format"),
    ],
)
def test_a_damaged_controller_file_is_refused(halocline, trained, damage, named):
    with safe_open(trained / OUTPUTS[0], "numpy") as file:
        metadata = file.metadata()
    tensors = {name: values.copy() for name, values in load_file(trained / OUTPUTS[0]).items()}
    damage(tensors, metadata)
    save_file(tensors, halocline.folder / "bad.safetensors", metadata)
    message = halocline.refusal("simulate", "track", "--controller=bad.safetensors")
    assert "bad.safetensors" in message
    assert named in message


def test_a_cut_off_controller_file_is_refused(halocline, trained):
    whole = (trained / OUTPUTS[0]).read_bytes()
    for size in (0, 5, 100, 8 + struct.unpack_from("<Q", whole)[0], len(whole) - 1):
        (halocline.folder / "cut.safetensors").write_bytes(whole[:size])
        assert "cut.safetensors" in halocline.refusal("simulate", "track", "--controller=cut.safetensors")


def test_the_paper_recipe_trains(halocline):
    small = settings(
        train__recipe="paper",
        limits__time=2,
        train__clone_samples=1000,
        train__clone_epochs=1,
        train__environments=2,
        train__rollout=64,
        train__current_frames=128,
        train__obstacle_frames=128,
    )
    halocline("train", "track-obstacles", "--episodes=1", *small, "--out=run")
    tensors = load_file(halocline.folder / "run/controller.safetensors")
    assert tensors["residual_scale"] == pytest.approx([0.1] * 4 + [0.05] * 4)
    assert tensors["period"] == 0.016
    assert tensors["detour_clearance"] == 0
