"""Vehicles from SDF and URDF, and thrusters from tables, against figures worked out here from the same files."""

import io
import os
from pathlib import Path

import numpy as np
import pytest
import yaml

CASES = Path(__file__).resolve().parents[1] / "cases"
SDF, URDF = (CASES / "gazebo-rov.sdf").read_text(), (CASES / "uuv-rov.urdf").read_text()
QUICK = ["--set", "adjoint.updates=40", "--episodes", 2, "--threads", 1]


def sample(name):
    if "HALOCLINE_TEST_DATA" not in os.environ:
        pytest.skip("HALOCLINE_TEST_DATA is not set")
    return Path(os.environ["HALOCLINE_TEST_DATA"]) / name


def write(halocline, name, text, encoding="utf-8"):
    path = halocline.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return name


def imported(halocline, text, encoding="utf-8"):
    return yaml.safe_load(halocline("import", write(halocline, "file", text, encoding)).stdout)


def numbers(values):
    return np.array(values, dtype=float)


def column(vehicle, key):
    return numbers([thruster[key] for thruster in vehicle["thrusters"]])


def allocation(vehicle):
    directions = column(vehicle, "direction")
    return np.hstack([directions, np.cross(column(vehicle, "position"), directions)]).T


def thrust(thruster, commands):
    def size(side):
        shares = [0, *thruster[f"{side}_curve"]]
        return thruster[side] * np.interp(abs(commands), np.linspace(thruster["dead_band"], 1, len(shares)), shares)

    return np.where(commands > 0, size("forward"), -size("reverse"))


def test_sdf_links_sum_to_one_body_in_our_axes(halocline):
    rov = imported(halocline, SDF)
    masses, places = np.array([18, 1, 1]), np.array([[0, 0, 0.1], [-0.3, -0.2, 0], [-0.3, 0.2, 0]])
    center = masses @ places / 20
    inertia = np.diag([0.32, 0.52, 0.62])
    for mass, arm in zip(masses, places - center, strict=True):
        inertia += mass * (arm @ arm * np.eye(3) - np.outer(arm, arm))
    can = np.pi * 0.05**2 * 0.6
    assert (rov["name"], rov["mass"], rov["water_density"]) == ("rov", 20, 1010)
    assert rov["center_of_gravity"] == pytest.approx(center)
    assert numbers(rov["inertia"]) == pytest.approx(inertia, abs=1e-8)
    assert rov["volume"] == pytest.approx(0.015 + can)
    assert rov["center_of_buoyancy"] == pytest.approx(np.array([-0.3 * can, 0, -0.0015]) / (0.015 + can))
    assert np.diag(rov["added_mass"]) == pytest.approx([4, 6, 9, 0.1, 0.2, 0.3])
    assert (rov["added_mass"][0][4], rov["linear_drag"][0][4], rov["linear_drag"][2][2]) == (-0.2, -0.1, 4)
    assert rov["quadratic_drag"] == [20, 30, 40, 0, 0, 0]


def test_sdf_thrusters_take_their_joints_limits_and_propeller_signs(halocline):
    rov = imported(halocline, SDF)
    assert column(rov, "position") == pytest.approx(np.array([[-0.3, -0.2, 0], [-0.3, 0.2, 0]]))
    assert column(rov, "direction") == pytest.approx(np.array([[1, 0, 0], [1, 0, 0]]))
    assert column(rov, "forward") == pytest.approx([40, 0.004 * 1000 * 0.1**4 * 300**2])
    assert column(rov, "reverse") == pytest.approx([30, 0.004 * 1000 * 0.1**4 * 200**2])
    assert list(column(rov, "linear_share")) == [1, 0]


def test_automatic_inertia_and_a_mesh_hull(halocline):
    start, end = SDF.index("<inertial>"), SDF.index("</inertial>")
    automatic = imported(halocline, SDF[:start] + '<inertial auto="true"><density>900</density>' + SDF[end:])
    assert automatic["mass"] == pytest.approx(2 + 900 * automatic["volume"])
    write(halocline, "mesh.sdf", SDF.replace("<box><size>0.5 0.3 0.1</size></box>", "<mesh><uri>a.dae</uri></mesh>"))
    found = halocline.json("check", "mesh.sdf")
    assert found["net_buoyancy"] == pytest.approx(0, abs=1e-4)
    assert any("taken to be neutral" in note for note in found["notes"])


