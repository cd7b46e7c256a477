"""`identify` for gliders: simulated dives with a known answer, the forms that logs take, and real logs."""

import datetime
import os
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy.integrate import solve_ivp

QUICK = ["--vehicle", "slocum", "--set", "starts=1", "--set", "folds=0", "--threads", "1"]
HEADER = "t,depth_m,pitch_rad,ballast_cm3,battery_pos_m"
EPOCH = 1560643000  # a few minutes before midnight
DRAG, EXCESS, ZERO = 9.0, 0.04, 0.003


def density(depth):
    return 1025 + 0.04 * (depth - 20)


def rate(t, x, times, ballast, battery):
    """The stock slocum's simplified equations in stratified water, with another drag and trim."""
    depth, pitch, v1, v3, q = x
    pumped = -1e-6 * density(depth) * np.interp(t, times, ballast)
    weight = 9.81 * (pumped + EXCESS + (56 - EXCESS) * (1 - density(depth) / 1025))
    attack, speed = np.arctan2(v3, v1), np.hypot(v1, v3)
    drag, lift = (DRAG + 150 * attack**2) * speed, 250 * attack * speed
    ahead, below = 9 * (np.interp(t, times, battery) - ZERO) + 0.7 * pumped, 9 * 0.04
    torque = -80 * (attack + q) * speed**2 + (55 - 9) * v1 * v3 - v1 * q * (ahead + below)
    return [
        v3 * np.cos(pitch) - v1 * np.sin(pitch),
        q,
        (lift * v3 - drag * v1 - weight * np.sin(pitch) - 116 * q * v3) / 61,
        (weight * np.cos(pitch) - lift * v1 - drag * v3 + 61 * q * v1) / 116,
        (torque - 9.81 * (ahead * np.cos(pitch) + below * np.sin(pitch))) / 20,
    ]


@pytest.fixture(scope="module")
def rows():
    """Four dives at different angles, irregularly sampled, with a gap after each."""
    random, dives = np.random.default_rng(0), []
    for number, (pump, slide) in enumerate([(230, 0.004), (150, 0.012), (240, -0.002), (190, 0.008)]):
        times = np.cumsum(random.uniform(3, 5, 130)).round(2)
        climbing = np.clip((np.arange(130) - 60) / 4, 0, 1)
        ballast, battery = pump * (2 * climbing - 1), ZERO + slide * (1 - 2 * climbing)
        flown = solve_ivp(
            rate,
            times[[0, -1]],
            [-4, -0.4, 0.3, 0.01, 0],
            t_eval=times,
            args=(times, ballast, battery),
            rtol=1e-6,
            atol=1e-8,
        )
        depth, pitch = flown.y[:2] + random.normal(size=(2, 130)) * [[0.005], [0.001]]
        dives.append(np.column_stack([times + 1000 * number, depth, pitch, ballast, battery])[depth > 0])
    return np.concatenate(dives)


def write(path, header, rows, delimiter=","):
    path.write_text("\n".join([header, *(delimiter.join(map(str, row)) for row in rows)]) + "\n")
    return path


def test_it_finds_a_simulated_glider_and_writes_a_file_that_flies(halocline, rows, tmp_path):
    write(tmp_path / "<log>.csv", HEADER, rows)
    write(tmp_path / "profile.csv", "depth,density", [(0, density(0)), (20, 1025), (100, density(100))])
    (tmp_path / "start.yaml").write_text("base: slocum\nequations: simplified\ndrag: 5\npump_arm: 0.4\n")
    found = halocline.json(
        "identify", "<log>.csv", "--vehicle", "start.yaml", "--ctd", "profile.csv", "--set", "starts=2", "--out", "fit"
    )
    assert found["fit"]["dives"] == 4
    assert found["left_out"]["depth_rmse"] < 0.1 < found["starting_model"]["depth_rmse"]
    fitted = yaml.safe_load((tmp_path / "fit/vehicle.yaml").read_text())
    assert fitted["drag"] == pytest.approx(DRAG, rel=0.05)
    assert fitted["moving_mass_zero"] == pytest.approx(ZERO, abs=2e-4)
    assert fitted["excess_mass"] + 56 * (fitted["water_density"] / 1025 - 1) == pytest.approx(EXCESS, abs=0.005)
    assert "drag" not in found["undetermined"]
    assert "heave_added_mass" in found["undetermined"]
    report = (tmp_path / "fit/report.html").read_text()
    assert "Dive 4: pitch" in report
    assert "<log>" not in report
    halocline("simulate", "glider-field", "--vehicle", "fit/vehicle.yaml", "--controller", "ekf-pd", "--episodes", 1)


