"""`identify` for thruster-driven vehicles, on simulated logs of a BlueROV2 Heavy."""

import runpy
from pathlib import Path

import numpy as np
import pytest

SETUP = runpy.run_path(str(Path(__file__).resolve().parents[2] / "bench/identify_coverage.py"))
MANOEUVRE, TRUTH = SETUP["MANOEUVRE"], SETUP["TRUTH"]
QUICK = ["--set", "starts=1", "--set", "folds=0"]
TRANSLATION = [f"{key}.{axis}" for key in ("added_mass", "quadratic_drag") for axis in ("surge", "sway", "heave")]


def read(text):
    header, *lines = text.splitlines()
    return header.split(","), np.loadtxt(lines, delimiter=",")


def save(path, names, values):
    np.savetxt(path, values, "%.8g", ",", header=",".join(names), comments="")


def test_a_noisy_log_in_a_current_gives_the_vehicle_back(halocline, tmp_path):
    SETUP["write_inputs"](halocline.path, tmp_path, seed=0)
    found = halocline.json("identify", MANOEUVRE, "motion.csv", "--vehicle", "wrong.yaml", *QUICK, "--out", "fit")
    for key in [
        *TRANSLATION,
        "linear_drag.surge",
        "linear_drag.heave",
        "net_buoyancy",
        "thrust_gain",
        "thruster_lag",
        "current.north",
    ]:
        assert found["parameters"][key] == pytest.approx(TRUTH[key], rel=0.05), key
    # One log's errors are correlated, so it cannot test coverage; bench/identify_coverage.py does. Errors over
    # the intervals' half-widths should still be about 0.5.
    errors = [
        (found["parameters"][key] - TRUTH[key]) / (high - found["parameters"][key])
        for key, (_, high) in found["intervals"].items()
    ]
    assert 0.25 < np.sqrt(np.mean(np.square(errors))) < 1
    assert found["undetermined"] == []
    true, fitted = (
        read(halocline("replay", vehicle, MANOEUVRE).stdout)[1] for vehicle in ("bluerov2-heavy", "fit/vehicle.yaml")
    )
    assert fitted[:600, 7] == pytest.approx(true[:600, 7], abs=0.01)


def test_a_pose_is_enough_and_rows_may_be_missing(halocline, tmp_path):
    SETUP["write_inputs"](halocline.path, tmp_path, seed=0)
    names, motion = read(halocline("replay", "bluerov2-heavy", MANOEUVRE).stdout)
    kept = np.random.default_rng(0).random(len(motion)) < 0.8
    save(tmp_path / "pose.csv", names[:7], motion[kept & (motion[:, 0] < 110), :7])
    found = halocline.json("identify", MANOEUVRE, "pose.csv", "--vehicle", "wrong.yaml", *QUICK)
    for key in TRANSLATION:
        assert found["parameters"][key] == pytest.approx(TRUTH[key], rel=0.05), key


def test_a_trajectory_of_ours_is_read_as_it_is(halocline):
    halocline(
        "simulate",
        "track-calm",
        "--controller",
        "pid",
        "--episodes",
        1,
        "--vehicle",
        "bluerov2-heavy",
        "--set",
        "route.length=8",
        "--out",
        "run",
    )
    found = halocline.json("identify", "run/trajectory.csv", "--vehicle", "bluerov2-heavy", *QUICK)
    assert found["parameters"]["thruster_lag"] == pytest.approx(0.076, abs=0.001)


def test_what_is_not_excited_is_not_determined(halocline, tmp_path):
    times = np.arange(600) / 20
    turning = 0.3 * np.sin(times) * np.sin(3.1 * times)
    save(
        tmp_path / "commands.csv",
        ["t", *(f"u{i + 1}" for i in range(8))],
        np.column_stack([times, np.outer(turning, [1, -1, -1, 1, 0, 0, 0, 0])]),
    )
    names, motion = read(halocline("replay", "bluerov2-heavy", "commands.csv").stdout)
    motion[:, 1:] += np.random.default_rng(0).normal(0, 0.005, motion[:, 1:].shape)
    save(tmp_path / "motion.csv", names, motion)
    found = halocline.json(
        "identify", "commands.csv", "motion.csv", "--vehicle", "bluerov2-heavy", "--set", "scale=thrust", *QUICK
    )
    assert {"quadratic_drag.surge", "added_mass.sway", "quadratic_drag.roll"} <= set(found["undetermined"])
    assert not {"quadratic_drag.yaw", "added_mass.yaw", "thruster_lag"} & set(found["undetermined"])


@pytest.mark.parametrize(
    ("commands", "reason"),
    [
        (lambda t: 0 * t + 0.4, "no thruster's force changes"),
        (lambda t: 0.05 * np.sin(t), "no thruster's force changes"),
        (lambda t: 0.5 * np.sin(t), "does not follow the commands"),
        (lambda t: 1500 + 100 * np.sin(t), "cannot be a u1"),
    ],
)
def test_a_log_without_excitation_is_refused(halocline, tmp_path, commands, reason):
    times = np.arange(200) / 20
    noise = np.random.default_rng(0).normal(0, 0.01, (200, 9))
    names = ["t", "roll", "pitch", "yaw", *"uvwpqr", *(f"u{i + 1}" for i in range(8))]
    save(tmp_path / "log.csv", names, np.column_stack([times, noise, *[commands(times)] * 8]))
    assert reason in halocline.refusal("identify", "log.csv", "--vehicle", "bluerov2-heavy", *QUICK)


def test_a_model_that_diverges_is_said_to(halocline, tmp_path):
    """At the validation log's turn rate, this drag is too stiff for the model's step."""
    names, motion = read(halocline("replay", "bluerov2-heavy", MANOEUVRE).stdout)
    commands = np.loadtxt(MANOEUVRE, delimiter=",", skiprows=3)
    names, log = names + [f"u{i}" for i in range(1, 9)], np.hstack([motion, commands[:, 1:]])[:1200]
    save(tmp_path / "calm.csv", names, log)
    log[:, names.index("r")] = 19
    save(tmp_path / "wild.csv", names, log)
    (tmp_path / "stiff.yaml").write_text("base: bluerov2-heavy\nquadratic_drag: [141, 217, 190, 1.19, 0.47, 30]\n")
    held = ["--vehicle", "stiff.yaml", "--set", "hold=quadratic_drag.yaw"]
    said = halocline("identify", "calm.csv", "--validate", "wild.csv", *held, *QUICK).stdout
    assert "of the validation log, the model diverges." in said
    assert "nan" not in said.split()