def test_includes_are_followed_or_named(halocline):
    start = SDF.index('<model name="pod">')
    pod = SDF[start : SDF.index("</model>", start) + len("</model>")]
    include = "<include><uri>model://pod</uri><pose relative_to='stern'>0 -0.2 0 0 0 0</pose></include>"
    write(halocline, "worlds/pool.sdf", SDF.replace(pod, include + "<include><uri>model://lamp</uri></include>"))
    assert "pod" in halocline.refusal("check", "worlds/pool.sdf")
    write(halocline, "models/pod/model.sdf", f'<sdf version="1.9">{pod.replace("-0.2", "9")}</sdf>')
    done = halocline("import", "worlds/pool.sdf")
    assert yaml.safe_load(done.stdout) == imported(halocline, SDF)
    assert "model://lamp" in done.stderr
    write(halocline, "loop/model.sdf", "<sdf><model><include><uri>model://loop</uri></include></model></sdf>")
    assert "include one another" in halocline.refusal("check", "loop/model.sdf")


def test_urdf_geometry_is_turned_and_its_matrices_are_not(halocline):
    rov = imported(halocline, URDF)
    assert rov["inertia"] == [[3, -0.1, -0.2], [-0.1, 4, 0.3], [-0.2, 0.3, 5]]
    assert rov["center_of_buoyancy"] == [0, -0.01, -0.1]
    assert rov["added_mass"][0][4] == rov["added_mass"][4][0] == 1.001
    assert (rov["linear_drag"], rov["quadratic_drag"]) == ([5, 6, 7, 1, 2, 3], [50, 60, 70, 4, 5, 6])
    assert column(rov, "position") == pytest.approx(np.array([[-0.5, -0.3, 0], [-0.5, 0.3, 0], [0, 0, -0.2]]))
    assert column(rov, "direction") == pytest.approx(np.array([[1, 0, 0], [1, 0, 0], [0, 0, -1]]))
    basic, dead_zone, table = rov["thrusters"]
    assert [basic[key] for key in ("forward", "reverse", "linear_share", "lag")] == [100, 40, 0, 0.08]
    commands = np.linspace(-1, 1, 41)
    beyond = np.maximum((300 * commands) ** 2 - 900, 0)
    assert thrust(dead_zone, commands) == pytest.approx(np.where(commands > 0, 1e-3, -5e-4) * beyond, abs=0.1)
    expected = np.interp(100 * commands, [-100, -20, 20, 60, 100], [-30, 0, 0, 10, 50])
    assert thrust(table, commands) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("text", [SDF, URDF])
def test_xml_as_windows_saves_it_and_the_printed_yaml_give_the_same_vehicle(halocline, text):
    expected = imported(halocline, text)
    assert imported(halocline, text.replace("\n", "\r\n"), "utf-8-sig") == expected
    assert imported(halocline, text, "utf-16") == expected
    assert imported(halocline, "\n\n" + text) == expected
    write(halocline, "rov.yaml", halocline("import", "file").stdout)
    assert halocline.json("check", "rov.yaml") == halocline.json("check", "file") | {"notes": []}


def test_every_command_reports_what_was_dropped(halocline):
    write(halocline, "rov.sdf", SDF)
    write(halocline, "u.csv", "t,u1,u2\n0,1,1\n1,0,0\n")
    write(halocline, "short.yaml", "base: track-calm\nvehicle: {base: rov.sdf, mass: 19.9}\nlimits: {time: 1}\n")
    for arguments in (
        ["import", "rov.sdf"],
        ["check", "rov.sdf"],
        ["replay", "rov.sdf", "u.csv"],
        ["simulate", "short.yaml", "--controller", "pid"],
        ["simulate", "short.yaml", "--controller", "pid", "--vehicle", "rov.sdf"],
    ):
        done = halocline(*arguments)
        for dropped in ("rudder", "nVabsV", "yVV", "floor", "3.142"):
            assert dropped in done.stdout + done.stderr, arguments


