"""ddpg-ladrc, through the command line."""

import csv

import numpy as np

BRIEF = ["--set", "ddpg.frames=1200", "--set", "ddpg.warm_up=400", "--episodes", 1]
PAPER_RMSE = [0.0011, 0.0002, 0.0012, 0.00029]
PAPER_MAE = [0.0006, 0.0001, 0.0005, 0.00011]


def test_it_halves_the_papers_errors_and_its_file_repeats_them(halocline, tmp_path):
    trained = halocline.json("train", "adrc-survey", "--set", "ddpg.frames=3000", "--out", "run")
    assert trained["method"] == "ddpg-ladrc"
    assert all(np.less(trained["rmse"], np.divide(PAPER_RMSE, 2)))
    assert all(np.less(trained["mae"], np.divide(PAPER_MAE, 2)))
    flown = halocline.json("simulate", "adrc-survey", "--controller", "run/controller.safetensors")
    assert flown["rmse"] == trained["rmse"]

    with (tmp_path / "run/trajectory.csv").open() as file:
        rows = list(csv.DictReader(file))[100:]
    assert all(5 <= float(row["bandwidth_y"]) <= 100.001 for row in rows)
    misses = [float(row["estimate_y"]) - float(row["total_disturbance_y"]) for row in rows]
    assert np.median(np.abs(misses)) < 0.5


def test_it_learns_to_beat_the_stock_observer_under_noise_at_any_thread_count(halocline):
    short = ["--set", "duration=20", *BRIEF]
    costs = [halocline.json("train", "adrc-noisy", *short, "--threads", n, "--out", n)["cost"] for n in (1, 2)]
    assert costs[0] == costs[1]
    assert costs[0] < halocline.json("simulate", "adrc-noisy", "--controller", "ladrc", *short[:2], *short[-2:])["cost"]


def test_it_trains_on_a_route_and_flags_another_task(halocline):
    trained = halocline.json(
        "train", "track", "--method", "ddpg-ladrc", "--set", "route.length=7", *BRIEF, "--out", "r"
    )
    assert trained["goal_rate"] == 1
    assert trained["mean_error"] < 0.01
    done = halocline("simulate", "adrc-helix", "--controller", "r/controller.safetensors")
    assert "Outside its training: the task is timed" in done.stderr
