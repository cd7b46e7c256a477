"""Stopping `train` and finding the run again. That resuming gives the same results is in test_training.py."""

import json
import signal
import subprocess
import time

import pytest

SMALL = {"clone_samples": 4000, "clone_rounds": 1, "clone_epochs": 2, "current_frames": 10_000}
TRAIN = ["train", "track", "--episodes", "2", "--set", "description=Ann's dive", "--device", "cpu"]
TRAIN += [f"--set=train.{key}={value}" for key, value in SMALL.items()]


@pytest.fixture
def stopped(halocline, tmp_path):
    """The folder and the last words of a run that was stopped after its first checkpoint."""
    with subprocess.Popen([halocline.path, *TRAIN], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(tmp_path.glob("runs/*/checkpoint.safetensors")):
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
        words = process.communicate(timeout=60)[1]
    assert process.returncode == 1, words
    [folder] = (tmp_path / "runs").iterdir()
    assert not (folder / "metrics.json").exists()
    return folder, words


def test_the_printed_command_finishes_the_run(stopped, tmp_path):
    folder, words = stopped
    subprocess.run(["sh", "-c", words.splitlines()[-1]], cwd=tmp_path, check=True)
    metrics = json.loads((folder / "metrics.json").read_text())
    assert (metrics["method"], metrics["frames"] >= 10_000) == ("odarrl", True)
    assert [other["controller"] for other in metrics["others"][:2]] == ["pid", "mpc"]
    assert metrics["residual_cut"] == pytest.approx(1 - metrics["mean_error"] / metrics["others"][-1]["mean_error"])
    report = (folder / "report.html").read_text()
    assert "Earlier stages of training" in report
    assert "Stage II: currents" in report
    assert "Stage III" not in report.split("<details>")[0]


def test_resume_finds_the_unfinished_run_of_that_scenario(stopped, halocline):
    folder, _ = stopped
    assert "no unfinished run" in halocline.refusal("train", "track-calm", "--resume")
    assert f"Resuming runs/{folder.name}\n" in halocline(*TRAIN, "--resume").stderr
    assert (folder / "metrics.json").exists()
    assert "no unfinished run" in halocline.refusal(*TRAIN, "--resume")
