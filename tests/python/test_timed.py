"""Timed references, through the command line."""

import csv
import re

import numpy as np
import pytest


def columns(path):
    with path.open() as file:
        rows = list(csv.DictReader(file))
    return {key: np.array([float(row[key] or "nan") for row in rows]) for key in rows[0] if key != "ending"}


def test_the_manuals_examples_fly(halocline, tmp_path, root):
    examples = re.findall(r"```yaml\n(.*?)```", (root / "docs/scenarios.md").read_text(), re.DOTALL)
    plant, loads, timed = (next(text for text in examples if key in text) for key in ["fault:", "gust", "task: timed"])
    (tmp_path / "plant.yaml").write_text(plant + loads)
    (tmp_path / "timed.yaml").write_text(timed)
    assert halocline.json("simulate", "plant.yaml", "--controller", "pid", "--episodes", 4)["progress"] > 1
    assert max(halocline.json("simulate", "timed.yaml", "--controller", "ladrc")["rmse"]) < 0.1


def test_the_files_of_a_run_agree_and_repeat_it(halocline, tmp_path):
    metrics = halocline.json("simulate", "adrc-helix", "--controller", "ladrc", "--out", "run")
    trace, episodes = columns(tmp_path / "run/trajectory.csv"), columns(tmp_path / "run/episodes.csv")
    scored = (trace["t"] > 60.005) & (trace["t"] < 70.005)
    error = (trace["east"] - 2 * np.cos(0.1 * np.pi * trace["t"]))[scored]
    assert metrics["rmse"][1] == pytest.approx(np.sqrt(np.mean(error**2)), rel=1e-6)
    assert metrics["mae"][1] == pytest.approx(np.mean(abs(error)), rel=1e-6)
    assert episodes["rmse_y"] == pytest.approx([metrics["rmse"][1]])
    assert halocline.json("simulate", "run/scenario.yaml", "--controller", "ladrc")["rmse"] == metrics["rmse"]


def test_a_jump_is_reported_with_its_time(halocline):
    done = halocline("simulate", "adrc-survey", "--controller", "ladrc", "--set", "reference.6.y=5.5")
    assert "The reference jumps at t = 100 s: y changes by 0.5 m" in done.stderr
