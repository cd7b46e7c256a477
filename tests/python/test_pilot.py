"""`halocline pilot` against a stand-in autopilot, on the loopback interface.

tests/ardusub/test_pilot.c has every check and hazard, and their timing, without sockets.
"""

import contextlib
import gc
import json
import os
import signal
import socket
import subprocess
import termios
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import yaml
from pymavlink import mavutil
from standin import NEUTRAL, NO_POSITION, PARAMETERS, Autopilot, Physics, motor_outputs, parse

VEHICLE = "bluerov2-heavy-ardusub"
CURRENT = ["--current", "0.15,-0.2,0"]
CORNERS = np.array([[0, 0, 0], [4, 0, 1], [4, 3, 1], [1, 5, 2]])
SURVEY = ["field", "--vehicle", VEHICLE, "--route", "route.csv", "--set", "route.corner_tolerance=0.1"]
HOVER = ["field-hover", "--vehicle", VEHICLE, "--controller", "pid", "--anchor", "here"]
SHADOW = ["--shadow", "--directions", "1,1,1,1,1,1,1,1"]
RELEASED = [0] * 6


class Dive:
    """The program, and an autopilot for it to talk to."""

    def __init__(self, halocline, stack, water=CURRENT, vehicle=VEHICLE, **settings):
        self.halocline, self.stack = halocline, stack
        self.autopilot = Autopilot(stack.enter_context(Physics(halocline.path, vehicle, *water)), **settings)
        stack.callback(self.autopilot.socket.close)
        np.savetxt(halocline.folder / "route.csv", CORNERS, "%g", ",", header="north,east,down", comments="")
        self.log = halocline.folder / "out/trajectory.csv"

    def start(self, *arguments, address=None, stderr=subprocess.PIPE):
        command = [self.halocline.path, "pilot", *arguments, "--connect", address or self.autopilot.address]
        self.process = subprocess.Popen(
            [*command, "--out", "out"], cwd=self.halocline.folder, stdout=subprocess.PIPE, stderr=stderr
        )
        self.stack.callback(self.process.kill)
        return self

    def run_until(self, condition):
        while not condition() and self.process.poll() is None:
            assert self.autopilot.time < 200
            self.autopilot.tick()

    def run_for(self, seconds):
        """From the start of the flight."""
        self.run_until(lambda: self.log.exists() and self.log.stat().st_size > 500)
        end = self.autopilot.time + seconds
        self.run_until(lambda: self.autopilot.time >= end)
        assert self.process.poll() is None, self.process.stderr.read()

    def finish(self, status):
        """Returns what it said, having checked that it sent nothing that it should not."""
        self.run_until(lambda: False)
        for _ in range(10):
            self.autopilot.tick()
        said = b"".join(filter(None, self.process.communicate())).decode()
        assert self.process.returncode == status, said
        for *_, message in self.autopilot.heard:
            assert message.get_type() in {"HEARTBEAT", "PARAM_REQUEST_READ", "COMMAND_LONG", "RC_CHANNELS_OVERRIDE"}
            assert getattr(message, "command", 511) in {511, 512}
        return said

    def assert_let_go(self, ending):
        *_, last = (sticks for *_, sticks in self.autopilot.commands if sticks != RELEASED)
        assert (last, self.autopilot.commands[-1][2]) == (NEUTRAL, RELEASED)
        assert self.metrics()["ending"] == ending

    def metrics(self):
        return json.loads((self.log.parent / "metrics.json").read_text())

    def rows(self):
        return np.genfromtxt(self.log, delimiter=",", names=True)

    def true_errors(self):
        """From the straight legs as they were drawn, which the planned route leaves at each corner."""
        began, ended = self.rows()["since_boot"][[0, -1]] - 100
        track = np.array([place for time, place in self.autopilot.track if began <= time <= ended])
        track += np.array(self.autopilot.offset) - self.metrics()["anchor"]
        assert np.linalg.norm(track[-1] - CORNERS[-1]) < 0.2
        distances = []
        for a, b in pairwise(CORNERS):
            share = np.clip((track - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
            distances.append(np.linalg.norm(track - a - np.outer(share, b - a), axis=1))
        return np.min(distances, axis=0)


@pytest.fixture
def dive(halocline):
    # A collection among PyTorch's objects could silence the autopilot for long enough to end a flight.
    gc.disable()
    with contextlib.ExitStack() as stack:
        stack.callback(gc.enable)
        yield lambda **settings: Dive(halocline, stack, **settings)


def test_the_stand_in_mixes_as_a_real_vehicle_did():
    if "HALOCLINE_TEST_DATA" not in os.environ:
        pytest.skip("HALOCLINE_TEST_DATA is not set")
    log = mavutil.mavlink_connection(str(Path(os.environ["HALOCLINE_TEST_DATA"]) / "ardusub/heavy.tlog"))
    armed, outputs, pairs = False, None, []
    while message := log.recv_match(type=["HEARTBEAT", "SERVO_OUTPUT_RAW", "RC_CHANNELS"]):
        if message.get_type() == "HEARTBEAT" and message.type == 12:
            armed = message.base_mode & 128
        elif message.get_type() == "SERVO_OUTPUT_RAW":
            outputs = [getattr(message, f"servo{n}_raw") for n in range(1, 9)]
        elif message.get_type() == "RC_CHANNELS" and armed:
            sticks = [getattr(message, f"chan{n}_raw") for n in range(1, 7)]
            pairs.append((sticks, outputs))
    log.close()
    parameters = {name: log.params[name] for name in PARAMETERS}
    assert len(pairs) == 32
    for sticks, outputs in pairs[:-1]:  # the last comes after disarming, but before the heartbeat that tells of it
        assert motor_outputs(sticks, parameters) == outputs


@pytest.mark.parametrize(("controller", "faults"), [("mpc", 0), ("pid", 0.03)])
def test_a_route_is_flown_in_a_current_beside_a_joystick(dive, controller, faults):
    flight = dive(faults=faults)
    flight.autopilot.offset = [100, -200, 0]
    assert "until the route's end" in flight.start(*SURVEY, "--controller", controller, "--anchor", "here").finish(0)
    flight.assert_let_go("goal")
    assert flight.true_errors().mean() < 0.05


def test_a_trained_controller_flies_and_identify_reads_its_log(dive, halocline):
    halocline("train", "field", "--vehicle", VEHICLE, "--episodes", 1, "--set", "adjoint.updates=100", "--out", "ours")
    flight = dive(noise=0.005)
    flight.start(*SURVEY, "--controller", "ours", "--anchor", "here").finish(0)
    assert flight.true_errors().mean() < 0.05
    fit = halocline.json("identify", flight.log, "--vehicle", VEHICLE, "--set", "starts=1", "--set", "scale=thrust")
    found = [fit["parameters"][name] for name in ["current.north", "current.east", "quadratic_drag.sway"]]
    assert found == pytest.approx([0.15, -0.2, 217], rel=0.2)


def test_a_route_in_latitude_and_longitude_needs_no_anchor_and_reversed_motors_are_undone(dive, halocline):
    directions = [-1, -1, 1, 1, -1, 1, 1, -1]
    option = "--directions=" + ",".join(map(str, directions))
    flight = dive(water=[option], parameters={f"MOT_{n}_DIRECTION": d for n, d in enumerate(directions, 1)})
    # On the equator, a thousandth of a degree is 110.574 m north and 111.319 m east.
    flight.autopilot.origin, flight.autopilot.offset = (-0.001, 9.999), [110.574, 111.319, 0]
    (halocline.folder / "route.csv").write_text("latitude,longitude,depth\n0,10,0.3\n0.00002,10,0.3\n")
    flight.start(*SURVEY, "--controller", "pid", option).finish(0)
    assert flight.autopilot.state["position"] == pytest.approx([2.21, 0, 0.3], abs=0.15)
    rows = flight.rows()
    assert np.mean(rows["u1"]) == pytest.approx(np.mean(rows["wanted1"]), rel=0.3)


def test_a_pose_is_held_with_six_thrusters(dive, halocline):
    vehicle = yaml.safe_load(halocline("show", VEHICLE).stdout) | {"mixer": "ardusub-vectored"}
    del vehicle["thrusters"][6:]
    for thruster in vehicle["thrusters"][4:]:
        thruster["position"][0] = 0
    vehicle["center_of_buoyancy"] = [0, 0, -0.05]  # since nothing else holds its pitch
    path = halocline.folder / "six.yaml"
    path.write_text(yaml.safe_dump(vehicle))
    flight = dive(vehicle=path, parameters={"FRAME_CONFIG": 1, "MOT_FV_CPLNG_K": 0}).start(*HOVER, "--vehicle", path)
    flight.run_for(6)
    flight.process.terminate()
    assert "The sticks are at neutral, and released" in flight.finish(1)
    assert flight.metrics()["mean_error"] < 0.05


def test_cut_telemetry_brings_neutral(dive):
    flight = dive().start(*HOVER)
    flight.autopilot.joystick = None
    flight.run_for(2)
    assert flight.autopilot.sticks != NEUTRAL
    flight.autopilot.silent = True
    assert "no new ATTITUDE_QUATERNION has come for 0.35 s. Neutral was sent but not confirmed" in flight.finish(1)
    flight.assert_let_go("stale")
    assert (flight.autopilot.sticks, flight.autopilot.failsafe) == (NEUTRAL, False)


@pytest.mark.parametrize("passed_on", [True, False])
def test_it_gives_way_to_the_joystick(dive, passed_on):
    flight = dive().start(*HOVER)
    flight.autopilot.passes_joystick_on = passed_on
    flight.run_for(3)
    flight.autopilot.joystick["x"] = 600
    assert "someone else is steering" in flight.finish(1)
    flight.assert_let_go("joystick")
    assert flight.autopilot.sticks[4] == 1620


@pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGHUP, signal.SIGTSTP, signal.SIGUSR1, signal.SIGKILL], ids=str
)
def test_a_signal_brings_neutral_and_the_log_outlives_any(dive, number):
    flight = dive().start(*HOVER)
    flight.run_for(1)
    flight.process.send_signal(number)
    flight.finish(-number if number == signal.SIGKILL else 1)
    assert flight.rows()["t"][-1] > 0.9
    if number != signal.SIGKILL:
        flight.assert_let_go("interrupted")


