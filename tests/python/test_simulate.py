"""A run of `simulate`: its output, its folder and its report."""

import json
import os
import pty
import re
import signal
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest
from scipy import stats

SIMULATE = ["simulate", "track-obstacles", "--controller", "pid"]
FILES = {"report.html", "metrics.json", "scenario.yaml", "episodes.csv", "trajectory.csv"}
ERRORS = ["mean_error", "rmse", "max_error", "horizontal_error", "vertical_error"]
MEANS = [*ERRORS, "mean_speed", "progress", "energy", "command_change"]
SHARES = {
    "goal_rate": "reached_goal",
    "collision_rate": "collision",
    "yaw_failure_rate": "yaw_failure",
    "obstacle_pass_rate": "passed_obstacle",
}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")


def results(folder):
    """Every file that does not record the time taken."""
    return {name: (folder / name).read_bytes() for name in ["scenario.yaml", "episodes.csv", "trajectory.csv"]}


def test_a_run_prints_a_table_and_tells_where_its_report_is(halocline, tmp_path):
    done = halocline(*SIMULATE)
    [folder] = (tmp_path / "runs").iterdir()
    assert {path.name for path in folder.iterdir()} == FILES
    assert done.stderr == f"Report: runs/{folder.name}/report.html\n"
    metrics = json.loads((folder / "metrics.json").read_text())
    assert f"pid reached the goal in {metrics['endings']['goal']} of 50 episodes" in done.stdout
    assert re.search(rf"^Mean error \(m\) +{metrics['mean_error']:.4f} ± ", done.stdout, re.MULTILINE)


def test_metrics_summarise_the_episodes(halocline, tmp_path):
    metrics = halocline.json(*SIMULATE, "--out", "run", "--episodes", 30, "--seed", 4, "--set", "limits.time=41.5")
    assert metrics == json.loads((tmp_path / "run/metrics.json").read_text())
    assert (metrics["episodes"], metrics["seed"], metrics["fallback_share"]) == (30, 4, 0)
    episodes = table(tmp_path / "run/episodes.csv")
    assert len(episodes) == 30
    for key in MEANS:
        values = episodes[key]
        assert metrics[key] == pytest.approx(values.mean())
        assert metrics["intervals"][key] == pytest.approx(stats.t.interval(0.95, 29, values.mean(), stats.sem(values)))
    for key, column in SHARES.items():
        assert metrics[key] == pytest.approx(episodes[column].mean())
    assert metrics["endings"] == {name: (episodes["ending"] == name).sum() for name in metrics["endings"]}
    assert metrics["least_clearance"] == pytest.approx(episodes["least_clearance"].min())


def test_the_trajectory_is_the_first_episode(halocline, tmp_path):
    metrics = halocline.json("simulate", "track", "--controller", "pid", "--episodes", 1, "--out", "run")
    assert metrics["least_clearance"] is None
    assert metrics["intervals"]["mean_error"] == [None, None]
    rows = table(tmp_path / "run/trajectory.csv")
    assert ",".join(rows.dtype.names).startswith("t,north,east,down,roll,pitch,yaw,u,v,w,p,q,r,")
    error = np.linalg.norm([rows[axis] - rows[f"route_{axis}"] for axis in ["north", "east", "down"]], axis=0)
    assert metrics["mean_error"] == pytest.approx(error.mean(), rel=0.01)
    assert metrics["max_error"] == pytest.approx(error.max(), rel=0.01)
    commands = np.array([rows[f"u{i}"] for i in range(1, 9)])
    assert metrics["command_change"] == pytest.approx(np.abs(np.diff(commands)).mean(), rel=0.01)


def test_no_run_overwrites_another(halocline, tmp_path):
    halocline(*SIMULATE, "--episodes", 2, "--out", "run")
    before = results(tmp_path / "run")
    assert "run already holds" in halocline.refusal(*SIMULATE, "--episodes", 3, "--out", "run")
    assert results(tmp_path / "run") == before
    command = [halocline.path, *SIMULATE, "--episodes", "1"]
    together = [subprocess.Popen(command, cwd=tmp_path) for _ in range(4)]
    assert [process.wait() for process in together] == [0] * 4
    assert len(list(tmp_path.glob("runs/*/metrics.json"))) == 4