ENTITIES = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SDF[: len(SDF) // 2], "cut short"),
        ("<sdf>" + "<model>" * 100_000, "more than 64 levels"),
        ("<sdf>" + "<a/>" * 300_000, "more than 200000 elements"),
        (f'<!DOCTYPE sdf [<!ENTITY e0 "x">{ENTITIES}]><sdf>&e12;</sdf>', "entities"),
        (URDF.replace("<gazebo>", "<xacro:hull/><gazebo>"), "run `xacro bad > robot.urdf`"),
        (URDF.replace('"50"', '"${mass}"'), "run `xacro bad > robot.urdf`"),
        (SDF.replace("<mass>18", "<mass>18,5"), 'bad:15: world.model.link.inertial.mass has "18,5"'),
        (SDF.replace("<mass>18", "<mass>-18"), "is -18 kg"),
        (SDF.replace('attached_to="hull"', 'attached_to="port"'), "relative to itself"),
        (SDF.replace("<joint_name>port", "<joint_name>left"), "no joint of that name"),
        (URDF.replace("-5 -6 -7 -1 -2 -3", "-5 -6 -7"), "give 6 or 36"),
        ('<sdf><model name="box"><link name="a"/></model></sdf>', "no thruster plugin"),
        ("base: bluerov2\nvoltage: 12\n", "no thrust_table"),
        ("base: rexrov\nthrusters: {1: {forward_curve: [0.5, 1]}}", "needs both"),
        ("base: rexrov\nthrusters: {1: {linear_share: 1, forward_curve: [1, 0.5], reverse_curve: [0, 1]}}", "never"),
        ("a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12)), "1000000"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_vehicles_are_refused_with_their_cause(halocline, text, cause):
    assert cause in halocline.refusal("check", write(halocline, "bad", text))


def test_a_hull_without_drag_has_no_top_speed(halocline):
    write(halocline, "v.yaml", "base: bluerov2-heavy\nlinear_drag: &z [0, 0, 0, 0, 0, 0]\nquadratic_drag: *z\n")
    assert halocline.json("check", "v.yaml")["speed_ahead"] is None
    assert "16.00" not in halocline("check", "v.yaml").stdout


def test_the_gazebo_heavy_has_ardusubs_signs_and_trains(halocline):
    model = sample("gazebo/bluerov2_heavy.sdf")
    signs = np.sign(allocation(yaml.safe_load(halocline("import", model).stdout)))
    assert signs[[0, 1, 5], :4].T.tolist() == [[-1, 1, 1], [-1, -1, -1], [1, 1, -1], [1, -1, 1]]
    assert signs[[3, 4, 2], 4:].T.tolist() == [[1, -1, 1], [-1, -1, 1], [1, 1, 1], [-1, 1, 1]]
    trained = halocline.json("train", "field", "--vehicle", model, *QUICK)
    assert trained["goal_rate"] == 1
    assert any("added mass is zero" in note for note in trained["notes"])


@pytest.mark.parametrize("controller", ["pid", "mpc"])
def test_a_vehicle_without_lag_does_not_oscillate_in_the_field(halocline, controller):
    flown = ["--vehicle", sample("gazebo/bluerov2_heavy.sdf"), "--episodes=4", "--set=route.length=10"]
    metrics = halocline.json("simulate", "field", "--controller", controller, *flown)
    assert metrics["goal_rate"] == 1
    assert metrics["mean_error"] < 0.03


def test_rexrov_has_uuv_simulators_allocation(halocline):
    published = numbers(yaml.safe_load(sample("uuv-simulator/rexrov_TAM.yaml").read_text())["tam"])
    ours = allocation(yaml.safe_load(halocline("show", "rexrov").stdout))
    assert np.diag([1, -1, -1, 1, -1, -1]) @ ours == pytest.approx(published, abs=2e-6)


PULSES = np.arange(1100, 1901, 10)


def saturating(voltage, commands):
    """N. Neither a line nor a parabola, with a wider dead band in reverse."""
    beyond = np.where(commands > 0, np.maximum(commands - 0.05, 0), np.minimum(commands + 0.1, 0))
    return 3 * voltage * np.tanh(2 * beyond)


def table(header, row, voltages=(12, 16)):
    rows = [row(volts, pulse, saturating(volts, (pulse - 1500) / 400)) for volts in voltages for pulse in PULSES]
    return "\n".join([header, *rows])


LONG = table("supply_V,pwm_us,thrust_N,power_W", lambda v, p, f: f"{v},{p},{f:.6f},{1.1 * abs(f) ** 1.5:.6f}")


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        "\ufeffBollard test\r\n\r\n"
        + table(
            " PWM (µs);Voltage (V);Force (Kg f)",
            lambda v, p, f: f"{p};{v + p / 1e5};{f / 9.80665:.6f}".replace(".", ","),
        ),
        table("PWM\tThrust 12V (N)\tThrust (N) @ 16 V", lambda _, p, f: f"{p}\t{f}\t{f * 16 / 12}", [12]),
        table("Throttle (%),Volts,Thrust [lbf]", lambda v, p, f: f"{(p - 1500) / 4},{v},{abs(f) / 4.44822}"),
    ],
    ids=["long", "spreadsheet", "wide", "sizes"],
)
def test_tables_in_any_layout_give_their_curves(halocline, text):
    commands = np.linspace(-1, 1, 201)
    for thruster, voltage in zip(imported(halocline, text).values(), (12, 16), strict=True):
        assert thrust(thruster, commands) == pytest.approx(saturating(voltage, commands), abs=0.02 * 3 * voltage)


