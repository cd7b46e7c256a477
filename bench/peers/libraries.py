"""What a user would call in place of a reader or a controller. Prints the best time of one call, in seconds.

python libraries.py JOB [FILE]

Each job imports its own library, and that is not timed.
"""

import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

Work = Callable[[], object]


def riccati() -> Work:
    """12 states and 8 thrusters, as in the LQR controllers."""
    from scipy.linalg import solve_continuous_are

    a = np.block([[np.zeros((6, 6)), np.eye(6)], [np.zeros((6, 6)), -np.eye(6)]])
    b = np.vstack([np.zeros((6, 8)), np.random.default_rng(0).normal(0, 0.1, (6, 8))])
    return lambda: solve_continuous_are(a, b, np.eye(12), np.eye(8))


def onnx(path: str) -> Work:
    """One vehicle, on one thread."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    inputs = {port.name: np.full((1, *port.shape[1:]), 0.1, np.float32) for port in session.get_inputs()}
    return lambda: session.run(None, inputs)


def csv(path: str) -> Work:
    import pandas

    return lambda: pandas.read_csv(path)


def yaml(path: str) -> Work:
    import yaml

    return lambda: yaml.load(Path(path).read_bytes(), yaml.CSafeLoader)


def json(path: str) -> Work:
    import json

    return lambda: json.loads(Path(path).read_bytes())


def log(path: str) -> Work:
    from pymavlink import mavutil  # type: ignore[import-untyped]

    return lambda: sum(1 for _ in iter(mavutil.mavlink_connection(path).recv_msg, None))


def best_time(work: Work) -> float:
    """Slow work is timed once, and quick work for about a second."""
    first = timeit.timeit(work, number=1)
    if first > 0.5:
        return first
    calls = max(1, round(0.1 / timeit.timeit(work, number=1)))
    return min(timeit.repeat(work, number=calls, repeat=5)) / calls


if __name__ == "__main__":
    jobs: list[Callable[..., Work]] = [riccati, onnx, csv, yaml, json, log]
    print(best_time({job.__name__: job for job in jobs}[sys.argv[1]](*sys.argv[2:])))
