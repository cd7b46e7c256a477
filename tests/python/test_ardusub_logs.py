"""ArduSub's .tlog and .BIN logs, through `import` and `identify`. pymavlink reads and writes them for comparison."""

import io
import os
import runpy
from pathlib import Path

import numpy as np
import pytest
from pymavlink import mavutil
from pymavlink.dialects.v20 import ardupilotmega as mavlink
from scipy.spatial.transform import Rotation

BENCH = Path(__file__).resolve().parents[2] / "bench"
SIX_THRUSTERS = BENCH.parent / "tests/cases/six-thruster.yaml"
LOGS, FIT = runpy.run_path(str(BENCH / "ardusub_logs.py")), runpy.run_path(str(BENCH / "identify_coverage.py"))
telemetry, DataFlash = LOGS["telemetry"], LOGS["DataFlash"]
WRITERS = pytest.mark.parametrize("write", [LOGS["tlog"], LOGS["dataflash"]], ids=["tlog", "dataflash"])
SUBMARINE = mavlink.MAVLink_heartbeat_message(12, 3, 128, 0, 4, 3)


def real_log(name):
    path = Path(os.environ.get("HALOCLINE_TEST_DATA", "absent")) / "ardusub" / name
    if not path.exists():
        pytest.skip("HALOCLINE_TEST_DATA does not hold ArduSub's logs")
    return path


def imported(halocline, log):
    """Gives a function from columns' names to the rows that have them, with the time first; and the notes."""
    if isinstance(log, bytes):
        (halocline.folder / "dive").write_bytes(log)
    done = halocline("import", "dive" if isinstance(log, bytes) else log)
    table = np.atleast_1d(np.genfromtxt(io.StringIO(done.stdout), delimiter=",", names=True))

    def columns(names):
        values = np.column_stack([table[name] for name in ["t", *names.split()]])
        return values[~np.isnan(values[:, 1])]

    return columns, done.stderr


def read_by_pymavlink(path):
    reader, messages = mavutil.mavlink_connection(str(path)), {}
    while message := reader.recv_msg():
        messages.setdefault(message.get_type(), []).append(message)
    reader.close()
    return lambda kind, fields: np.array([[getattr(m, f) for f in fields.split()] for m in messages[kind]], object)


def same(ours, theirs, scales):
    np.testing.assert_allclose(ours, theirs.astype(float) * scales, rtol=1e-9, atol=1e-12)


def check_commands(columns, outputs, parameters):
    count = outputs.shape[1] - 1
    directions = [parameters[f"MOT_{n + 1}_DIRECTION"] for n in range(count)]
    ours = columns(" ".join(f"u{n + 1}" for n in range(count)))
    same(ours, outputs - [0, *[1500] * count], [1e-6, *np.divide(directions, 400)])


def test_a_real_telemetry_log_gives_pymavlinks_values(halocline):
    path = real_log("heavy.tlog")
    (columns, _), theirs = imported(halocline, path), read_by_pymavlink(path)
    attitude = theirs("ATTITUDE", "time_boot_ms roll pitch yaw rollspeed pitchspeed yawspeed")
    same(columns("roll pitch yaw p q r"), attitude, [1e-3, *[1] * 6])
    motion = theirs("LOCAL_POSITION_NED", "time_boot_ms x y z vx vy vz").astype(float)
    same(columns("north east down"), motion[:, :4], [1e-3, 1, 1, 1])
    attitude = attitude.astype(float)
    euler = [np.interp(motion[:, 0], attitude[:, 0], np.unwrap(attitude[:, i])) for i in (1, 2, 3)]
    body = Rotation.from_euler("xyz", np.transpose(euler)).inv().apply(motion[:, 4:].copy())
    np.testing.assert_allclose(columns("u v w")[:, 1:], body, atol=1e-9)
    outputs = theirs("SERVO_OUTPUT_RAW", "time_usec " + " ".join(f"servo{n}_raw" for n in range(1, 9)))
    check_commands(columns, outputs, dict(theirs("PARAM_VALUE", "param_id param_value")))


