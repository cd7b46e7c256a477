"""ODARRL's baselines, its ablations, and trainings that start from another's result."""

import csv
import signal
import subprocess
import time

import numpy as np
import pytest
from conftest import Program
from safetensors.numpy import load_file
from test_training import assert_same_outputs, settings, stage_of

SHORT = ["--episodes=2", *settings(limits__time=4, train__clone_epochs=4, train__environments=4)]
METHODS = {
    "ppo": settings(train__rollout=128, train__epochs=1),
    "a2c": settings(a2c__rollout=32),
    "sac": settings(sac__warm_up=100, sac__units=32),
    "vnrs-sac": settings(sac__warm_up=100, sac__units=32, vnrs__demonstrations=200, vnrs__updates=5),
}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    program = Program(tmp_path_factory.mktemp("clone"))
    program("train", "track", *SHORT, *settings(train__clone_samples=6000, train__current_frames=0), "--out=run")
    return program.folder / "run/controller.safetensors"


def starting(start, **changes):
    return [*SHORT, *settings(train__from=start, **changes)]


def rows_of(folder):
    with (folder / "progress.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("method", METHODS)
def test_a_baseline_resumes_to_the_same_result_on_other_threads(halocline, clone, method):
    budget = {"train__clone_samples": 1000, "train__current_frames": 2048, "train__obstacle_frames": 4096}
    sensed = settings(sensors__velocity__noise=0.02)
    command = ["train", "track-obstacles", f"--method={method}", *starting(clone, **budget), *METHODS[method], *sensed]
    results = halocline.json(*command, "--threads=1", "--out=whole")
    rows = rows_of(halocline.folder / "whole")
    assert results["controller"] == method
    assert [float(row["time/total_timesteps"]) for row in rows if row["stage"] == "2"][-1] == 2048
    assert results["frames"] == 2048 + 4096
    assert all(0 < float(row["rollout/mean_error"]) < 3 for row in rows)

    folder = halocline.folder / "run"
    process = subprocess.Popen([halocline.path, *command, "--threads=1", "--out", folder], stderr=subprocess.PIPE)
    while process.poll() is None and stage_of(folder) < (2, int("sac" in method)):
        time.sleep(0.002)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert not (folder / "metrics.json").exists()
    halocline("simulate", "track", "--episodes=1", "--controller=run/checkpoint.safetensors")
    halocline(*command, "--threads=2", "--out=run", "--resume", OMP_WAIT_POLICY="passive")
    assert_same_outputs(folder, halocline.folder / "whole")


@pytest.mark.parametrize("method", ["ppo", "sac"])
def test_a_baseline_starts_by_flying_as_the_clone_does(halocline, clone, method):
    options = starting(clone, train__clone_samples=10000, train__clone_epochs=12, train__current_frames=128)
    halocline("train", "track", f"--method={method}", *options, *METHODS[method][:2], "--out=run")
    alone = ["simulate", "track", "--episodes=8", *settings(limits__time=4, supervisor__enabled="false")]
    copy, original = (halocline.json(*alone, "--controller", file) for file in ("run/start.safetensors", clone))
    assert copy["progress"] == pytest.approx(original["progress"], rel=0.1)
    assert copy["mean_error"] == pytest.approx(original["mean_error"], rel=0.3)


def test_a_kept_clone_gives_what_a_new_one_would_and_copies_are_kept(halocline, clone):
    residual = settings(train__current_frames=512, train__long_window=0, train__keep_every=200)
    halocline("train", "track", *SHORT, *settings(train__clone_samples=6000), *residual, "--out=whole")
    halocline("train", "track", *starting(clone), *residual, "--out=run")
    whole, run = (load_file(halocline.folder / name / "controller.safetensors") for name in ("whole", "run"))
    assert all(np.array_equal(whole[name], run[name]) for name in whole)
    kept = sorted(path.name for path in (halocline.folder / "run").glob("frames-*"))
    assert kept == ["frames-200.safetensors", "frames-400.safetensors"]

    unlearning = {"train__learning_rate": 1e-30, "train__final_learning_rate": 0, "train__current_frames": 128}
    onward = ["train", "track", *starting("run/controller.safetensors", **unlearning)]
    assert "long_window 0" in halocline.refusal(*onward, "--out=refused")
    halocline(*onward, *settings(train__long_window=0), "--out=onward")
    weights = "residual.actor.2.weight"
    assert np.array_equal(load_file(halocline.folder / "onward/controller.safetensors")[weights], run[weights])
    assert "starts from a clone" in halocline.refusal("train", "track", "--method=ppo", *starting("run/" + kept[0]))


def test_training_from_scratch_has_no_base(halocline):
    halocline("train", "track", *SHORT, *settings(train__clone_rounds=0, train__current_frames=128), "--out=run")
    tensors = load_file(halocline.folder / "run/controller.safetensors")
    assert not any(values.any() for name, values in tensors.items() if name.startswith("base."))
    assert [row["stage"] for row in rows_of(halocline.folder / "run")] == ["2"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--method=ppo", "--set=train.heads=8"], "train.heads is read only by --method odarrl"),
        (["--method=sac", "--set=train.clip=0.1"], "train.clip is read only by the methods odarrl and ppo"),
        (["--method=ppo", "--set=a2c.rollout=8"], "a2c.rollout is read only by training with --method a2c"),
        (["--method=sac", "--set=train.current_frames=5000"], "give more frames"),
        (["--set=train.from=absent.safetensors"], "absent.safetensors"),
        (settings(train__clone_rounds=0, train__current_frames=0), "no stage would learn anything"),
    ],
)
def test_mistakes_are_refused(halocline, options, named):
    assert named in halocline.refusal("train", "track", *options)
