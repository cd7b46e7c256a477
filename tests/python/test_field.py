"""Hovering, surveying, the supervisor and what the report shows of them, with one briefly trained controller."""

import csv
import re

import numpy as np
import pytest
from conftest import Program


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("survey")
    Program(folder)("train", "field-survey", "--episodes", 1, "--set", "adjoint.updates=400", "--out", "run")
    return ["--controller", folder / "run/controller.safetensors"]


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_a_survey_drifts_unseen_and_keeps_off_the_wall_in_dropouts(halocline, trained):
    often = ["--set", "sensors.velocity.dropout_rate=0.05", "--set", "sensors.heading_bias_deg=3"]
    metrics = halocline.json("simulate", "field-survey", *trained, "--episodes", 8, *often)
    assert (metrics["goal_rate"], metrics["fallback_share"]) == (1, 0)
    assert metrics["believed_error"] < 0.05
    assert metrics["mean_error"] > 0.8 * 3 * np.radians(3)  # the bias, at the mean distance from the start


def test_a_route_of_one_point_is_a_hover(halocline, tmp_path, trained):
    metrics = halocline.json("simulate", "field-hover", *trained, "--episodes", 2, "--out", "stock")
    assert (metrics["goal_rate"], metrics["progress"]) == (1, 0)
    assert metrics["mean_error"] < 0.05
    assert float(rows(tmp_path / "stock/episodes.csv")[0]["duration"]) == pytest.approx(60, abs=0.05)
    (tmp_path / "spot.csv").write_text("north,east,down,heading_deg,dwell\n3,4,5,90,10\n")
    halocline("simulate", "track", "--route", "spot.csv", "--controller", "pid", "--episodes", 1, "--out", "own")
    last = rows(tmp_path / "own/trajectory.csv")[-1]
    assert [float(last[key]) for key in ("t", "north", "east", "down", "yaw")] == pytest.approx(
        [10, 3, 4, 5, np.pi / 2], abs=0.1
    )


def test_the_results_say_when_and_why_the_supervisor_took_over(halocline, tmp_path, trained):
    silent = ["--set", "sensors.depth.dropout_rate=100", "--set", "sensors.depth.dropout_time=1000"]
    command = ["simulate", "field-hover", *trained, "--episodes", 2, *silent]
    told = "In 2 episodes a sensor was over 5 s late, so the thrusters stopped, first at 5.1 s in episode 1."
    assert told in halocline(*command, "--out", "run").stdout
    assert told in (tmp_path / "run/report.html").read_text()
    for episode in rows(tmp_path / "run/episodes.csv"):
        assert float(episode["fallback_share"]) == pytest.approx(1 - 5.1 / float(episode["duration"]), abs=0.01)
    assert {float(rows(tmp_path / "run/trajectory.csv")[-1][f"u{t}"]) for t in range(1, 9)} == {0}
    assert halocline.json(*command, "--set", "supervisor.enabled=false")["fallback_share"] == 0
    assert "learnt" in halocline.refusal("simulate", "track", "--controller", "pid", "--set", "supervisor.error=2")


def test_the_report_flies_the_worst_episode_again_and_sweeps_the_current(halocline, tmp_path):
    halocline("simulate", "track", "--controller", "pid", "--episodes", 20, "--out", "run")
    worst = max(
        rows(tmp_path / "run/episodes.csv"), key=lambda row: (row["ending"] != "goal", float(row["mean_error"]))
    )
    page = (tmp_path / "run/report.html").read_text()
    section = page[page.index("The worst episode") :]
    assert f"it was episode {worst['episode']}, which" in section
    assert f"The current is {float(worst['current_north']):.2f} m/s north" in section
    assert f'name="worst" title="{float(worst["duration"]) / 2:.1f} s"' in section
    assert "pid flew 10 more episodes" in page

    # The arrow of the view from above turns as the first episode's vehicle did.
    turns = np.array(re.search(r'class="turn" style="[^(]*\(([^)]*)', page)[1].split(","), float)
    track = np.genfromtxt(tmp_path / "run/trajectory.csv", delimiter=",", names=True)
    times = np.linspace(0, track["t"][-1], len(turns))
    assert turns == pytest.approx(np.interp(times, track["t"], np.degrees(np.unwrap(track["yaw"]))), abs=1.5)
