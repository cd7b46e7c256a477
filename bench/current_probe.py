"""How well can the current be read from one observation, and how well from a history?

A trained controller flies in known currents. A small network is fitted to give the mean current in body axes from what
DADE sees, and is tested in currents that it was not fitted to.

pip install . scipy torch
python bench/current_probe.py SCENARIO CONTROLLER SLOWEST FASTEST
"""

import sys

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation
from torch import nn

import halocline
from halocline.environments import VectorEnvironment

CURRENTS, HELD_OUT, VEHICLES, DECISIONS = 100, 25, 4, 200
MOTION = 14  # a token is the last command and this many values
HISTORIES = {"1 observation": [1], "10": [1, 3, 10], "50": [1, 3, 10, 25, 50]}  # the newest so many are averaged


def fly(name: str, file: str, speed: float, bearing: float, seed: int) -> tuple[NDArray[np.float32], ...]:
    """Tokens, and the current in body axes, as [decision, vehicle, value]."""
    current = {"current.speed": speed, "current.bearing_deg": bearing, "current.dip_deg": 0}
    scenario = halocline.Scenario(name, settings=current | {"supervisor.enabled": False, "train.survey_share": 0})
    controller, environment = (
        halocline.load_controller(file, scenario),
        VectorEnvironment(scenario, VEHICLES, threads=1),
    )
    world = speed * np.array([np.cos(np.radians(bearing)), np.sin(np.radians(bearing)), 0])
    tokens, currents = [], []
    environment.reset(seed=seed * VEHICLES)
    for _ in range(DECISIONS):
        rows, *_ = environment.step(controller(environment.measurements))
        tokens.append(rows[:, : scenario.thrusters + MOTION].copy())
        currents.append(Rotation.from_euler("xyz", environment.truth.euler).inv().apply(world)[:, :2])
    return np.array(tokens, np.float32), np.array(currents, np.float32)


def error_of_fit(inputs: torch.Tensor, wanted: torch.Tensor, steps: int = 4000) -> float:
    """Both are [current, sample, value]."""
    torch.manual_seed(0)
    inputs = (inputs - inputs.mean((0, 1))) / inputs.std((0, 1))
    x, y = inputs[HELD_OUT:].flatten(0, 1), wanted[HELD_OUT:].flatten(0, 1)
    network = nn.Sequential(nn.Linear(x.shape[1], 64), nn.Tanh(), nn.Linear(64, 2))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = 3e-3 * (1 - step / steps)
        rows = torch.randint(len(x), (128,))
        optimiser.zero_grad()
        (network(x[rows]) - y[rows]).square().mean().backward()
        optimiser.step()
    return float((network(inputs[:HELD_OUT]).detach() - wanted[:HELD_OUT]).square().sum(-1).mean().sqrt())


def main(name: str, file: str, slowest: str, fastest: str) -> None:
    torch.set_num_threads(1)
    random = np.random.default_rng(0)
    speeds, bearings = random.uniform(float(slowest), float(fastest), CURRENTS), random.uniform(0, 360, CURRENTS)
    flights = [fly(name, file, float(speeds[i]), float(bearings[i]), i) for i in range(CURRENTS)]
    tokens, currents = (torch.from_numpy(np.array(part)) for part in zip(*flights, strict=True))
    first = max(HISTORIES["50"])
    sums, wanted = tokens.cumsum(1), currents[:, first:].flatten(1, 2)
    print(f"{'Nothing':14} {wanted[:HELD_OUT].square().sum(-1).mean().sqrt():.3f} m/s RMS")
    for label, spans in HISTORIES.items():
        means = [(sums[:, first:] - sums[:, first - span : -span]) / span for span in spans]
        print(f"{label:14} {error_of_fit(torch.cat(means, -1).flatten(1, 2), wanted):.3f} m/s RMS")


if __name__ == "__main__":
    main(*sys.argv[1:])
