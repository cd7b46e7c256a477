"""`halocline sitl`, spoken to as ArduPilot's SITL speaks."""

import csv
import io
import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from standin import Physics, servo_packet

VEHICLE = "bluerov2-heavy-ardusub"
NEUTRAL = [1500] * 8
# Dives while it turns, rolls and moves, in a way that the mixer could not give.
TWISTING = [1700, 1400, 1620, 1580, 1660, 1740, 1700, 1620]


@pytest.fixture
def physics(halocline):
    with Physics(halocline.path, VEHICLE) as started:
        yield started


def test_the_motion_is_that_of_replay(halocline):
    commands = ",".join(str((pulse - 1500) / 400) for pulse in TWISTING)
    (halocline.folder / "u.csv").write_text(f"t,u1,u2,u3,u4,u5,u6,u7,u8\n0,{commands}\n2,{commands}\n")
    water = ["--current", "0.1,-0.2,0.3", "--density", "990"]
    *_, row = csv.DictReader(io.StringIO(halocline("replay", "bluerov2-heavy", "u.csv", *water).stdout))
    with Physics(halocline.path, VEHICLE, *water) as physics:
        state = [physics.step(TWISTING, 400) for _ in range(800)][-1]
    attitude = Rotation.from_quat(np.roll(state["quaternion"], -1))
    found = [state["timestamp"], *state["position"], *attitude.as_euler("ZYX")[::-1]]
    found += [*attitude.inv().apply(state["velocity"]), *state["imu"]["gyro"]]
    assert found == pytest.approx([float(value) for value in row.values()], abs=2e-3)


def test_the_imu_integrates_to_the_motion(physics):
    attitude, velocity = Rotation.identity(), np.zeros(3)
    for _ in range(1200):
        state = physics.step(TWISTING, 1200)
        attitude *= Rotation.from_rotvec(np.array(state["imu"]["gyro"]) / 1200)
        velocity += (attitude.apply(state["imu"]["accel_body"]) + np.array([0, 0, 9.81])) / 1200
    assert np.linalg.norm(state["velocity"]) > 0.3
    assert velocity == pytest.approx(state["velocity"], abs=0.01)


def test_the_answer_suits_a_parser_that_matches_substrings(physics):
    physics.socket.send(servo_packet(NEUTRAL, 400, 0))
    text = physics.socket.recv(4096).decode()
    assert re.fullmatch(r"\n\S+\n", text)
    for key in ["timestamp", "gyro", "accel_body", "position", "velocity", "quaternion"]:
        assert text.count(key) == 1
        assert text[text.index(key) + len(key) + 2] in "[0"


def test_off_is_neutral_and_both_packets_and_reversed_motors_agree(halocline):
    def fly(pulses, *options, channels=16):
        with Physics(halocline.path, VEHICLE, *options) as physics:
            return [physics.exchange(servo_packet(pulses, 50, count, channels)) for count in range(10)]

    assert fly([0] * 8) == fly(NEUTRAL)
    assert fly(TWISTING) == fly([1300, *TWISTING[1:]], "--directions", "-1,1,1,1,1,1,1,1", channels=32)
    assert fly([2500] * 8) == fly([1900] * 8)


def test_resent_late_and_corrupt_packets_change_nothing_and_a_restart_starts_again(physics):
    clean = [physics.exchange(servo_packet(TWISTING, 100, count)) for count in range(30)]
    for count, expected in enumerate(clean):
        packet = servo_packet(TWISTING, 100, count)
        assert physics.exchange(packet) == expected
        assert physics.exchange(servo_packet(NEUTRAL, 100, count)) == expected
        next_one = servo_packet(NEUTRAL, 100, count + 1)
        junk = [b"", next_one[:-1], next_one + b"\0", b"\0" + next_one[1:], servo_packet(NEUTRAL, 0, count + 1)]
        for ignored in junk + ([servo_packet(NEUTRAL, 100, count - 2)] if count > 3 else []):
            physics.socket.send(ignored)
    assert physics.exchange(servo_packet(TWISTING, 100, 100))["timestamp"] == pytest.approx(0.31)
    assert physics.exchange(servo_packet(TWISTING, 100, 50)) == clean[0]


def test_the_vehicle_cannot_leave_the_water(physics):
    depths = [physics.step([1500] * 4 + [1100] * 4, 50)["position"][2] for _ in range(500)]
    assert -0.37 < min(depths) < depths[-1] < -0.05
    assert abs(depths[-1] - depths[-50]) < 0.001


def test_mistakes_are_refused(halocline, physics):
    here = ["--listen", "127.0.0.1:0"]
    assert "is a glider" in halocline.refusal("sitl", "slocum", *here)
    assert "give HOST:PORT" in halocline.refusal("sitl", VEHICLE, "--listen", "127.0.0.1")
    assert "each of the 8 thrusters" in halocline.refusal("sitl", VEHICLE, *here, "--directions", "1,-1")
    assert "cannot listen on" in halocline("sitl", VEHICLE, "--listen", physics.address, status=1).stderr
