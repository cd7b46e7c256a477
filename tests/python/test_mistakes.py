"""A plausible mistake is refused or noted, and never passes in silence."""

import signal
import subprocess
import time

import pytest

PID = ["--controller", "pid", "--episodes", 1]
CORK = "base: bluerov2-heavy\nvolume: 0.04\n"


def notes(halocline, *arguments):
    return " ".join(halocline.json("simulate", *arguments, *PID)["notes"])


@pytest.mark.parametrize(
    ("command", "setting"),
    [
        ("train track --method odarrl", "reward.collision=3"),
        ("train track --method odarrl", "train.obstacle_frames=4096"),
        ("train track --method odarrl", "lqr.lead=1"),
        ("train track --method odarrl", "ddpg.frames=5000"),
        ("train track --method ddpg-ladrc", "train.clip=0.1"),
        ("train thruster-fault", "mpc.horizon=1"),
        ("train thruster-fault --controller lqr", "lqr.yaw_adaptation=1"),
        ("train adrc-helix", "neso_dsmc.position_gain=1"),
        ("simulate adrc-helix --controller ladrc", "ddpg_ladrc.period=2"),
        ("simulate thruster-fault --controller lqr", "lqr.sway_integral=3"),
        ("simulate thruster-fault --controller lqi", "line.training_efficiencies=[0.5]"),
        ("study glider", "tune.generations=3"),
        ("study thruster-fault", "mpc.horizon=1"),
        ("compare thruster-fault lqr lqi", "lqr.significance=3"),
    ],
)
def test_a_setting_that_the_run_would_not_read_is_refused(halocline, command, setting):
    assert setting.split("=")[0] in halocline.refusal(*command.split(), "--set", setting)


def test_a_key_of_one_lqr_is_taken_when_that_one_flies(halocline):
    usual = halocline.json("compare", "thruster-fault", "lqi", "lqr")
    changed = halocline.json("compare", "thruster-fault", "lqi", "lqr", "--set", "lqr.sway_integral=3")
    assert changed["sway_sum"] > usual["sway_sum"]


@pytest.mark.parametrize(
    ("scenario", "key", "early", "late"),
    [("track", "time", 30, 60), ("track", "distance", 30, 40), ("adrc-helix", "time", 60, 130)],
)
def test_a_fault_that_may_never_come_is_noted(halocline, scenario, key, early, late):
    faulty = [scenario, "--set", "fault.thruster=1", "--set"]
    assert "no fault" not in notes(halocline, *faulty, f"fault.{key}={early}")
    assert f"fault.{key} reaches {late}" in notes(halocline, *faulty, f"fault.{key}=[0, {late}]")


@pytest.mark.parametrize(
    ("obstacle", "blocked"),
    [
        ("spheres=[{center: [100, 0, 6], radius: 1}]", True),
        ("spheres=[{center: [0, 0, 0], radius: 1}]", False),
        ("planes=[{point: [0, 0, 12], normal: [0, 0, 1]}]", True),
        ("planes=[{point: [0, 0, 6], normal: [0, 0, -0.1]}]", False),
    ],
)
def test_a_start_inside_an_obstacle_is_noted(halocline, obstacle, blocked):
    route = "route.points=[[100, 0, 5], [103, 0, 5]]"
    result = halocline.json("simulate", "track-calm", *PID, "--set", route, "--set", f"obstacles.{obstacle}")
    assert result["collision_rate"] == blocked
    assert any("collides at once" in note for note in result["notes"]) == blocked


@pytest.mark.parametrize("scenario", ["track", "thruster-fault", "adrc-helix"])
def test_a_vehicle_that_cannot_hold_its_depth_is_noted_in_every_task(halocline, tmp_path, scenario):
    (tmp_path / "cork.yaml").write_text(CORK)
    assert "cannot hold its depth" in notes(halocline, scenario, "--vehicle", "cork.yaml")


def test_check_does_not_say_that_such_a_vehicle_holds_its_place(halocline, tmp_path):
    (tmp_path / "cork.yaml").write_text(CORK)
    words = halocline("check", "cork.yaml").stdout
    assert "cannot hold its depth" in words
    assert "Holds its place" not in words
    assert "track is a scenario" in halocline.refusal("check", "track")


def test_a_route_with_depth_upwards_is_noted(halocline, tmp_path):
    (tmp_path / "up.csv").write_text("north,east,depth\n0,0,0\n3,0,-2\n")
    (tmp_path / "down.csv").write_text("north,east,depth\n0,0,0\n3,0,2\n")
    assert "positive under water" in notes(halocline, "track-calm", "--route", "up.csv")
    assert not notes(halocline, "track-calm", "--route", "down.csv")


def test_a_runs_folder_stands_for_its_controller(halocline):
    tuned = halocline.json("train", "track", *PID, "--set", "tune.generations=1", "--out", "tuned")
    flown = halocline.json("simulate", "track", "--controller", "tuned", "--episodes", 1)
    assert flown["mean_error"] == tuned["mean_error"]


def test_resuming_is_offered_only_with_a_checkpoint(halocline, tmp_path):
    command = [halocline.path, "train", "adrc-noisy", "--out", "run"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (tmp_path / "run").exists():
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
        words = process.communicate(timeout=60)[1]
    assert process.returncode == 1, words
    assert ("--resume" in words) == (tmp_path / "run/checkpoint.safetensors").exists()


def test_identify_refuses_the_commands_of_more_thrusters_than_the_vehicle_has(halocline, root):
    log, vehicle = root / "examples/manoeuvre.csv", root / "tests/cases/six-thruster.yaml"
    assert "the column u7 commands a thruster" in halocline.refusal("identify", log, "--vehicle", vehicle)


@pytest.mark.parametrize(
    "comment", ["# Steps in surge, sway, heave, roll, pitch, yaw, p, q, r", "# roll pitch yaw u v w p q r"]
)
def test_a_comment_that_names_many_channels_is_not_taken_for_the_header(halocline, root, tmp_path, comment):
    (tmp_path / "log.csv").write_text(f"{comment}\nt,u1,u2,u3,u4,u5,u6,u7\n0,0,0,0,0,0,0,0\n")
    assert "log.csv:2: the column u7" in halocline.refusal(
        "identify", "log.csv", "--vehicle", root / "tests/cases/six-thruster.yaml"
    )
