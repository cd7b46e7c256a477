"""`study`, against what `simulate` and `compare` give for the same runs."""

import json
import signal
import subprocess
import time

import pytest

STUDY = """\
description: PID <b>in</b> currents
train:
  - {name: cloned, scenario: track-calm, set: {episodes: 1, train: {clone_rounds: 1, current_frames: 0}}}
tables:
  - title: Error
    source: Table 1
    scenario: track
    set: {episodes: 3, current.speed: 0}
    metric: mean_error
    chart: true
    rows:
      - {sweep: current.speed, values: [0.1, 0.3]}
    columns:
      - {controller: lqi, published: [0.25, ~]}
      - {label: Cut, controller: pid, show: cut, against: lqi, published: [50, 60]}
      - {label: Welch, controller: pid, show: welch, against: {controller: lqi}}
      - {label: Paired, controller: pid, show: paired, against: lqi}
      - {controller: cloned}
figures:
  - title: Plan view
    scenario: track
    set: {episodes: 1}
    x: north
    y: east
    lines: [{controller: pid}, {label: route, controller: pid, x: route_north, y: route_east, dashed: true}]
"""
RUN = ["study", "mine.yaml", "--set", "train={clone_samples: 1000, clone_epochs: 1}", "--threads", "1"]


@pytest.fixture
def study(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(STUDY)
    return path


def kept(folder):
    """When each finished training and run was written."""
    paths = [*folder.glob("checkpoints/*"), *folder.glob("trained/*/controller.safetensors")]
    return {path: path.stat().st_mtime_ns for path in paths}


def test_cells_hold_what_compare_gives_and_resuming_flies_only_what_changed(halocline, study, tmp_path):
    printed = halocline(*RUN, "--out", "s").stdout
    results = json.loads((tmp_path / "s/metrics.json").read_text())
    lqi = halocline.json("compare", "track", "lqi", "pid", "--episodes", 3, "--set", "current.speed=0.3")
    [pid], [table] = lqi["others"], results["tables"]
    value, cut, welch, paired, cloned = table["cells"][1]
    assert table["rows"] == ["0.1", "0.3"]
    assert (value["value"], value["interval"]) == (lqi["mean_error"], lqi["intervals"]["mean_error"])
    assert cut["value"] == pytest.approx(100 * (1 - pid["mean_error"] / lqi["mean_error"]))
    assert welch["value"] == pid["tests"]["mean_error"]["welch_p"]
    assert paired["value"] == pid["tests"]["mean_error"]["paired_p"]
    assert [row[0]["published"] for row in table["cells"]] == [0.25, None]
    assert results["runs"][cloned["run"]]["controller"] == "cloned"
    assert "current.speed is 0.3 here" in " ".join(results["runs"][cloned["run"]]["notes"])
    [note] = results["notes"]
    assert note.startswith("cloned: 2 of its 2 runs lie outside its training")
    assert len(results["runs"]) == 7
    assert "60%" in printed
    assert "Table 1" in printed
    assert "* Episodes failed" in printed
    report = (tmp_path / "s/report.html").read_text()
    assert report.count("<figure>") == 2
    assert "<b>in</b>" not in report

    before = kept(tmp_path / "s")
    assert "--resume" in halocline.refusal(*RUN, "--out", "s")
    study.write_text(STUDY.replace("[0.1, 0.3]", "[0.2, 0.3]"))
    again = halocline.json(*RUN, "--out", "s", "--resume")
    after = kept(tmp_path / "s")
    assert before.items() <= after.items()
    assert len(after) == len(before) + 3
    assert again["tables"][0]["cells"][1] == table["cells"][1]
    assert again["tables"][0]["cells"][0] != table["cells"][0]

    next((tmp_path / "s").glob("checkpoints/*.traced")).write_bytes(b"short")
    assert "is damaged" in halocline.refusal(*RUN, "--out", "s", "--resume")


def test_a_stopped_study_says_how_to_carry_on(halocline, study, tmp_path):
    with subprocess.Popen([halocline.path, *RUN], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(tmp_path.glob("runs/*/trained")):
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
        assert "study --resume --out runs/study-mine-" in process.communicate(timeout=60)[1]
    assert len(halocline.json(*RUN, "--resume")["runs"]) == 7
    assert len(list((tmp_path / "runs").iterdir())) == 1


def test_options_override_a_table_but_not_its_rows_and_files_are_found_beside_the_study(halocline, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/dive.yaml").write_text("base: track\n")
    (tmp_path / "site/rov.yaml").write_text("base: bluerov2-heavy\n")
    (tmp_path / "site/s.yaml").write_text(
        "tables:\n- {title: T, scenario: dive.yaml, controller: pid, set: {episodes: 9, vehicle: rov.yaml},\n"
        "   rows: [{label: a}, {label: b, set: {episodes: 1}}], columns: [{metric: rmse}]}\n"
    )
    runs = halocline.json("study", "site/s.yaml", "--episodes", 2)["runs"]
    assert [(run["scenario"], run["episodes"]) for run in runs] == [("dive", 2), ("dive", 1)]


def test_a_setting_for_one_method_does_not_trouble_another(halocline, study):
    tuning = "  - {name: tuned, scenario: track, method: tune, controller: pid, set: {episodes: 1}}\ntables:"
    study.write_text(STUDY.replace("tables:", tuning).replace("controller: cloned", "controller: tuned"))
    results = halocline.json(*RUN, "--set", "tune.generations=1", "--set", "tune.episodes=1")
    assert [training["name"] for training in results["trained"]] == ["cloned", "tuned"]


def test_a_name_that_might_be_a_trained_controllers_signal_is_checked_after_training(halocline, study):
    study.write_text(STUDY.replace("r: cloned}", "r: cloned, metric: confidence}"))
    assert "mine.yaml:18: tables.1.columns.5.metric is confidence, which is no metric" in halocline.refusal(*RUN)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("source:", "sorce:", "6: tables.1.sorce is not a known key; did you mean source?"),
        ("mean_error", "mean_eror", "9: tables.1.metric is mean_eror, which is no metric of lqi on track; did you"),
        ("r: cloned}", "r: cloned, metric: energi}", "18: tables.1.columns.5.metric is energi"),
        ("r: cloned}", "r: cloend}", "18: tables.1.columns.5.controller is refused: cloend is neither"),
        ("[0.1, 0.3]", "[0.1, 300]", "12: tables.1.rows.1.values.2 is refused: current.speed is 300"),
        ("episodes: 3", "epsiodes: 3", "8: tables.1.set.epsiodes is refused: epsiodes is not a known key"),
        ("scenario: track\n", "scenario: trak\n", "7: tables.1.scenario is refused: trak is neither a file nor"),
        ("[50, 60]", "[50]", "15: tables.1.columns.2.published is not a list of 2"),
        ("[50, 60]", "[50, 60%]", "15: tables.1.columns.2.published.2 is not a number"),
        ("cut, against: lqi", "cut", "15: tables.1.columns.2 lacks against"),
        ("{controller: lqi}}", "{set: {seed: 9}}}", "16: tables.1.columns.3.against flies other episodes"),
        (", values: [0.1, 0.3]", "", "12: tables.1.rows.1 lacks values"),
        ("y: east", "y: eats", "24: figures.1.y is eats, which is no trajectory column of pid on track"),
        ("name: cloned", "name: ../up", '3: train.1.name is "../up"'),
        ("name: cloned", "name: pid", "3: train.1.name is pid, as is another controller's"),
        ("name: cloned", "name: cloned, method: magic", "3: train.1 is refused: magic is not a method"),
    ],
)
def test_mistakes_are_placed_before_anything_is_trained(halocline, study, tmp_path, old, new, words):
    study.write_text(STUDY.replace(old, new, 1))
    assert f"mine.yaml:{words}" in halocline.refusal(*RUN)
    assert list(tmp_path.iterdir()) == [study]


def test_each_stock_study_is_valid_and_is_shown_as_it_is_written(halocline, root):
    listed = [line.split()[1] for line in halocline("list").stdout.splitlines() if line.startswith("study ")]
    assert listed == sorted(path.stem for path in (root / "data/studies").glob("*.yaml"))
    for name in listed:
        assert halocline("show", f"study/{name}").stdout == (root / f"data/studies/{name}.yaml").read_text()
        # The folder is looked at only once the whole file has been checked.
        assert "to resume from" in halocline.refusal("study", name, "--out", "none", "--resume")
