"""Times `import` beside pymavlink, on ArduSub logs that pymavlink writes.

    python bench/ardusub_logs.py build/halocline [SAMPLES]

Each of the samples, a million by default, is one message of attitude, turn rates, motion or outputs.
"""

import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pymavlink import DFReader, mavutil  # type: ignore[import-untyped]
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


def main(program: Path, samples: int) -> None:
    for suffix, write, messages in ((".tlog", tlog, 3), (".BIN", dataflash, 4)):
        random, rows = np.random.default_rng(0), samples // messages
        motion = np.column_stack([10 + np.arange(rows) / 50, random.uniform(-1, 1, (rows, 12))])
        with tempfile.NamedTemporaryFile(suffix=suffix) as file:
            size = file.write(write(motion, random.uniform(1100, 1900, (rows, 8)), {}))
            file.flush()
            child = subprocess.Popen(
                [program, "import", file.name], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(child.pid, 0)
            assert status == 0
            began = time.process_time()
            reader = mavutil.mavlink_connection(file.name)
            while reader.recv_msg():
                pass
            theirs, ours = time.process_time() - began, usage.ru_utime + usage.ru_stime
        print(
            f"{suffix}, {size / 1e6:.0f} MB: import {ours:.2f} s of CPU time; pymavlink, only reading, {theirs:.1f} s"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000)
