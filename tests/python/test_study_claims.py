"""Seeds, sweeps of trainings, claims, learning curves and the quick version of a study."""

import csv
import json
import re
import shutil

import numpy as np
import pytest
from conftest import Program
from scipy import stats

STUDY = """\
seeds: 3
set:
  episodes: 4
  route.length: 4
  train: {clone_samples: 1000, clone_epochs: 1, clone_rounds: 1, environments: 8, short_window: 0, long_window: 0}
quick: {seeds: 1, set: {episodes: 2}}
train:
  - {name: clone, scenario: track-calm, set: {train.current_frames: 0}, seeds: 1}
  - {name: more, scenario: track, from: clone, sweep: train.current_frames, values: [512, 1024], quick: {values: [512]}}
tables:
  - title: Error
    scenario: track
    set: {train.current_frames: 512}
    rows:
      - {controller: more}
      - {controller: more/stage1}
      - {controller: clone}
      - {controller: more, set: {train.current_frames: 1024}, quick: skip}
    columns: [{metric: mean_error}, {metric: mean_error, show: paired, against: pid}]
claims:
  - {claim: <i>Worse</i>, scenario: track, set: {train.current_frames: 512}, metric: rmse, controller: more, above: pid}
figures:
  - title: Learning
    y: train/std
    stage: 2
    lines: [{training: more, set: {train.current_frames: 512}}]
"""


@pytest.fixture(scope="module")
def seeded(tmp_path_factory):
    program = Program(tmp_path_factory.mktemp("seeded"))
    (program.folder / "mine.yaml").write_text(STUDY)
    return program, program.json("study", "mine.yaml", "--out", "s", "--threads", 1)


def errors(program, controller):
    program("simulate", "track", "--controller", controller, "--episodes", 4, "--set", "route.length=4", "--out", "e")
    with (program.folder / "e/episodes.csv").open() as file:
        values = [float(row["mean_error"]) for row in csv.DictReader(file)]
    shutil.rmtree(program.folder / "e")
    return values


def analyse(table):
    """The standard error of the mean and its degrees of freedom, from the two-way analysis of variance."""
    seeds, episodes = table.shape
    residuals = table - table.mean(0) - table.mean(1, keepdims=True) + table.mean()
    residual = (residuals**2).sum() / (seeds - 1) / (episodes - 1)
    parts = np.array([episodes * table.mean(1).var(ddof=1), max(seeds * table.mean(0).var(ddof=1) - residual, 0)])
    return np.sqrt(parts.sum() / table.size), parts.sum() ** 2 / (parts**2 / [seeds - 1, episodes - 1]).sum()


def test_cells_cover_seeds_and_episodes(seeded):
    program, results = seeded
    trained = [(t["name"], t["swept"], t["seed"]) for t in results["trained"]]
    sweep = [("more", f"train.current_frames={frames}", seed) for frames in (512, 1024) for seed in range(3)]
    assert trained == [("clone", None, 0), *sweep]
    table = np.array([errors(program, f"s/{t['folder']}/controller.safetensors") for t in results["trained"][1:4]])
    assert len(set(table[:, 0])) == 3
    (value, paired), (stage1, _), (clone, _), (longer, _) = results["tables"][0]["cells"]
    error, degrees = analyse(table)
    assert value["interval"] == pytest.approx(stats.t.interval(0.95, degrees, table.mean(), error), rel=1e-4)
    differences = table - errors(program, "pid")
    error, degrees = analyse(differences)
    assert paired["value"] == pytest.approx(2 * stats.t.sf(abs(differences.mean()) / error, degrees), rel=1e-3)
    assert stage1["value"] == pytest.approx(clone["value"])
    assert [results["runs"][longer["run"] + seed]["training"] for seed in range(longer["seeds"])] == [4, 5, 6]
    report = (program.folder / "s/report.html").read_text()
    assert report.count('class="band') == 1
    assert "1 to 3 training seeds" in report
    assert "<i>" not in report


def test_the_quick_version_is_flagged_and_takes_further_controllers(seeded):
    program, full = seeded
    for training in full["trained"][1:4]:
        shutil.copy(
            program.folder / "s" / training["folder"] / "controller.safetensors",
            program.folder / f"seed{training['seed']}",
        )
    done = program("study", "mine.yaml", "--quick", "--out", "q", "--controller", "seed*", "--controller", "lqi")
    quick = json.loads((program.folder / "q/metrics.json").read_text())
    assert (full["quick"], quick["quick"]) == (False, True)
    assert "This is the quick version" in done.stdout
    assert "This is the quick version" in (program.folder / "q/report.html").read_text()
    [table] = quick["tables"]
    assert table["rows"] == ["more", "more/stage1", "clone", "seed*", "lqi"]
    assert [row[0]["seeds"] for row in table["cells"]] == [1, 1, 1, 3, 1]
    assert {run["episodes"] for run in quick["runs"]} == {2}


def test_trainings_that_another_version_named_are_kept(seeded):
    program, full = seeded
    shutil.copytree(program.folder / "s", program.folder / "moved")
    older = program.folder / "moved/trained/clone-0123abcd"
    (program.folder / "moved" / full["trained"][0]["folder"]).rename(older)
    again = program.json("study", "mine.yaml", "--out", "moved", "--resume")
    assert again["trained"] == [full["trained"][0] | {"folder": "trained/clone-0123abcd"}, *full["trained"][1:]]
    assert again["tables"] == full["tables"]