@pytest.mark.parametrize("controller", ["pid", "mpc"])
def test_results_depend_on_the_seed_and_not_on_the_threads(halocline, tmp_path, controller):
    def run(seed, threads):
        folder = tmp_path / f"{seed}-{threads}"
        options = ["--episodes", 35, "--set", "route.length=8", "--seed", seed, "--threads", threads, "--out", folder]
        halocline("simulate", "track-obstacles", "--controller", controller, *options)
        return results(folder)

    first = run(1, 1)
    assert run(1, 2) == run(1, 3) == first
    assert run(2, 2)["episodes.csv"] != first["episodes.csv"]


def test_scenario_yaml_alone_repeats_the_run(halocline, root, tmp_path):
    route = tmp_path / "route.csv"
    route.write_text("north,east,depth\n0,0,5\n8.1,0,5\n8.1,6.3,7\n")
    changes = ["--vehicle", root / "tests/cases/six-thruster.yaml", "--route", route, "--set", "pid.lookahead=1.1"]
    halocline(*SIMULATE, *changes, "--seed", 7, "--episodes", 3, "--out", "first")
    route.unlink()
    halocline("simulate", "first/scenario.yaml", "--controller", "pid", "--out", "second")
    assert results(tmp_path / "second") == results(tmp_path / "first")


def test_notes_reach_standard_error_the_metrics_and_the_report(halocline, tmp_path):
    done = halocline(*SIMULATE, "--set", "speed=9", "--episodes", 2, "--out", "run", "--json")
    metrics = json.loads(done.stdout)
    assert metrics["reference_speed"] < 9
    assert metrics["notes"]
    for note in metrics["notes"]:
        assert f"Note: {note}\n" in done.stderr
        assert note in Page(tmp_path / "run/report.html").text


def test_the_report_stands_alone_and_names_stay_text(halocline, tmp_path):
    name = "</title><script>go()</script><img src=x>&amp;\"'%s é"
    (tmp_path / "odd $(name).yaml").write_text(f"base: track\nname: {json.dumps(name)}\nspeed: 9\n")
    rename = ["--set", f"vehicle.name={json.dumps(name)}"]
    metrics = halocline.json("simulate", "odd $(name).yaml", "--controller", "pid", "--episodes", 2, *rename)
    assert metrics["scenario"] == metrics["vehicle"] == name
    [folder] = (tmp_path / "runs").iterdir()
    assert re.fullmatch(r"[\w-]+", folder.name)
    page = Page(folder / "report.html")
    assert f"pid on {name}" in page.text
    assert not {"script", "img", "link", "iframe", "a"} & set(page.tags)
    assert not {"src", "href"} & page.attributes
    assert page.tags.count("figure") == 2 * (4 + 4) + 8 + 2 + 2  # two episodes, thrusters, spread, current


def test_the_report_of_ten_kilometres_stays_small(halocline, tmp_path):
    corners = "".join(f"{200 * ((i + 1) // 2 % 2)},{5 * (i // 2)},10\n" for i in range(100))
    (tmp_path / "survey.csv").write_text("north,east,down\n" + corners)
    options = ["--route", "survey.csv", "--episodes", 1, "--out", "run"]
    assert halocline.json("simulate", "track", "--controller", "pid", *options)["progress"] > 10_000
    assert (tmp_path / "run/report.html").stat().st_size < 400_000


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_terminal_gets_progress_and_a_signal_stops_the_run(halocline, tmp_path, stop):
    terminal, device = pty.openpty()
    # Slow, yet too few episodes to be kept in parts.
    command = [halocline.path, "simulate", "track", "--controller=mpc", "--episodes=9000"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=device) as process:
        os.close(device)
        shown = b""
        while not re.search(rb"\d% +\d+:\d\d left", shown):
            shown += os.read(terminal, 1024)
        process.send_signal(stop)
        assert process.communicate(timeout=60)[0] == b""
    os.close(terminal)
    assert process.returncode == 1
    assert list(tmp_path.iterdir()) == []