@pytest.mark.parametrize("voltages", [(12, 12), (12, 16)], ids=["up and down", "two batteries"])
def test_a_batterys_sag_does_not_split_its_sweep(halocline, voltages):
    commands = np.array([-1, -0.5, 0, 0.5, 1])
    rows = [f"{u},{v * (1 - 0.05 * u**4)},{saturating(v, u)}\n" for v in voltages for u in commands]
    keys = imported(halocline, "ESC signal,Voltage (V),Thrust (N)\n" + "".join(rows))
    thrusters = [keys] if "forward" in keys else keys.values()
    for thruster, voltage in zip(thrusters, sorted(set(voltages)), strict=True):
        assert thrust(thruster, commands) == pytest.approx(saturating(voltage, commands), abs=0.01)


def test_a_vehicle_flies_its_table_and_its_run_stands_alone(halocline):
    write(halocline, "rov/t.csv", LONG)
    write(halocline, "rov/v.yaml", "base: bluerov2-heavy\nthrust_table: t.csv\nvoltage: 15\nlocked: [pitch]\n")
    write(halocline, "u.csv", "t,u1,u2,u3,u4,u5,u6,u7,u8\n0,-.5,-.5,.5,.5,0,0,0,0\n9,0,0,0,0,0,0,0,0\n")
    speed = np.genfromtxt(io.StringIO(halocline("replay", "rov/v.yaml", "u.csv").stdout), delimiter=",", names=True)[
        "u"
    ]
    push = np.sqrt(2) * (saturating(15, np.array(0.5)) - saturating(15, np.array(-0.5)))
    assert 13.7 * speed[-1] + 141 * speed[-1] ** 2 == pytest.approx(push, rel=0.005)
    trained = halocline.json("train", "field", "--vehicle", "rov/v.yaml", "--out", "run", *QUICK)
    (halocline.folder / "rov/t.csv").unlink()
    again = halocline.json("simulate", "run/scenario.yaml", "--controller", "run/controller.safetensors")
    assert again["mean_error"] == trained["mean_error"]
    assert yaml.safe_load((halocline.folder / "run/scenario.yaml").read_text())["vehicle"]["thrusters"][7][
        "reverse_power"
    ] == pytest.approx(1.1)


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        (LONG, "", "give the voltage"),
        (LONG, "voltage: 24", "from 12 to 16 V only"),
        (LONG.replace("thrust_N", "thrust"), "voltage: 12", "names no unit"),
        ("pwm,thrust_N\n1500,0\n1900,40\n", "", "one way at most"),
        ("pwm,thrust_N\n0,0\n100,40\n", "", "t.csv:3: the command is 100"),
    ],
    ids=lambda value: value[:24],
)
def test_ambiguous_tables_are_refused(halocline, text, keys, cause):
    write(halocline, "t.csv", text)
    assert cause in halocline.refusal("check", write(halocline, "v.yaml", f"base: rexrov\nthrust_table: t.csv\n{keys}"))


def test_the_t200s_table_is_followed_at_every_voltage(halocline):
    path = sample("t200/t200.csv")
    rows = np.genfromtxt(path, delimiter=",", names=True)
    for name, thruster in yaml.safe_load(halocline("import", path).stdout).items():
        sweep = rows[rows["supply_V"] == float(name.split()[0])]
        misfit = thrust(thruster, (sweep["pwm_us"] - 1500) / 400) - 9.80665 * sweep["thrust_kgf"]
        assert np.sqrt(np.mean(misfit**2)) < 0.15
