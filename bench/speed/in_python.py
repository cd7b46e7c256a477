"""The measurements of the Python package. Each use prints one JSON object.

in_python.py steps SCENARIO VEHICLE ENVIRONMENTS CALLS    as probe.c's `steps`
in_python.py simulate SCENARIO CONTROLLER EPISODES THREADS    the controller `own` is written in NumPy
"""

import json
import sys
import timeit

import numpy as np
from numpy.typing import NDArray

import halocline


class Damper(halocline.Controller):
    """Steers for the route, with as few operations as a real controller might have."""

    def act(self, measured: halocline.Measurements, states: object) -> NDArray[np.float64]:
        target, rotation = measured.reference(seconds_ahead=0.1), measured.rotation
        load = -measured.velocity * [100, 100, 100, 3, 3, 3]
        load[:, :3] += 100 * np.einsum("nji,nj->ni", rotation, target.velocity + target.position - measured.position)
        load[:, 3:] += 20 * np.cross([0, 0, 1], rotation[:, 2])
        load[:, 5] += 20 * np.sin(target.heading - np.arctan2(rotation[:, 1, 0], rotation[:, 0, 0]))
        return measured.scenario.allocate(load)


def steps(name: str, vehicle: str, count: str, calls: str) -> dict[str, float]:
    scenario = halocline.Scenario(name, vehicle or None)
    environment = (
        halocline.Environment(scenario, steps_per_decision=1)
        if count == "1"
        else halocline.VectorEnvironment(scenario, int(count), steps_per_decision=1)
    )
    actions = np.full_like(environment.action_space.sample(), 0.3)
    environment.reset(seed=0)
    least = min(timeit.repeat(lambda: environment.step(actions), number=int(calls), repeat=3))
    return {"steps_per_s": int(count) * int(calls) / least}


def simulate(name: str, controller: str, episodes: str, threads: str) -> dict[str, float]:
    scenario, flown = halocline.Scenario(name, episodes=int(episodes)), Damper() if controller == "own" else controller
    return {"seconds": timeit.timeit(lambda: halocline.simulate(scenario, flown, threads=int(threads)), number=1)}


if __name__ == "__main__":
    print(json.dumps({"steps": steps, "simulate": simulate}[sys.argv[1]](*sys.argv[2:])))
