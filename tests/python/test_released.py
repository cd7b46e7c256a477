"""Files that version 0.1.0 wrote must open, fly as they did and resume. The expected figures are that version's own."""

import json
import lzma
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).resolve().parents[1] / "stored" / "version-1"
RUNS = json.loads((STORED / "expected.json").read_text())


@pytest.fixture(params=RUNS)
def run(request, tmp_path):
    """A stopped training in `run/`, with the controller that it went on to give beside it."""
    folder = tmp_path / "run"
    folder.mkdir()
    for packed in (STORED / request.param).glob("*.xz"):
        (folder / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
    shutil.move(folder / "controller.safetensors", tmp_path)
    shutil.copy(STORED / request.param / "scenario.yaml", tmp_path)
    return RUNS[request.param]


def test_a_controller_flies_as_it_did(run, halocline):
    metrics = halocline.json("simulate", "scenario.yaml", "--controller=controller.safetensors")
    assert {key: metrics[key] for key in run["metrics"]} == pytest.approx(run["metrics"], rel=2e-3)
    assert not [note for note in metrics["notes"] if "Outside its training" in note]


def test_a_checkpoint_resumes(run, halocline):
    metrics = halocline.json("train", "scenario.yaml", "--method", run["method"], "--resume", "--out=run")
    assert metrics["frames"] == run["frames"]
    # Training amplifies differences in rounding.
    assert {key: metrics[key] for key in run["metrics"]} == pytest.approx(run["metrics"], rel=0.25)


@pytest.mark.parametrize(
    ("arguments", "key", "value"),
    [
        (
            [
                STORED / "field-survey.yaml",
                "--controller=pid",
                "--vehicle",
                STORED / "vehicle.yaml",
                "--set=limits.time=30",
            ],
            "mean_error",
            0.047322,
        ),
        ([STORED / "glider-field.yaml"], "depth_rmse", 0.131601),
    ],
)
def test_scenarios_and_vehicles_mean_what_they_did(halocline, arguments, key, value):
    assert halocline.json("simulate", *arguments, "--episodes=2")[key] == pytest.approx(value, rel=2e-3)


def test_a_glider_opens(halocline):
    glides = halocline.json("check", STORED / "glider.yaml")["glides"]
    assert glides[0]["speed_down"] == pytest.approx(0.0899963)


@pytest.mark.parametrize("name", ["", "' '"])
def test_an_empty_name_is_the_files(halocline, tmp_path, name):
    (tmp_path / "rov.yaml").write_text(f"base: bluerov2-heavy\nname: {name}\n")
    assert halocline("check", "rov.yaml").stdout.startswith("rov is valid")
