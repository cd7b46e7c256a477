"""Times the Gymnasium environments beside `halocline bench sim`, on the same work. Run it on a quiet machine.

pip install .
python bench/environments.py [--threads N]
"""

import argparse
import json
import subprocess
import time

import numpy as np

import halocline

ENVIRONMENTS, STEPS, REPEATS = 4096, 200, 3


def best_rate(environment: halocline.Environment | halocline.VectorEnvironment, steps: int) -> float:
    """Calls a second, under the commands around which `bench sim` flies. Episodes that end are started again."""
    actions = np.full_like(environment.action_space.sample(), 0.3)
    environment.reset(seed=0)
    least = np.inf
    for _ in range(REPEATS):
        began = time.perf_counter()
        for _ in range(steps):
            environment.step(actions)
        least = min(least, time.perf_counter() - began)
    return steps / least


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int)
    threads = parser.parse_args().threads
    command = ["halocline", "bench", "sim", "--json", *(["--threads", str(threads)] if threads else [])]
    batch = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["sim_steps_per_s"]
    print(f"{'The C batch':24} {batch:12,.0f} steps a second")
    for scenario in "track", "field":
        vector = halocline.VectorEnvironment(scenario, ENVIRONMENTS, steps_per_decision=1, threads=threads)
        rate = ENVIRONMENTS * best_rate(vector, STEPS)
        print(f"{scenario + ', vector':24} {rate:12,.0f} steps a second, {rate / batch:.0%} of the batch on track")
    for scenario in "track", "field", "thruster-fault", "adrc-helix", "glider-field":
        print(f"{scenario + ', single':24} {1e6 / best_rate(halocline.Environment(scenario), 5000):12.1f} µs a call")


if __name__ == "__main__":
    main()
