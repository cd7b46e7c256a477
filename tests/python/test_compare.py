"""`compare`, against SciPy on the episodes that it writes."""

import shutil

import numpy as np
import pytest
from scipy import stats

SMALL = {"clone_samples": 1000, "clone_rounds": 1, "clone_epochs": 1, "current_frames": 0}


def episodes(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def test_the_tests_match_scipy_and_the_episodes_are_those_of_simulate(halocline, tmp_path):
    options = ["--episodes", 12, "--set", "limits.off_route=0.1"]
    results = halocline.json("compare", "track", "pid", "lqi", *options, "--out", "both")
    halocline("simulate", "track", "--controller", "lqi", *options, "--out", "alone")
    assert (tmp_path / "both/episodes-2.csv").read_text() == (tmp_path / "alone/episodes.csv").read_text()

    first, second = episodes(tmp_path / "both/episodes.csv"), episodes(tmp_path / "both/episodes-2.csv")
    [other] = results["others"]
    for key in ["mean_error", "energy", "mean_speed"]:
        test, paired = other["tests"][key], stats.ttest_rel(second[key], first[key])
        assert test["paired_p"] == pytest.approx(paired.pvalue, rel=1e-5)
        assert test["interval"] == pytest.approx(list(paired.confidence_interval()), rel=1e-5)
        welch = stats.ttest_ind(second[key], first[key], equal_var=False)
        assert test["welch_p"] == pytest.approx(welch.pvalue, rel=1e-5)
    gains = second["reached_goal"] - first["reached_goal"]
    exact = stats.binomtest(int(np.sum(gains > 0)), int(np.count_nonzero(gains)))
    assert other["tests"]["goal_rate"]["paired_p"] == pytest.approx(exact.pvalue)
    assert other["standing"] == "worse"
    assert "pid did best" in (tmp_path / "both/report.html").read_text()


def test_one_episode_gives_a_difference_and_no_test(halocline):
    [other] = halocline.json("compare", "track", "pid", "lqi", "--episodes", 1)["others"]
    test = other["tests"]["mean_error"]
    assert test["difference"] > 0
    assert (test["paired_p"], test["welch_p"], test["interval"]) == (None, None, [None, None])


def test_fixed_cases_are_ranked_without_a_test(halocline):
    [other] = halocline.json("compare", "thruster-fault", "lqr", "lqr-mit")["others"]
    assert other["tests"]["sway_sum"]["paired_p"] > 0.05
    assert other["standing"] == "better"


def test_controllers_of_one_kind_get_names_of_their_own(halocline, tmp_path):
    halocline(
        "train", "track-calm", "--episodes", 1, "--out", "old", *(f"--set=train.{k}={v}" for k, v in SMALL.items())
    )
    shutil.copy(tmp_path / "old/controller.safetensors", tmp_path / "new.safetensors")
    entrants = ["old/controller.safetensors", "new.safetensors", "pid", "pid"]
    results = halocline.json("compare", "track", *entrants, "--episodes", 2)
    names = [entry["controller"] for entry in [results, *results["others"]]]
    assert names == ["clone (old)", "clone (new)", "pid", "pid #4"]
    assert results["others"][0]["tests"]["mean_error"]["paired_p"] == 1
    assert any(note.startswith("clone (new): Outside its training") for note in results["notes"])


def test_bad_comparisons_are_refused_and_leave_nothing(halocline, tmp_path):
    assert "an argument is missing" in halocline.refusal("compare", "track", "pid")
    assert "pdi is neither a controller nor a file" in halocline.refusal("compare", "track", "pid", "pdi")
    assert "only by the controller mpc" in halocline.refusal("compare", "track", "pid", "lqi", "--set", "mpc.horizon=9")
    assert not list(tmp_path.iterdir())
