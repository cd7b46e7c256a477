"""The LQR controllers and lqr-sac's training, as a user runs them."""

import csv
from pathlib import Path

import pytest

CASES = Path(__file__).resolve().parents[1] / "cases"
SMALL = ["sac.updates_per_frame=1", "sac.units=64", "sac.minibatch=64", "sac.actor_rate=1e-3", "sac.critic_rate=1e-3"]


def sets(*settings):
    return [word for setting in settings for word in ("--set", setting)]


def simulate(halocline, scenario, controller, *settings, vehicle=None):
    """The results, and the rows of episodes.csv."""
    out = halocline.folder / f"run{len(list(halocline.folder.iterdir()))}"
    chosen = ["--vehicle", vehicle] if vehicle else []
    results = halocline.json("simulate", scenario, "--controller", controller, "--out", out, *chosen, *sets(*settings))
    with (out / "episodes.csv").open() as file:
        return results, list(csv.DictReader(file))


# From an independent prototype in Python, with SciPy's Riccati solver.
@pytest.mark.parametrize(
    ("controller", "efficiency", "sway", "yaw"),
    [
        ("lqr", 0, 74.8, 128.7),
        ("lqr", 0.1, 63.8, 106.8),
        ("lqr", 0.5, 28.6, 44.7),
        ("lqr", 0.9, 4.75, 7.11),
        ("lqr-mit", 0, 70.7, 128.7),
        ("lqi", 0, 11.2, 13.3),
    ],
)
def test_the_sums_match_the_prototypes(halocline, controller, efficiency, sway, yaw):
    results, episodes = simulate(halocline, "thruster-fault", controller, f"fault.efficiency={efficiency}")
    assert (results["sway_sum"], results["yaw_sum"]) == pytest.approx((sway, yaw), rel=0.02)
    assert [(row["fault_thruster"], float(row["fault_time"])) for row in episodes] == [(t, 5.04) for t in "1234"]


@pytest.mark.parametrize(("scenario", "left"), [("thruster-fault", 0.01), ("thruster-fault-noisy", 0.05)])
def test_lqr_estimate_names_a_dead_thruster_and_recovers(halocline, scenario, left):
    plain, _ = simulate(halocline, scenario, "lqr", "episodes=8")
    results, episodes = simulate(halocline, scenario, "lqr-estimate", "episodes=8")
    assert all(row["failed_thruster"] == row["fault_thruster"] for row in episodes)
    assert results["sway_sum"] < left * plain["sway_sum"]
    assert results["yaw_sum"] < left * plain["yaw_sum"]
    assert results["distance"] > plain["distance"]


def test_lqr_estimate_leaves_a_healthy_noisy_vehicle_alone(halocline):
    healthy = ("fault.efficiency=1", "episodes=12")
    plain, _ = simulate(halocline, "thruster-fault-noisy", "lqr", *healthy)
    results, episodes = simulate(halocline, "thruster-fault-noisy", "lqr-estimate", *healthy)
    assert not any(row["failed_thruster"] for row in episodes)
    assert (results["sway_sum"], results["yaw_sum"]) == (plain["sway_sum"], plain["yaw_sum"])


def test_the_report_names_the_thruster_and_its_efficiency(halocline):
    arguments = sets("fault.thruster=[3]", "fault.efficiency=0.4")
    table = halocline("simulate", "thruster-fault", "--controller", "lqr-estimate", "--out", "run", *arguments).stdout
    assert "thruster 3 at 40% efficiency" in table
    assert "thruster 3 at 40% efficiency" in (halocline.folder / "run/report.html").read_text()


@pytest.mark.parametrize(
    ("name", "horizontal"), [("lopsided", "1234"), ("six-thruster", "1234"), ("work-class", "5678")]
)
def test_other_vehicles_are_diagnosed_and_follow_routes(halocline, name, horizontal):
    vehicle = CASES / f"{name}.yaml"
    _, episodes = simulate(halocline, "thruster-fault", "lqr-estimate", "fault.efficiency=0.3", vehicle=vehicle)
    assert "".join(row["failed_thruster"] for row in episodes) == horizontal
    assert [float(row["estimated_efficiency"]) for row in episodes] == pytest.approx([0.3] * 4, abs=0.03)
    for controller in ("lqr", "lqr-mit", "lqi"):
        results, _ = simulate(halocline, "track", controller, "episodes=2", "route.length=10", vehicle=vehicle)
        assert results["goal_rate"] == 1
        assert results["mean_error"] < 0.1