def dated(time, form):
    moment = datetime.datetime.fromtimestamp(EPOCH + time, datetime.UTC)
    return f"{moment:{form}}.{round(moment.microsecond / 1e4):02}"


def dbd2asc(folder, rows):
    spare = 100
    header = "dbd_label: DBD_ASC(dinkum_binary_data_ascii)file\nnum_label_lines: 3\n"
    header += "m_ballast_pumped m_battpos m_de_oil_vol m_depth m_depth_rate m_pitch m_present_time "
    header += "".join(f"x_{i} " for i in range(spare)) + "\ncc in cc m m/s rad timestamp " + "X " * spare
    header += "\n4 4 4 4 4 4 8 " + "4 " * spare
    lines = [(0, r / 0.0254, b, z, "NaN", p, EPOCH + t, *["NaN"] * spare, "") for t, z, p, b, r in rows]
    return [write(folder / "log.dba", header, lines, " ")]


def slocum_names_on_sparse_rows(folder, rows):
    lines = [line for t, z, p, b, r in rows for line in [(t, z, "", b, "", 7), (t, "", p, "", r / 0.0254, "n/a")]]
    return [write(folder / "log.csv", "m_present_time,m_depth,m_pitch,m_ballast_pumped,m_battpos,pressure", lines)]


def seaexplorer_files_out_of_order(folder, rows):
    lines = [(dated(t, "%d/%m/%Y %H:%M:%S"), 100, np.degrees(p), z, b, 50 + r / 0.00076, "") for t, z, p, b, r in rows]
    header = "Timestamp;NavState;Pitch;Depth;BallastPos;LinPos;"
    return [write(folder / "a.gli", header, lines[60:], ";"), write(folder / "b.gli", header, lines[:60], ";")]


def mapped_with_times_of_day(folder, rows):
    lines = [(dated(t, "%H:%M:%S"), -z / 0.3048, np.degrees(p), -b / 1000, 1000 * r) for t, z, p, b, r in rows]
    path = write(folder / "log.tsv", "Clock\tZ\tTilt (deg)\tflooded_l\tslide", lines, "\t")
    columns = ["time=Clock", "depth=-Z:ft", "pitch=Tilt (deg)", "ballast=-flooded_l", "battery=slide:mm"]
    return [path, *(word for column in columns for word in ("--column", column))]


def pressure_and_decimal_commas(folder, rows):
    lines = [[str(x).replace(".", ",") for x in (t, z * 1025 * 9.81 / 1e5, p, b, r)] for t, z, p, b, r in rows]
    return [write(folder / "log.csv", "time;pressure;pitch;ballast;battery\n[s];[bar];[rad];[ml];[m]", lines, ";")]