def test_a_real_dataflash_log_gives_pymavlinks_values(halocline):
    path = real_log("standard.BIN")
    (columns, notes), theirs = imported(halocline, path), read_by_pymavlink(path)
    degrees = [1e-6, *[np.pi / 180] * 3]
    same(columns("roll pitch yaw"), theirs("ATT", "TimeUS Roll Pitch Yaw"), degrees)
    same(columns("p q r"), theirs("RATE", "TimeUS R P Y"), degrees)
    same(columns("north east down"), theirs("XKF1", "TimeUS PN PE PD"), [1e-6, 1, 1, 1])
    own = theirs("XKF1", "Roll Pitch Yaw VN VE VD").astype(float)
    body = Rotation.from_euler("xyz", own[:, :3], degrees=True).inv().apply(own[:, 3:].copy())
    np.testing.assert_allclose(columns("u v w")[:, 1:], body, atol=1e-5)
    check_commands(columns, theirs("RCOU", "TimeUS C1 C2 C3 C4 C5 C6"), dict(theirs("PARM", "Name Value")))
    assert "no DVL or position fix" in notes


@pytest.mark.parametrize(("name", "vehicle"), [("heavy.tlog", "bluerov2-heavy"), ("standard.BIN", SIX_THRUSTERS)])
def test_the_real_logs_lack_excitation(halocline, name, vehicle):
    assert "no excitation" in halocline.refusal("identify", real_log(name), "--vehicle", vehicle)


def test_a_model_without_a_dead_band_finds_no_excitation_either(halocline):
    log = real_log("heavy.tlog")
    model = log.parents[1] / "gazebo/bluerov2_heavy.sdf"
    assert "no excitation" in halocline.refusal("identify", log, "--vehicle", model)


def test_the_log_of_a_six_thruster_vehicle_is_not_a_heavys(halocline):
    assert "fewer thrusters" in halocline.refusal("identify", real_log("standard.BIN"), "--vehicle", "bluerov2-heavy")


def flown(halocline, reach=lambda _: 400):
    """A noisy flight of the manoeuvre in whole microseconds of pulse, across the wrap of a 32-bit clock."""
    table = np.loadtxt(FIT["MANOEUVRE"], delimiter=",", skiprows=3)
    commands = table[:, 1:] = np.rint(table[:, 1:] * reach(table[:, 1:])) / reach(table[:, 1:])
    np.savetxt(halocline.folder / "sent.csv", table, delimiter=",", header="t,u1,u2,u3,u4,u5,u6,u7,u8")
    lines = halocline("replay", "bluerov2-heavy", "sent.csv", "--current", "0.2,-0.1,0").stdout.splitlines()
    motion = np.loadtxt(lines[1:], delimiter=",")
    motion[:, 0] += 4250
    motion[:, 1:] += FIT["NOISE"] * np.random.default_rng(0).normal(size=(len(motion), 12))
    return motion, commands


@WRITERS
def test_an_excited_log_gives_the_vehicle_back(halocline, tmp_path, write):
    directions, motors = np.array([-1, -1, 1, 1, -1, 1, 1, -1]), [1, 0, 2, 3, 7, 5, 6, 4]
    motion, commands = flown(halocline, lambda commands: np.where(commands * directions > 0, 450, 500))
    (tmp_path / "wrong.yaml").write_text(FIT["WRONG_MODEL"])
    parameters = {"MOT_PWM_MIN": 1000, "MOT_PWM_MAX": 1950}
    parameters |= {f"MOT_{n + 1}_DIRECTION": float(directions[n]) for n in range(8)}
    parameters |= {f"SERVO{n + 1}_FUNCTION": 33 + motors[n] for n in range(8)}
    sent = (commands * directions)[:, motors]
    (tmp_path / "dive").write_bytes(write(motion, 1500 + sent * np.where(sent > 0, 450, 500), parameters))
    found = halocline.json("identify", "dive", "--vehicle", "wrong.yaml", "--set", "starts=1", "--set", "folds=0")
    translation = [f"{key}.{axis}" for key in ("added_mass", "quadratic_drag") for axis in ("surge", "sway", "heave")]
    for key in [*translation, "thrust_gain", "thruster_lag", "current.north"]:
        assert found["parameters"][key] == pytest.approx(FIT["TRUTH"][key], rel=0.05), key
    assert any("1000 and 1950 us" in note for note in found["notes"])


def attitude(seconds, roll, **sender):
    return telemetry(int(1e6 * seconds), mavlink.MAVLink_attitude_message(int(1e3 * seconds), roll, *[0] * 5), **sender)


def outputs(seconds, pulse):
    return telemetry(
        int(1e6 * seconds), mavlink.MAVLink_servo_output_raw_message(int(1e6 * seconds), 0, pulse, *[0] * 7)
    )