def test_a_paused_terminal_brings_neutral(dive):
    flight = dive()
    flight.autopilot.joystick = None
    screen, terminal = (flight.stack.enter_context(os.fdopen(end, "rb", buffering=0)) for end in os.openpty())
    flight.start(*HOVER, stderr=terminal).run_for(1)
    assert flight.autopilot.sticks != NEUTRAL
    termios.tcflow(terminal, termios.TCOOFF)  # as Ctrl-S does
    flight.run_until(lambda: flight.autopilot.commands[-1][2] == RELEASED)
    assert (flight.autopilot.sticks, flight.autopilot.failsafe) == (NEUTRAL, False)
    termios.tcflow(terminal, termios.TCOON)
    flight.finish(1)
    flight.assert_let_go("error")
    assert b"held up" in screen.read(4096)


def test_a_shadow_sends_nothing_and_logs_what_the_joystick_does(dive):
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        place = free.getsockname()
    flight = dive(water=[])
    flight.autopilot.peer, flight.autopilot.joystick["x"] = place, 600
    flight.start(*HOVER, *SHADOW, "--set", "limits.off_route=0.1", address=f"udpin:127.0.0.1:{place[1]}")
    flight.run_for(1)
    flight.process.terminate()
    flight.finish(1)
    assert flight.autopilot.heard == []
    last = flight.rows()[-1]
    assert last["u3"] == pytest.approx(0.3, abs=0.03)
    assert last["wanted3"] < 0