def test_verdicts_follow_the_intervals_that_compare_gives(halocline, tmp_path):
    pid = halocline.json("compare", "track", "pid", "lqi", "--episodes", 8)
    mean, (low, high) = pid["mean_error"], pid["intervals"]["mean_error"]
    [lqi] = pid["others"]
    assert lqi["tests"]["mean_error"]["interval"][0] > 0
    cut = 100 * (1 - mean / lqi["mean_error"])
    expected = {
        f"below: {high * 1.001}": "holds",
        f"below: {high * 0.999}": "unclear",
        f"below: {low * 0.999}": "does not hold",
        f"above: [{low * 0.999}, {mean}]": "unclear",
        "below: lqi": "holds",
        "above: {controller: lqi}": "does not hold",
        "below: pid": "tie",
        "below: [lqi, {set: {vehicle.mass: 11.5001}}]": "tie",  # a difference too small to matter, on either side
        "above: {set: {vehicle.mass: 11.5001}}": "tie",
        "above: [pid, lqi]": "does not hold",
        f"below: lqi, by: {cut}": "unclear",
        "below: lqi, by: 99.9": "does not hold",
        "near: pid, by: 1": "holds",
        "near: lqi, by: 1": "does not hold",
        "below: 9, cases: [{label: a}, {below: 0}]": "does not hold",
        "below: 9, cases: [{set: {episodes: 1}}]": "unclear",
        "below: 9, cases: [{set: {current.speed: 4}}]": "unclear",  # swept away, so its error is cut short
        "above: 0.9, cases: [{metric: goal_rate}]": "unclear",  # 8 of 8 may well be a rate of 0.7
        "above: 0.6, cases: [{metric: goal_rate}]": "holds",
    }
    claims = [f"- {{claim: C, scenario: track, controller: pid, metric: mean_error, {test}}}\n" for test in expected]
    (tmp_path / "c.yaml").write_text("set: {episodes: 8}\nclaims:\n" + "".join(claims))
    printed = halocline("study", "c.yaml", "--out", "c").stdout
    found = json.loads((tmp_path / "c/metrics.json").read_text())["claims"]
    assert dict(zip(expected, (claim["verdict"] for claim in found), strict=True)) == expected
    assert found[4]["tests"][0]["interval"] == pytest.approx([-x for x in lqi["tests"]["mean_error"]["interval"][::-1]])
    assert printed.count("\nUnclear ") == list(expected.values()).count("unclear")


def test_a_training_that_a_sweep_repeats_is_done_once(halocline, tmp_path):
    (tmp_path / "r.yaml").write_text(
        "set: {episodes: 1, route.length: 4}\n"
        "train: [{name: a, scenario: track, method: adjoint, set: {adjoint.updates: 5}, sweep: seed, values: [0, 1]}]\n"
        "claims: [{claim: C, scenario: track, controller: a, set: {seed: 1}, metric: rmse, above: 0}]\n"
    )
    trained = halocline.json("study", "r.yaml", "--seeds", 2, "--threads", 4, "--out", "r")["trained"]
    assert (len(trained), len(list((tmp_path / "r/trained").iterdir()))) == (4, 3)


def test_another_learners_progress_is_drawn_as_people_save_it(halocline, tmp_path):
    (tmp_path / "s.yaml").write_text(
        "figures: [{title: T, y: loss, lines: [{training: a.csv}, {training: b.csv}]}]\n"
        "claims: [{claim: C, scenario: track, set: {episodes: 1}, controller: pid, metric: rmse, below: 1}]\n"
    )
    (tmp_path / "a.csv").write_text("time/total_timesteps,loss\n1,4\n3,1\n4,2\n")
    (tmp_path / "b.csv").write_text("\ufeffLoss;time/total_timesteps\r\n4;1\r\nnan;2\r\n1;3\r\n2;4\r\n")
    halocline("study", "s.yaml", "--out", "s")
    first, second = re.findall(r'scale\(0.1\)" d="([^"]+)"', (tmp_path / "s/report.html").read_text())
    assert first == second
    (tmp_path / "b.csv").write_text('time/total_timesteps,loss\n"1,000",4\n')
    assert 'b.csv:2: "1,000" is not a number' in halocline.refusal("study", "s.yaml")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("from: clone", "from: cloen", "9: train.2.from is cloen; name a training above it"),
        ("1024}, quick", "2048}, quick", "18: tables.1.rows.4.controller is trained for several values of train.cur"),
        ("quick: skip", "quick: no", "18: tables.1.rows.4.quick holds no keys"),
        (", above: pid", "", "21: claims.1 lacks a test"),
        ("above: pid", "near: pid", "21: claims.1.near lacks by"),
        ("above: pid", "above: {set: {seed: 2}}", "21: claims.1.above flies other episodes"),
        ("training: more", "training: moar", "26: figures.1.lines.1.training is moar, which is neither"),
        ("route.length", "route.lenght", "4: set.route.lenght is refused"),
    ],
)
def test_mistakes_are_placed(halocline, tmp_path, old, new, words):
    (tmp_path / "mine.yaml").write_text(STUDY.replace(old, new, 1))
    assert f"mine.yaml:{words}" in halocline.refusal("study", "mine.yaml")