def test_only_the_submarines_sound_frames_are_read(halocline):
    boat = telemetry(0, mavlink.MAVLink_heartbeat_message(11, 3, 128, 0, 4, 3), system=2)
    boat += b"".join(attitude(t, 1, system=2) + attitude(t, 1, component=197) for t in range(1, 9))
    spoilt = bytearray(attitude(2, 0.5))
    spoilt[-4] ^= 1
    old = attitude(4, 0)[:8] + mavlink.MAVLink_attitude_message(4000, 0.75, *[0] * 5).pack(
        mavlink.MAVLink(None, 1, 1), True
    )
    log = boat + telemetry(0, SUBMARINE) + attitude(1, 0.25) + spoilt + b"junk" + attitude(3, 0.5) + old
    columns, notes = imported(halocline, log + attitude(5, 1)[:-3])
    assert columns("roll").tolist() == [[1, 0.25], [3, 0.5], [4, 0.75]]
    for part in ["only system 1, component 1", f"{len(spoilt) + 4} bytes", "cut short"]:
        assert part in notes
    assert "not a submarine's" in imported(halocline, boat)[1]
    (halocline.folder / "dive").write_bytes(spoilt * 9)
    assert "bad checksums" in halocline.refusal("import", "dive")


def test_a_restart_and_a_changed_direction_are_followed(halocline):
    forward, back = (telemetry(0, mavlink.MAVLink_param_value_message(b"MOT_1_DIRECTION", v, 9, 0, 0)) for v in (1, -1))
    log = attitude(100, 0) + outputs(100, 1700) + forward + attitude(101, 0) + back + outputs(102, 1700)
    columns, notes = imported(halocline, log + attitude(3, 0) + outputs(4, 1300))
    assert columns("u1").tolist() == [[100, 0.5], [102, -0.5], [107, 0.5]]
    assert "restarts" in notes
    assert "change during the log" in notes


def test_older_labels_further_cores_and_damage(halocline):
    log = DataFlash(
        {
            "ATT": ("Iffff", "TimeMS,DesRoll,Roll,Pitch,Yaw"),
            "IMU": ("QBfff", "TimeUS,I,GyrX,GyrY,GyrZ"),
            "NKF1": ("QBffffff", "TimeUS,C,VN,VE,VD,PN,PE,PD"),
            "RCOU": ("QHH", "TimeUS,Ch1,Ch2"),
        }
    )
    first = log.record("ATT", 1000, 9, 0, 0, 90) + log.record("RCOU", 10**6, 1900, 1400)
    cores = b"".join(
        log.record("NKF1", 10**6, n, 1 + n, 0, 0, 5, 6, 7) + log.record("IMU", 10**6, n, n, 1, 2) for n in (0, 1)
    )
    cut = log.record("RCOU", 2 * 10**6, 1100, 1100)[:-3]
    columns, notes = imported(halocline, log.header + first + cut + cores + b"\xff" * 99)
    assert columns("north u v p q u1 u2") == pytest.approx(np.array([[1, 5, 0, -1, 0, 1, 1, -0.25]]))
    assert f"{len(cut)} bytes" in notes
    assert "lacks MOT_n_DIRECTION for thrusters 1, 2" in notes


def test_motion_that_was_not_measured_is_not_fitted(halocline, tmp_path):
    motion, commands = flown(halocline)
    unaided = telemetry(4250 * 10**6, mavlink.MAVLink_ekf_status_report_message(167, *[0] * 5))
    (tmp_path / "dive").write_bytes(unaided + LOGS["tlog"](motion[:900], 1500 + 400 * commands[:900], {}))
    assert "no DVL or position fix" in halocline.refusal("identify", "dive", "--vehicle", "bluerov2-heavy")


def test_time_on_deck_is_left_out(halocline, tmp_path):
    motion, commands = flown(halocline)
    motion[:300, 1:] = 0
    deck, dive = (LOGS["tlog"](motion[rows], 1500 + 400 * commands[rows], {}) for rows in (slice(300), slice(300, 900)))
    armed = telemetry(4250 * 10**6, SUBMARINE)
    disarmed = telemetry(4250 * 10**6, mavlink.MAVLink_heartbeat_message(12, 3, 0, 0, 3, 3))
    (tmp_path / "dive").write_bytes(deck.replace(armed, disarmed) + dive)
    found = halocline.json("identify", "dive", "--vehicle", "bluerov2-heavy", "--set", "starts=1", "--set", "folds=0")
    assert any(note.startswith("33.2% of the log was left out") for note in found["notes"])


@WRITERS
def test_a_log_cut_off_before_its_data_is_refused(halocline, tmp_path, write):
    (tmp_path / "dive").write_bytes(write(np.ones((2, 13)), np.full((2, 8), 1500), {})[:40])
    assert "cut short" in halocline.refusal("import", "dive")
