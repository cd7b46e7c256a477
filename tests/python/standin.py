"""A stand-in for ArduSub in MANUAL mode, with its ground station, and with `halocline sitl` as its physics.

It follows ArduSub 4.1: AP_Motors6DOF.cpp, RC_Channel.cpp, mode_manual.cpp, joystick.cpp, failsafe.cpp and
GCS_Mavlink.cpp. It has no filter: it reports the true state, plus noise if asked.
"""

import contextlib
import json
import random
import select
import socket
import struct
import subprocess
import time

from pymavlink.dialects.v20 import ardupilotmega as mavlink
from pymavlink.quaternion import QuaternionBase

RATE = 200  # Hz, of the main loop
MANUAL, DEPTH_HOLD = 19, 2
HEALTHY_FILTER, NO_POSITION = 831, 167
NEUTRAL = [1500] * 6

# For each FRAME_CONFIG and motor: roll, pitch, yaw, throttle, forward, lateral.
HORIZONTAL = [(0, 0, 1, 0, -1, 1), (0, 0, -1, 0, -1, -1), (0, 0, -1, 0, 1, 1), (0, 0, 1, 0, 1, -1)]
VERTICAL = {
    1: [(1, 0, 0, -1, 0, 0), (-1, 0, 0, -1, 0, 0)],
    2: [(1, -1, 0, -1, 0, 0), (-1, -1, 0, -1, 0, 0), (1, 1, 0, -1, 0, 0), (-1, 1, 0, -1, 0, 0)],
}
PARAMETERS = {
    "FRAME_CONFIG": 2,
    "SYSID_MYGCS": 255,
    "FS_PILOT_INPUT": 2,
    "FS_PILOT_TIMEOUT": 3,
    "ACRO_YAW_P": 3.375,
    "MOT_FV_CPLNG_K": 1,
    "MOT_PWM_MIN": 1100,
    "MOT_PWM_MAX": 1900,
    **{f"MOT_{n}_DIRECTION": 1 for n in range(1, 9)},
    **{f"RC{n}_{end}": value for n in range(1, 7) for end, value in [("MIN", 1100), ("TRIM", 1500), ("MAX", 1900)]},
    "RC3_TRIM": 1100,
}
# Hz, as QGroundControl sets them, again and again.
STATION_RATES = {
    "attitude": 10,
    "local_position_ned": 3,
    "rc_channels": 2,
    "servo_output_raw": 2,
    "ekf_status_report": 3,
    "sys_status": 2,
}


def motor_outputs(sticks, parameters):
    """Microseconds for each motor, when armed in MANUAL. That mode does not apply the channels' dead zones."""

    def normalised(n):
        trim = parameters[f"RC{n}_TRIM"]
        span = trim - parameters[f"RC{n}_MIN"] if sticks[n - 1] < trim else parameters[f"RC{n}_MAX"] - trim
        return max(-1, min(1, (sticks[n - 1] - trim) / span)) if span else 0

    pitch, roll, throttle, yaw, forward, lateral = map(normalised, range(1, 7))
    demands = (roll, pitch, yaw * parameters["ACRO_YAW_P"] / 3.375, 2 * throttle - 1, forward, lateral)
    frame, thrusts = parameters["FRAME_CONFIG"], []
    for group in (HORIZONTAL, VERTICAL[frame]):
        sums = [sum(f * d for f, d in zip(factors, demands, strict=True)) for factors in group]
        scale = max(1, *map(abs, sums)) if frame == 2 else 1
        thrusts += [max(-1, min(1, value / scale)) for value in sums]
    thrusts = [thrust * parameters[f"MOT_{n}_DIRECTION"] for n, thrust in enumerate(thrusts, 1)]
    up, down = parameters["MOT_PWM_MAX"] - 1500, 1500 - parameters["MOT_PWM_MIN"]
    return [int(1500 + thrust * (up if thrust > 0 else down) + 1e-6) for thrust in thrusts]


def servo_packet(pulses, rate, count, channels=16):
    padded = [*pulses, *[0] * (channels - len(pulses))]
    return struct.pack(f"<HHI{channels}H", {16: 18458, 32: 29569}[channels], rate, count, *padded)


class Physics:
    """`halocline sitl` on a free port of the loopback interface."""

    def __init__(self, program, vehicle, *options):
        command = [program, "sitl", vehicle, "--listen", "127.0.0.1:0", *options]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        self.address = self.process.stderr.readline().split()[-1]
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.connect(("127.0.0.1", int(self.address.removeprefix("127.0.0.1:"))))
        self.socket.settimeout(30)
        self.count = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()
        self.process.terminate()
        self.process.communicate(timeout=30)
        assert self.process.returncode == 0

    def exchange(self, packet):
        self.socket.send(packet)
        return json.loads(self.socket.recv(4096))

    def step(self, pulses, rate):
        self.count += 1
        return self.exchange(servo_packet(pulses, rate, self.count - 1))