def test_tcp_carries_messages_and_its_loss_is_told(dive):
    flight = dive()
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        flight.start(*HOVER, address=f"tcp:127.0.0.1:{server.getsockname()[1]}")
        with server.accept()[0] as link:
            link.settimeout(30)
            assert parse(link.recv(4096))[0].get_type() == "HEARTBEAT"
            own = flight.autopilot.own
            link.sendall(own.heartbeat_encode(*flight.autopilot.report("heartbeat")).pack(own))
            while b"FRAME_CONFIG" not in (packet := link.recv(4096)):
                assert packet
    assert "the connection was lost" in flight.finish(1)


@pytest.mark.parametrize(
    ("parameters", "attributes", "words"),
    [
        ({"MOT_3_DIRECTION": -1}, {}, "--directions=1,1,-1,1,1,1,1,1"),
        ({}, {"armed": False}, "never arms"),
        ({}, {"filter_flags": NO_POSITION}, "has no position"),
        ({}, {"offset": [30, 0, 5]}, "the route starts 30."),
    ],
)
def test_a_vehicle_that_is_not_ready_is_not_touched(dive, parameters, attributes, words):
    flight = dive(parameters=parameters)
    vars(flight.autopilot).update(attributes)
    assert words in flight.start(*HOVER, "--anchor", "0,0,0").finish(1)
    assert flight.autopilot.commands == []
    assert list(flight.log.parent.iterdir()) == []


def test_mistakes_are_refused_before_connecting(dive, halocline):
    autopilot = dive().autopilot
    connect = ["--connect", autopilot.address]
    quick = ["--episodes", 1, "--set", "adjoint.updates=1"]
    halocline("train", "field-hover", *quick, "--out", "free")
    halocline("train", "field-hover", *quick, "--vehicle", VEHICLE, "--set", "vehicle.mass=13.2", "--out", "light")
    remedy = f"halocline train field-hover --vehicle {VEHICLE} --method adjoint\n"
    for arguments, words in [
        (HOVER, "--connect udpin:HOST:PORT"),
        ([*HOVER, "--connect", autopilot.address.removeprefix("udpout:")], "--connect udpin:HOST:PORT"),
        ([*HOVER[:-2], *connect], "--anchor here"),
        ([*HOVER, *connect, "--vehicle", "bluerov2-heavy"], "names no mixer"),
        (["field", *HOVER[1:], *connect], "random"),
        ([*HOVER, *connect, *SHADOW], "a shadow sends nothing"),
        ([*HOVER, *connect, "--shadow"], "--directions="),
        ([*HOVER, *connect, "--ids", "1,256"], "from 1 to 255"),
        ([*HOVER, *connect, "--controller", "lqr-estimate"], "the mixer cannot"),
        ([*HOVER, *connect, "--controller", "free"], f"the mixer cannot give; train one behind it with: {remedy}"),
        (
            [*HOVER, *connect, "--controller", "light"],
            f"mass is 13.2, not 13.5; train one for this vehicle with: {remedy}",
        ),
    ]:
        assert words in halocline.refusal("pilot", *arguments)
    autopilot.receive(0)
    assert autopilot.heard == []
    assert not (halocline.folder / "runs").exists()