def test_a_stuck_thruster_is_found_on_a_route_in_a_current(halocline):
    fault = ("fault.thruster=[3, 6]", "fault.kind=stuck", "fault.command=0.535", "fault.time=5")
    route = ("episodes=2", "route.length=8", "speed=0.4")
    results, episodes = simulate(halocline, "track", "lqr-estimate", *fault, *route, vehicle="bluerov2-heavy")
    assert [row["failed_thruster"] for row in episodes] == ["3", "6"]
    half_way = 51.4 * (0.6 * 0.5 + 0.4 * 0.5**2)  # along the thrust curve, beyond its dead band
    assert [float(row["stuck_thrust"]) for row in episodes] == pytest.approx([half_way] * 2, rel=0.1)
    assert results["goal_rate"] == 1


def test_a_vehicle_that_cannot_be_stabilised_is_told_so(halocline, tmp_path):
    hull = (CASES / "six-thruster.yaml").read_text()
    twin_screw = hull.replace("[-1, 1, 0]", "[1, 0, 0]").replace("[-1, -1, 0]", "[1, 0, 0]").splitlines()
    twin_screw = "\n".join(line for line in twin_screw if "[-0.14," not in line and "0.11, -0.08" not in line)
    (tmp_path / "twin.yaml").write_text(
        twin_screw + "\n  - {position: [0, 0, 0], direction: [0, 0, 1], forward: 9, reverse: 9}\n"
    )
    refusal = halocline.refusal("simulate", "thruster-fault", "--controller", "lqr", "--vehicle", "twin.yaml")
    assert "cannot be stabilised" in refusal
    assert "sway" in refusal
    assert "cannot be stabilised" in halocline.refusal("train", "thruster-fault", "--vehicle", "twin.yaml")
    with (tmp_path / "twin.yaml").open("a") as file:
        file.write("locked: [sway]\n")
    for controller in ("lqr", "lqi"):
        results, _ = simulate(halocline, "thruster-fault", controller, "fault.efficiency=1", vehicle="twin.yaml")
        assert results["distance"] > 1


def test_a_fault_that_cannot_happen_is_refused_or_unscored(halocline):
    command = ("simulate", "thruster-fault", "--controller", "lqr")
    assert "thruster 9, which does not exist" in halocline.refusal(*command, *sets("fault.thruster=[9]"))
    assert "line.patience" in halocline.refusal(*command, *sets("fault.time=500"))
    results, _ = simulate(halocline, "thruster-fault", "lqr", "fault.distance=100", "line.patience=5")
    assert results["sway_sum"] is None
    assert results["endings"]["complete"] == 0


def test_lqr_sac_learns_to_reallocate_and_its_file_flies_elsewhere(halocline):
    trained = halocline.json("train", "thruster-fault", "--out", "trained", *sets("sac.frames=15000", *SMALL))
    lqr = next(other for other in trained["others"] if other["controller"] == "lqr")
    assert trained["sway_sum"] < 0.5 * lqr["sway_sum"]
    assert trained["yaw_sum"] < 0.5 * lqr["yaw_sum"]
    assert trained["distance"] > lqr["distance"]
    assert trained["rejected_gains"] == 0

    file = "trained/controller.safetensors"
    again, _ = simulate(halocline, "thruster-fault", file)
    assert again["sway_sum"] == trained["sway_sum"]
    idle, _ = simulate(halocline, "thruster-fault", file, "fault.detection=never")
    assert idle["sway_sum"] == lqr["sway_sum"]
    route = ("episodes=1", "route.length=5", "speed=0.3", "fault.thruster=[1]", "lqr.thrust=0.4")
    on_route, _ = simulate(halocline, "track", file, *route, vehicle="bluerov2-heavy")
    assert on_route["goal_rate"] == 1
    assert any("Outside its training" in note for note in on_route["notes"])