class Network:
    """One direction of a link. Each fault befalls a packet with the chance `faults`."""

    def __init__(self, faults, seed):
        self.faults, self.random, self.held = faults, random.Random(seed), []

    def carry(self, packet):
        """The packets that arrive now."""
        lost, repeated, late, flipped, cut = (self.random.random() < self.faults for _ in range(5))
        at = self.random.randrange(len(packet))
        if flipped:
            packet = packet[:at] + bytes([packet[at] ^ 1 << self.random.randrange(8)]) + packet[at + 1 :]
        arrived = [] if lost else [packet[: at + 1] if cut else packet] * (1 + repeated)
        self.held = [(wait - 1, held) for wait, held in self.held] + [(8, held) for held in arrived if late]
        return ([] if late else arrived) + [held for wait, held in self.held if wait == 0]


class Autopilot:
    """Armed in MANUAL, on a free UDP port of the loopback interface. Tests change its attributes as it runs.

    Unless `paced`, it runs as fast as the pilot answers. Commands act `delay` seconds of its own time after that.
    """

    def __init__(self, physics, *, parameters=(), faults=0, paced=False, delay=0.01, noise=0):
        self.physics, self.parameters = physics, PARAMETERS | dict(parameters)
        self.paced, self.delay, self.noise = paced, delay, noise
        self.uplink, self.downlink, self.random = Network(faults, 1), Network(faults, 2), random.Random(3)
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.address, self.peer = f"udpout:127.0.0.1:{self.socket.getsockname()[1]}", None
        self.own, self.station = mavlink.MAVLink(None, 1, 1), mavlink.MAVLink(None, 255, 190)

        self.armed, self.mode, self.filter_flags, self.failsafe = True, MANUAL, HEALTHY_FILTER, False
        self.origin = None  # latitude and longitude
        self.offset = [0, 0, 0]  # of the position that it reports
        self.silent = False
        self.joystick = {"x": 33, "y": -14, "z": 501, "r": -38}  # a real one at rest; None for no joystick
        self.passes_joystick_on = True  # as a router does, once it has heard a part of the vehicle on the link

        self.ticks, self.began, self.last_input, self.next_joystick = 0, time.monotonic(), 0, 0
        self.rates = STATION_RATES | {"heartbeat": 1}
        self.overrides, self.sticks, self.outputs = list(NEUTRAL), list(NEUTRAL), [1500] * 8
        self.on_their_way = []
        self.heard = []  # (its time, the wall clock, message)
        self.commands = []  # those of them that are sticks, as (its time, the wall clock, six channels)
        self.track = []  # (its time, the true position)
        self.is_routed = False
        self.state = physics.step(self.outputs, RATE)

    @property
    def time(self):
        return self.ticks / RATE

    def send(self, sender, message):
        packet = message.pack(sender)
        sender.seq = (sender.seq + 1) % 256
        if self.peer and not self.silent:
            for arrived in self.downlink.carry(packet):
                self.socket.sendto(arrived, self.peer)

    def report(self, name):
        """The arguments of that message."""
        state, stamp = self.state, 100_000 + self.ticks * 1000 // RATE
        match name:
            case "heartbeat":
                status = 5 if self.failsafe else 4 if self.armed else 3
                return 12, 3, 81 + 128 * self.armed, self.mode, status
            case "attitude":
                return stamp, *QuaternionBase(state["quaternion"]).euler, *state["imu"]["gyro"]
            case "attitude_quaternion":
                return stamp, *state["quaternion"], *state["imu"]["gyro"]
            case "local_position_ned":
                position = [true + offset for true, offset in zip(state["position"], self.offset, strict=True)]
                return stamp, *(self.random.gauss(value, self.noise) for value in position + state["velocity"])
            case "rc_channels":
                return stamp, 0, *self.sticks, *[0] * 12, 0
            case "servo_output_raw":
                return 1000 * stamp, 0, *self.outputs, *[0] * (8 - len(self.outputs))
            case "ekf_status_report":
                return self.filter_flags, 0.01, 0.02, 0.2, 0.02, 0
            case "sys_status":
                return 321977391, 304127023, 321952783, 210, 16220, 42, -1, 0, 0, 0, 0, 0, 0
            case "gps_global_origin":
                return round(1e7 * self.origin[0]), round(1e7 * self.origin[1]), 0

    def send_report(self, name):
        self.send(self.own, getattr(self.own, f"{name}_encode")(*self.report(name)))

    def override(self, channels):
        self.last_input, self.failsafe = self.time, False
        self.overrides = [old if new == 65535 else new for old, new in zip(self.overrides, channels, strict=True)]

    def obey(self, message):
        kind = message.get_type()
        if kind == "HEARTBEAT":
            self.is_routed |= message.get_srcSystem() == 1
        elif message.target_system != 1:
            return
        elif kind == "RC_CHANNELS_OVERRIDE" and message.get_srcSystem() == self.parameters["SYSID_MYGCS"]:
            self.override(channels_of(message))
        elif kind == "PARAM_REQUEST_READ" and message.param_id in self.parameters:
            value = self.parameters[message.param_id]
            self.send(self.own, self.own.param_value_encode(message.param_id.encode(), value, 9, 887, 65535))
        elif kind == "COMMAND_LONG":
            name = mavlink.mavlink_map[int(message.param1)].msgname.lower()
            if message.command == mavlink.MAV_CMD_SET_MESSAGE_INTERVAL:
                self.rates[name] = 1e6 / message.param2
            elif message.command == mavlink.MAV_CMD_REQUEST_MESSAGE and self.origin:
                self.send_report(name)

    def receive(self, patience):
        """Takes what has come, and waits that long for sticks."""
        count, deadline = len(self.commands), time.monotonic() + patience
        while select.select([self.socket], [], [], max(0, deadline - time.monotonic()))[0]:
            packet, self.peer = self.socket.recvfrom(4096)
            for message in parse(packet):
                self.heard.append((self.time, time.monotonic(), message))
                if message.get_type() == "RC_CHANNELS_OVERRIDE":
                    self.commands.append((self.time, time.monotonic(), channels_of(message)))
            self.on_their_way += [(self.time + self.delay, arrived) for arrived in self.uplink.carry(packet)]
            if len(self.commands) > count and not self.paced:
                deadline = 0

    def run_station(self):
        """Returns whether the pilot was sent the joystick's message."""
        if self.ticks % RATE == 0:
            self.send(self.station, self.station.heartbeat_encode(6, 8, 192, 0, 4))
        if self.ticks % (7 * RATE) == 0:
            self.rates |= STATION_RATES
        if self.joystick is None or self.time < self.next_joystick:
            return False
        self.next_joystick = self.time + self.random.uniform(0.03, 0.045)
        x, y, z, r = (self.joystick[axis] for axis in "xyzr")
        gain = 0.5
        self.override([1500, 1500, *(int(1500 + 0.4 * gain * value) for value in (2 * z - 1000, r, x, y))])
        if self.passes_joystick_on and self.is_routed:
            self.send(self.station, self.station.manual_control_encode(1, x, y, z, r, 0))
        return self.passes_joystick_on and self.is_routed

    def run_motors(self):
        overdue = self.time - self.last_input > self.parameters["FS_PILOT_TIMEOUT"]
        if overdue and self.parameters["FS_PILOT_INPUT"] and not self.failsafe:
            self.failsafe, self.overrides = True, list(NEUTRAL)
            self.armed &= self.parameters["FS_PILOT_INPUT"] != 2
        if self.ticks % (RATE // 50) == 0:
            # With no radio receiver, a channel that is released keeps its last value.
            self.sticks = [new or old for new, old in zip(self.overrides, self.sticks, strict=True)]
            self.outputs = motor_outputs(self.sticks if self.armed else NEUTRAL, self.parameters)
            self.track.append((self.time, self.state["position"]))
        self.state = self.physics.step(self.outputs, RATE)

    def tick(self):
        self.ticks += 1
        while self.on_their_way and self.on_their_way[0][0] <= self.time + 1e-9:
            for message in parse(self.on_their_way.pop(0)[1]):
                self.obey(message)
        answer_due = self.run_station()
        self.run_motors()
        due = [name for name, rate in self.rates.items() if self.ticks % round(RATE / rate) == 0]
        for name in due:
            self.send_report(name)
        if self.paced:
            self.receive(self.began + self.time - time.monotonic())
        elif self.commands and any(self.commands[-1][2]):
            self.receive(0.1 if answer_due or "attitude_quaternion" in due else 0)
        else:
            self.receive(1 / RATE)


def channels_of(message):
    return [getattr(message, f"chan{n}_raw") for n in range(1, 7)]


def parse(packet):
    with contextlib.suppress(mavlink.MAVError):
        return [message for message in mavlink.MAVLink(None).parse_buffer(packet) or [] if message.get_msgId() >= 0]
    return []