@pytest.mark.parametrize(
    "form",
    [
        dbd2asc,
        slocum_names_on_sparse_rows,
        seaexplorer_files_out_of_order,
        mapped_with_times_of_day,
        pressure_and_decimal_commas,
    ],
)
def test_every_form_of_a_log_reads_the_same(halocline, rows, tmp_path, form):
    rows = rows[rows[:, 0] < 1000]
    plain = halocline.json("identify", write(tmp_path / "plain.csv", HEADER, rows), *QUICK)
    other = halocline.json("identify", *form(tmp_path, rows), *QUICK)
    assert other["starting_model"] == pytest.approx(plain["starting_model"], rel=1e-5)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda rows: rows * [1, 0.01, 1, 1, 1], "no usable dive: the greatest depth"),
        (lambda rows: rows[:6], "no usable dive: no stretch"),
        (lambda rows: rows * [1, 1, 1, 0, 1], "no excitation"),
        (lambda rows: rows * [1, -1, 1, 1, 1], "cannot be a depth"),
        (lambda rows: rows * [1, 1, 57.3, 1, 1], "cannot be a pitch"),
        (lambda rows: rows * [1, 1, -1, 1, 1], "--column 'pitch=-pitch_rad'"),
        (lambda rows: rows * [1, 1, 1, -1, 1], "--column 'ballast=-ballast_cm3'"),
        (lambda rows: rows * [1, 1, np.nan, 1, 1], "the column pitch_rad is empty"),
        (lambda rows: rows[::-1], "log.csv:3: the time goes back"),
        (lambda rows: [("05/06/2019 10:00:00", *rows[0, 1:])], "--column 'time=t:dmy'"),
        (lambda rows: rows[:0], "no rows follow the header"),
    ],
)
def test_a_log_that_cannot_be_fitted_is_refused_with_the_reason(halocline, rows, tmp_path, change, reason):
    write(tmp_path / "log.csv", HEADER, change(rows))
    assert reason in halocline.refusal("identify", "log.csv", *QUICK)
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--column", "deep=Z"], "the channel is one of"),
        (["--column", "depth=Z"], "lacks the column that --column depth=Z names"),
        (["--column", "depth=depth_m:cubits"], 'the unit "cubits"'),
        (["--set", "hold=drg"], "the nearest that is, is drag"),
        (["--set", "start=3"], "starts"),
        (["log.csv"], "the same things at the same times"),
        (["--validate", "a.csv", "b.csv"], "would be fitted"),
    ],
)
def test_bad_arguments_are_refused(halocline, rows, tmp_path, words, reason):
    write(tmp_path / "log.csv", HEADER, rows + np.array([EPOCH, 0, 0, 0, 0]))
    assert reason in halocline.refusal("identify", "log.csv", *words, *QUICK)


def test_threads_do_not_change_the_result(halocline, rows, tmp_path):
    write(tmp_path / "log.csv", HEADER, rows)
    one, three = (halocline.json("identify", "log.csv", *QUICK, "--threads", count) for count in (1, 3))
    assert one | {"seconds": 0} == three | {"seconds": 0}


@pytest.fixture
def data():
    if not os.environ.get("HALOCLINE_TEST_DATA"):
        pytest.skip("HALOCLINE_TEST_DATA does not name the folder of real logs")
    return Path(os.environ["HALOCLINE_TEST_DATA"])


def test_a_real_slocum_predicts_its_next_dives(halocline, data):
    logs = [data / "slocum/fit.csv", "--validate", data / "slocum/holdout.csv"]
    found = halocline.json("identify", *logs, "--vehicle", "slocum")
    assert (found["validation"]["dives"], found["validation"]["samples"]) == (9, 1185)
    assert found["validation"]["depth_rmse"] <= 0.30
    assert found["validation"]["pitch_rmse"] <= 0.012
    assert {"induced_drag", "moment_slope", "pitch_inertia", "heave_added_mass"} <= set(found["undetermined"])
    # Given the water, stratification no longer passes for compressibility.
    with_water = halocline.json("identify", *logs, "--ctd", data / "slocum/ctd.csv", *QUICK)
    assert abs(with_water["parameters"]["compressibility"]) < 0.3 * abs(found["parameters"]["compressibility"])


def test_the_papers_fit_all_but_ignores_pitch(halocline, data):
    found = halocline.json("identify", data / "slocum/fit.csv", "--set", "fit=paper", *QUICK)
    assert len(found["parameters"]) == 11
    assert found["full_model"]["depth_rmse"] < 0.3
    assert found["full_model"]["pitch_rmse"] > 0.02
    assert found["full_model"] != found["simplified_model"]


def test_a_real_seaexplorer_file_is_read_as_it_is(halocline, data):
    found = halocline.json("identify", *(data / "seaexplorer").iterdir(), *QUICK)
    assert found["columns"]["pitch"]["unit"] == "deg"
    assert found["fit"]["dives"] == 1
    assert found["fit"]["depth_rmse"] < 2
