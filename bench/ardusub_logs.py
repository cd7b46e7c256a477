"""Writes ArduSub logs through pymavlink, for the benchmarks and the tests."""

import struct
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from pymavlink import DFReader  # type: ignore[import-untyped]
from pymavlink.dialects.v20 import ardupilotmega as mavlink  # type: ignore[import-untyped]
from scipy.spatial.transform import Rotation

Array = NDArray[np.float64]
EPOCH = 1_700_000_000_000_000  # microseconds
RECORDS = {
    "PARM": ("QNf", "TimeUS,Name,Value"),
    "ATT": ("QccC", "TimeUS,Roll,Pitch,Yaw"),
    "RATE": ("Qfff", "TimeUS,R,P,Y"),
    "XKF1": ("QBffffff", "TimeUS,C,VN,VE,VD,PN,PE,PD"),
    "RCOU": ("QHHHHHHHH", "TimeUS,C1,C2,C3,C4,C5,C6,C7,C8"),
}


def telemetry(microseconds: int, message: object, system: int = 1, component: int = 1) -> bytes:
    """A record of a .tlog."""
    frame: bytes = message.pack(mavlink.MAVLink(None, system, component))  # type: ignore[attr-defined]
    return struct.pack(">Q", EPOCH + microseconds) + frame


class DataFlash:
    """Makes the records of a .BIN, from each type's format and labels."""

    def __init__(self, records: dict[str, tuple[str, str]]) -> None:
        self.formats = {"FMT": DFReader.DFFormat(128, "FMT", 89, "BBnNZ", "Type,Length,Name,Format,Columns")}
        self.header = self.record("FMT", 128, 89, "FMT", "BBnNZ", "Type,Length,Name,Format,Columns")
        for number, (name, (codes, labels)) in enumerate(records.items()):
            self.formats[name] = DFReader.DFFormat(number, name, 0, codes, labels)
            length = 3 + struct.calcsize(self.formats[name].msg_struct)
            self.header += self.record("FMT", number, length, name, codes, labels)

    def record(self, name: str, *values: object) -> bytes:
        return bytes(DFReader.DFMessage(self.formats[name], list(values), False, None).get_msgbuf())


def cycles(motion: Array, pulses: Array) -> Iterator[tuple[int, list[float], list[float], list[int]]]:
    """The time in microseconds, the state, the velocity in world axes and the pulses, for each row of a trajectory."""
    world = Rotation.from_euler("xyz", motion[:, 4:7]).apply(motion[:, 7:10].copy())
    times = np.rint(1e6 * motion[:, 0]).astype(int).tolist()
    return zip(times, motion[:, 1:].tolist(), world.tolist(), np.rint(pulses).astype(int).tolist(), strict=True)


def tlog(motion: Array, pulses: Array, parameters: dict[str, float]) -> bytes:
    start = round(1e6 * motion[0, 0])
    records = [telemetry(start, mavlink.MAVLink_heartbeat_message(12, 3, 128, 0, 4, 3))]
    for now, state, velocity, outputs in cycles(motion, pulses):
        records += [
            telemetry(now, mavlink.MAVLink_servo_output_raw_message(now % 2**32, 0, *outputs)),
            telemetry(now, mavlink.MAVLink_attitude_message(now // 1000, *state[3:6], *state[9:12])),
            telemetry(now, mavlink.MAVLink_local_position_ned_message(now // 1000, *state[:3], *velocity)),
        ]
    # A ground station may ask for the parameters at any time.
    records += [
        telemetry(now, mavlink.MAVLink_param_value_message(k.encode(), v, 9, 0, 0)) for k, v in parameters.items()
    ]
    return b"".join(records)


def dataflash(motion: Array, pulses: Array, parameters: dict[str, float]) -> bytes:
    log = DataFlash(RECORDS)
    records = [log.header, *(log.record("PARM", 0, name, value) for name, value in parameters.items())]
    for now, state, velocity, outputs in cycles(motion, pulses):
        roll, pitch, yaw, *rates = np.degrees(state[3:6] + state[9:12]).tolist()
        records += [
            log.record("XKF1", now, 0, *velocity, *state[:3]),
            log.record("ATT", now, roll, pitch, yaw % 360),
            log.record("RATE", now, *rates),
            log.record("RCOU", now, *outputs),
        ]
    return b"".join(records)
