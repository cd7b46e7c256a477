"""`train --method tune`, on short routes."""

import csv
import json
import signal
import subprocess
import time

import numpy as np
import pytest
from conftest import Program
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

SHORT = ["track", "--episodes=4", "--set=route.length=6"]
SLUGGISH = ["--set=pid.velocity_bandwidth=2", "--set=pid.lookahead=1"]
TUNE = ["train", *SHORT, *SLUGGISH, "--method=tune", "--set=tune.generations=12"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    program = Program(tmp_path_factory.mktemp("tuned"))
    (program.folder / "printed.txt").write_text(program(*TUNE, "--threads=1", "--out=run").stdout)
    return program.folder / "run"


def metrics_of(run):
    return json.loads((run / "metrics.json").read_text())


def test_a_sluggish_pid_gets_far_better_on_unseen_episodes_and_no_slower(run):
    tuned = metrics_of(run)
    (untuned,) = tuned["others"]
    assert (tuned["controller"], untuned["controller"]) == ("pid-tuned", "pid")
    assert tuned["mean_error"] < 0.3 * untuned["mean_error"]
    assert tuned["mean_speed"] > 0.99 * untuned["mean_speed"]
    with open(run / "progress.csv") as file:
        costs = [float(row["tune/best_cost"]) for row in csv.DictReader(file)]
    assert len(costs) == 12
    assert [1, *costs] == sorted([1, *costs], reverse=True)
    assert "best so far" in (run / "report.html").read_text()


def test_the_file_and_the_printed_keys_both_repeat_the_result(run, halocline):
    tuned = metrics_of(run)
    assert (run.parent / "printed.txt").read_text().endswith(tuned["tuned"])
    (halocline.folder / "mine.yaml").write_text("base: track\n" + tuned["tuned"])
    copied = halocline.json("simulate", "mine.yaml", *SHORT[1:], "--controller=pid")
    loaded = halocline.json("simulate", *SHORT, "--controller", run / "controller.safetensors")
    assert copied["mean_error"] == loaded["mean_error"] == tuned["mean_error"]
    assert loaded["notes"] == []


def test_a_stopped_run_resumes_on_other_threads_to_the_same_files(run, halocline):
    folder = halocline.folder / "again"
    with subprocess.Popen([halocline.path, *TUNE, "--threads=1", "--out", folder], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not ((folder / "progress.csv").exists() and "\n1" in rows_of(folder)):
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
        assert b"--resume" in process.communicate()[1]
    assert "tune.reach was 100" in halocline.refusal(*TUNE, "--resume", "--out", folder, "--set=tune.reach=5")
    halocline(*TUNE, "--resume", "--threads=3", "--out", folder)
    for name in ["controller.safetensors", "progress.csv", "episodes.csv"]:
        assert (folder / name).read_bytes() == (run / name).read_bytes()


def rows_of(folder):
    """Without the first column, so that each row starts with its generation."""
    return "\n".join(line.partition(",")[2] for line in (folder / "progress.csv").read_text().splitlines())


def test_only_gains_that_act_are_searched_and_zeros_stay(halocline):
    tuned = halocline.json("train", "thruster-fault", "--controller=lqr", "--set=tune.generations=3", "--threads=1")
    keys = dict(line.strip().split(": ") for line in tuned["tuned"].splitlines()[1:])
    assert set(keys) == {"lead", "pose_weights", "velocity_weights"}
    assert json.loads(keys["pose_weights"])[3:5] == [0, 0]
    assert tuned["sway_sum"] < tuned["others"][0]["sway_sum"]


def test_chosen_keys_move_within_their_reach_and_a_fixed_scenario_is_flagged(halocline):
    (halocline.folder / "line.csv").write_text("north,east,down\n0,0,2\n3,0,2\n3,3,2\n")
    changes = ["current.speed=0", "mass_scale=1", "tune.keys=pid.lookahead", "tune.reach=2", "tune.generations=5"]
    tuned = halocline.json("train", "track", "--route=line.csv", *SLUGGISH, *(f"--set={c}" for c in changes))
    assert tuned["tuned"] == "pid:\n  lookahead: 0.5\n"
    assert "Nothing in the scenario is random" in tuned["notes"][-2]
    assert "tune.reach" in tuned["notes"][-1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--controller=pdi"], "tune one of pid, mpc"),
        (["--method=odarrl", "--controller=pid"], "only by --method tune"),
        (["--set=tune.keys=lookahed"], "the nearest is lookahead"),
        (["--set=tune.keys=steps_per_decision"], "not a real number"),
        (["--set=tune.keys=lookahead", "--set=pid.lookahead=0"], "a start other than 0"),
        (["--controller=mpc", "--set=tune.keys=clearance"], "there are no obstacles"),
        (["--controller=lqr", "--set=tune.keys=sway_integral"], "none of the keys searched changes"),
        (["--set=tune.metrics=goal_rate"], "such as mean_error"),
        (["--controller=pid", "--set=train.epochs=2"], "train.epochs is read only by the methods odarrl and ppo"),
        (["--controller=pid", "--set=mpc.horizon=1"], "only by the controller mpc"),
    ],
)
def test_a_search_that_makes_no_sense_is_refused(halocline, arguments, words):
    assert words in halocline.refusal("train", *SHORT, *arguments)
    assert not list(halocline.folder.glob("runs/*"))


def test_a_file_is_refused_for_another_task_or_with_a_gain_out_of_range(run, halocline):
    path = run / "controller.safetensors"
    assert "does not fit the task timed" in halocline.refusal("simulate", "adrc-helix", "--controller", path)
    with safe_open(path, "numpy") as file:
        metadata = file.metadata()
    save_file(load_file(path) | {"pid.lookahead": np.array([-1.0])}, halocline.folder / "bad.safetensors", metadata)
    assert "pid.lookahead is -1" in halocline.refusal("simulate", "track", "--controller=bad.safetensors")
