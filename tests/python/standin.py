"""A stand-in for ArduSub, with `halocline sitl` as its physics."""

import json
import socket
import struct
import subprocess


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
