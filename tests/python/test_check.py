"""`check`, against the balance of thrust and drag worked by hand."""

import math

import pytest

FORWARD, REVERSE = 51.4, 39.9
DIAGONAL = math.sqrt(0.5)


def terminal_speed(force, linear, quadratic):
    return (math.sqrt(linear**2 + 4 * quadratic * force) - linear) / (2 * quadratic)


def test_top_speeds_balance_thrust_against_drag(halocline):
    found = halocline.json("check", "bluerov2-heavy")
    weight = 0.1 * 9.81
    assert found["net_buoyancy"] == pytest.approx(-weight)
    assert found["controls"] == ["surge", "sway", "heave", "roll", "pitch", "yaw"]
    assert found["speed_ahead"] == pytest.approx(
        terminal_speed(2 * DIAGONAL * (FORWARD + REVERSE), 13.7, 141), abs=1e-3
    )
    assert found["speed_down"] == pytest.approx(terminal_speed(4 * FORWARD + weight, 33, 190), abs=1e-3)
    assert found["speed_up"] == pytest.approx(terminal_speed(4 * REVERSE - weight, 33, 190), abs=1e-3)
    assert 0.5 < found["current"] <= found["speed_sideways"]


def test_a_dead_bow_thruster_leaves_the_stern_pair_to_drive_ahead(halocline):
    dead = halocline.json("check", "bluerov2-heavy")["dead"]
    assert [row["thruster"] for row in dead] == list(range(1, 9))
    assert all(len(row["controls"]) == 6 for row in dead)
    assert dead[0]["speed_ahead"] == pytest.approx(terminal_speed(2 * DIAGONAL * FORWARD, 13.7, 141), abs=1e-3)
    assert dead[2]["speed_ahead"] == pytest.approx(terminal_speed(2 * DIAGONAL * REVERSE, 13.7, 141), abs=1e-3)


def test_it_names_the_axes_that_are_lost(halocline, root):
    vehicle = root / "tests/cases/six-thruster.yaml"
    found = halocline.json("check", vehicle)
    assert "pitch" not in found["controls"]
    assert [len(row["controls"]) for row in found["dead"]] == [5, 5, 5, 5, 4, 4]
    rows = [line.split() for line in halocline("check", vehicle).stdout.splitlines()]
    assert ["5", "roll"] in [row[:2] for row in rows]


def test_a_lone_thruster_leaves_nothing_and_a_bad_file_is_refused(halocline, root, tmp_path):
    text = (root / "tests/cases/six-thruster.yaml").read_text()
    (tmp_path / "lone.yaml").write_text("\n".join(text.splitlines()[:-5]))
    (dead,) = halocline.json("check", "lone.yaml")["dead"]
    assert dead["controls"] == []
    assert dead["speed_ahead"] == dead["current"] == 0
    (tmp_path / "bad.yaml").write_text(text.replace("mass: 11.2", "mass: -11"))
    assert "bad.yaml:3: mass is -11" in halocline.refusal("check", "bad.yaml")
