"""Runs that are spread over threads, and over ranks on this machine."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

STUDY = """\
set: {episodes: 2, route.length: 4}
train:
  - {name: tuned, scenario: track, method: tune, controller: pid, set: {tune: {generations: 1, episodes: 1}}, seeds: 2}
tables:
  - title: Error
    scenario: track
    metric: mean_error
    set: {episodes: 48}
    rows: [{sweep: current.speed, values: [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35]}]
    columns: [{controller: pid}, {controller: tuned}]
claims:
  - {claim: It helps., scenario: track, metric: rmse, controller: tuned, below: pid}
"""
MANY = ["simulate", "track", "--controller", "pid", "--episodes", "10000", "--set", "route.length=1"]
# Open MPI stays on this machine, and does not wait a second before each signal to a rank.
LOCAL = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


class Ranks:
    """`halocline` on two ranks of one thread each."""

    def __init__(self, program):
        self.program = program

    def start(self, *arguments, second=()):
        """`second` gives mpirun further options for rank 1."""
        rank = [self.program.path, *map(str, arguments), "--threads", "1"]
        command = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", "1", *rank, ":", "-n", "1", *second, *rank]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.program.folder, env=os.environ | LOCAL, text=True, **pipes)

    def __call__(self, *arguments, status=0, second=()):
        process = self.start(*arguments, second=second)
        out, errors = finish(process)
        assert process.returncode == status, errors
        return out, errors

    def stop(self, *arguments, once, by):
        """Signals rank 1 once some files are there, and returns what was printed."""
        process = self.start(*arguments)
        while process.poll() is None and len(list(self.program.folder.glob(once))) < 3:
            time.sleep(0.002)
        for child in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
            if b"OMPI_COMM_WORLD_RANK=1\0" in Path(f"/proc/{child}/environ").read_bytes():
                os.kill(int(child), by)
        printed = finish(process)
        assert process.returncode != 0
        return printed


def finish(process):
    try:
        return process.communicate(timeout=120)
    finally:
        process.terminate()


@pytest.fixture
def ranks(halocline, build):
    if not (shutil.which("mpirun") and (build / "halocline-mpi.so").exists()):
        pytest.skip("needs Open MPI")
    return Ranks(halocline)


def untimed(results):
    if isinstance(results, dict):
        return {key: untimed(value) for key, value in results.items() if key not in ("seconds", "threads")}
    return [untimed(value) for value in results] if isinstance(results, list) else results


def written(folder, pattern):
    return {path: path.stat().st_mtime_ns for path in folder.glob(pattern)}


def test_a_study_is_the_same_on_threads_and_ranks_and_a_killed_rank_loses_nothing_finished(halocline, ranks, tmp_path):
    (tmp_path / "s.yaml").write_text(STUDY)
    one = untimed(halocline.json("study", "s.yaml", "--out", "one", "--threads", 1))
    assert untimed(halocline.json("study", "s.yaml", "--out", "three", "--threads", 3)) == one
    assert untimed(json.loads(ranks("study", "s.yaml", "--out", "two", "--json")[0])) == one

    ranks.stop("study", "s.yaml", once="runs/*/checkpoints/*.scores", by=signal.SIGKILL)
    before = written(tmp_path, "runs/*/checkpoints/*.scores")
    assert 3 <= len(before) < len(one["runs"])
    before |= written(tmp_path, "runs/*/trained/*/metrics.json")
    assert untimed(json.loads(ranks("study", "s.yaml", "--resume", "--json")[0])) == one
    assert before.items() <= written(tmp_path, "runs/**/*").items()
    assert len(list(tmp_path.glob("runs/*"))) == 1


def test_a_comparison_on_two_ranks_writes_what_one_process_does(halocline, ranks, tmp_path):
    run = ["compare", "field-obstacles", "pid", "lqi", "--episodes", 40, "--set", "route.length=12"]
    one = halocline(*run, "--out", "one")
    assert ranks(*run, "--out", "two") == (one.stdout, one.stderr.replace("one/", "two/"))
    assert sorted(path.name for path in tmp_path.glob("two/*")) == sorted(path.name for path in tmp_path.glob("one/*"))
    for path in tmp_path.glob("one/*.csv"):
        assert (tmp_path / "two" / path.name).read_bytes() == path.read_bytes()


def test_a_large_evaluation_stops_on_all_ranks_and_resumes_on_one(halocline, ranks, tmp_path):
    out, errors = ranks.stop(*MANY, "--out", "m", once="m/*/*.scores", by=signal.SIGINT)
    assert out == ""
    assert errors.count("simulate --resume") == 1
    assert "--resume" in halocline.refusal(*MANY, "--out", "m")
    [first] = tmp_path.glob("m/*/*-1-128.scores")
    kept = first.read_bytes()
    first.write_bytes(kept[:-8] + bytes(8))  # a mark, to show that it is not flown again
    halocline(*MANY, "--out", "m", "--resume")
    halocline(*MANY, "--out", "few", "--episodes", 1000)
    many, few = ((tmp_path / name / "episodes.csv").read_text().splitlines() for name in ("m", "few"))
    assert len(many) == 10001
    assert [row for row, line in enumerate(few) if line != many[row]] == [128]
    assert not (tmp_path / "m/checkpoint-parts").exists()


def test_an_error_on_either_rank_ends_both_and_is_told_once(ranks, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "mine.yaml").write_text("base: track\n")
    apart = ["--wdir", "elsewhere"]
    for scenario, second, words in [
        ("trak", [], "halocline: trak is neither"),
        ("mine.yaml", apart, "halocline: rank 1: mine.yaml is neither"),
        ("track", apart, "halocline: rank 1: o is not on this machine"),
    ]:
        out, errors = ranks("simulate", scenario, "--controller", "pid", "--out", "o", status=2, second=second)
        assert (out, errors.count("halocline: "), words in errors) == ("", 1, True)


SHORT = ["track", "--episodes", 1, "--set", "route.length=4"]


def test_adjoint_on_two_ranks_trains_the_same_bytes(halocline, ranks, tmp_path):
    run = ["train", *SHORT, "--method", "adjoint", "--set", "adjoint={updates: 20, environments: 48}"]
    halocline(*run, "--out", "one", "--threads", 1)
    ranks(*run, "--out", "two")
    for name in ("controller.safetensors", "progress.csv"):
        assert (tmp_path / "two" / name).read_bytes() == (tmp_path / "one" / name).read_bytes()
    assert "tune does not span ranks" in ranks("train", *SHORT, "--method", "tune", "--controller", "pid", status=2)[1]


def test_ppo_on_two_ranks_spends_the_same_frames_and_steps_and_learns_from_both(halocline, ranks, tmp_path):
    keys = "train={clone_rounds: 0, current_frames: 256, environments: 16, rollout: 16, minibatch: 256, epochs: 1}"
    run = ["train", *SHORT, "--method", "odarrl", "--set", keys]
    halocline(*run, "--out", "one", "--threads", 1)
    assert json.loads(ranks(*run, "--out", "two", "--json")[0])["frames"] == 256
    one, two = (load_file(tmp_path / name / "checkpoint.safetensors") for name in ("one", "two"))
    assert list(two["training.counters"]) == list(one["training.counters"])
    # After one step, Adam's mean is a tenth of the gradient: another sample of the same one, neither summed nor halved.
    first, second = one["training.adam.mean"], two["training.adam.mean"]
    assert not np.array_equal(first, second)
    assert np.linalg.norm(second) == pytest.approx(np.linalg.norm(first), rel=0.15)


def test_without_mpi_a_rank_refuses_to_run_as_a_copy(halocline, tmp_path):
    halocline.path = shutil.copy(halocline.path, tmp_path)
    assert "one of 2 ranks, but this build has no MPI" in halocline.refusal(*MANY, OMPI_COMM_WORLD_SIZE="2")
    assert "track" in halocline("list", OMPI_COMM_WORLD_SIZE="2", HALOCLINE_MPI="0").stdout
    assert "libmpi" not in subprocess.run(["ldd", halocline.path], check=True, capture_output=True, text=True).stdout
