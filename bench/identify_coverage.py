"""How often identify's 95% intervals hold the truth, on noisy simulated logs of a BlueROV2 Heavy in a current.

    python bench/identify_coverage.py build/halocline [LOGS] [CORRELATION]

The fit starts from a wrong model. CORRELATION is that of the noise from one sample to the next.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

MANOEUVRE = Path(__file__).resolve().parents[1] / "examples/manoeuvre.csv"
AXES = ["surge", "sway", "heave", "roll", "pitch", "yaw"]
MATRICES = {
    "added_mass": [6.36, 7.12, 18.68, 0.189, 0.135, 0.222],
    "linear_drag": [13.7, 0, 33, 0, 0.8, 0],
    "quadratic_drag": [141, 217, 190, 1.19, 0.47, 1.5],
}
# The starting model's thrusters are 25% too strong.
TRUTH = {
    f"{key}.{axis}": value for key, values in MATRICES.items() for axis, value in zip(AXES, values, strict=True)
} | {
    "net_buoyancy": -0.981,
    "center_of_buoyancy.x": 0,
    "center_of_buoyancy.y": 0,
    "thrust_gain": 0.8,
    "thruster_lag": 0.076,
    "current.north": 0.2,
    "current.east": -0.1,
}
WRONG_MODEL = """base: bluerov2-heavy
volume: 0.0137
added_mass: [12, 3.5, 9, 0.1, 0.3, 0.1]
linear_drag: [4, 10, 60, 0.1, 0.2, 0.1]
quadratic_drag: [70, 400, 100, 0.6, 1, 3]
thrusters:
""" + "".join(f"  {number}: {{forward: 64.25, reverse: 49.875, lag: 0.2}}\n" for number in range(1, 9))
# Of the position, attitude, velocity and turn rate: m, rad, m/s, rad/s.
NOISE = np.repeat([0.05, 0.005, 0.01, 0.005], 3)


def run(program: Path, folder: Path, *arguments: str | Path) -> str:
    return subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, check=True).stdout


def write_inputs(program: Path, folder: Path, seed: int, correlation: float = 0) -> None:
    """Writes motion.csv, which goes with the manoeuvre, and wrong.yaml."""
    header, *lines = run(program, folder, "replay", "bluerov2-heavy", MANOEUVRE, "--current", "0.2,-0.1,0").splitlines()
    motion = np.loadtxt(lines, delimiter=",")
    noise = np.random.default_rng(seed).normal(size=(len(motion), 12))
    for row in range(1, len(noise)):
        noise[row] = correlation * noise[row - 1] + np.sqrt(1 - correlation**2) * noise[row]
    motion[:, 1:] += NOISE * noise
    np.savetxt(folder / "motion.csv", motion, "%.6g", ",", header=header, comments="")
    (folder / "wrong.yaml").write_text(WRONG_MODEL)


def main(program: Path, logs: int, correlation: float) -> None:
    values, held = [], []
    for seed in range(logs):
        with tempfile.TemporaryDirectory() as name:
            write_inputs(program, Path(name), seed, correlation)
            options = ["--vehicle", "wrong.yaml", "--set", "starts=1", "--set", "folds=0", "--threads", "1", "--json"]
            found = json.loads(run(program, Path(name), "identify", MANOEUVRE, "motion.csv", *options))
        values.append([found["parameters"][key] for key in TRUTH])
        held.append([found["intervals"][key][0] <= truth <= found["intervals"][key][1] for key, truth in TRUTH.items()])
    print(f"{'parameter':22}{'truth':>9}{'mean':>11}{'deviation':>11}{'worst':>8}{'covered':>9}")
    for (key, truth), fitted, covered in zip(TRUTH.items(), np.transpose(values), np.mean(held, axis=0), strict=True):
        worst = f"{np.max(np.abs(fitted / truth - 1)):.1%}" if truth else ""
        print(f"{key:22}{truth:9.4g}{fitted.mean():11.4g}{fitted.std():11.2g}{worst:>8}{covered:9.0%}")
    print(f"{np.mean(held):.1%} of {np.size(held)} intervals hold the truth")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(
        Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 40, float(sys.argv[3]) if sys.argv[3:] else 0
    )
