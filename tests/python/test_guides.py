"""The commands and code in the docs, run as they are printed."""

import os
import re
import subprocess

import pytest
import yaml


def blocks(page, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL))


def test_the_guide_leads_from_a_vehicle_to_an_exported_controller(root, build, tmp_path):
    (tmp_path / "examples").symlink_to(root / "examples")
    variables = os.environ | {"PATH": f"{build}:{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", blocks(root / "docs/guide.md", "sh")], cwd=tmp_path, env=variables, check=True)
    fitted, compared = (
        yaml.safe_load((tmp_path / name).read_text()) for name in ("fit/vehicle.yaml", "comparison/metrics.json")
    )
    assert fitted["mass"] == 14
    assert fitted["quadratic_drag"][0] == pytest.approx(170, rel=0.01)
    assert [entry["goal_rate"] for entry in (compared, *compared["others"])] == [1, 1]
    assert list(tmp_path.glob("onboard/**/*.c"))


def test_the_python_page_runs(root, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(blocks(root / "docs/python.md", "python"), {})
    assert re.search("^Spring .*reached the goal in 10 of 10 episodes", capsys.readouterr().out, re.MULTILINE)
