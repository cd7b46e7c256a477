"""The trust-region-reflective solver against SciPy's."""

import subprocess

import numpy as np
import pytest
from scipy.optimize import least_squares

TIMES = np.linspace(0, 4, 120)


def waves(x):
    return sum(a * np.exp(-b * TIMES) * np.cos(c * TIMES) for a, b, c in x.reshape(-1, 3))


@pytest.mark.parametrize("bounded", [False, True])
def test_it_finds_the_minimum_that_scipy_finds(build, bounded):
    random = np.random.default_rng(1)
    steps, scipy_steps, on_bounds = 0, 0, 0
    for _ in range(20):
        count = random.integers(1, 5)
        truth = np.column_stack(
            [random.uniform(1, 3, count), random.uniform(0.3, 1, count), 3.0 + 4 * np.arange(count)]
        ).ravel()
        measured = waves(truth) + random.normal(0, 0.05, TIMES.size)
        low = truth + random.uniform(-1, 0.2, truth.size) if bounded else truth - 100
        high = low + random.uniform(0.6, 1.5, truth.size) if bounded else truth + 100
        start = np.clip(truth + random.uniform(-0.3, 0.3, truth.size), low, high)
        numbers = [
            truth.size,
            TIMES.size,
            *np.column_stack([start, low, high]).flat,
            *np.column_stack([TIMES, measured]).flat,
        ]
        done = subprocess.run(
            [build / "tests/learn_dump_least_squares"],
            input=" ".join(map(str, numbers)),
            capture_output=True,
            text=True,
            check=True,
        )
        cost, taken, *x = map(float, done.stdout.split())
        theirs = least_squares(
            lambda x, y: waves(x) - y, start, "cs", (low, high), args=(measured,), ftol=1e-14, xtol=1e-14, gtol=1e-14
        )
        assert cost == pytest.approx(theirs.cost, rel=1e-9)
        assert x == pytest.approx(theirs.x, abs=1e-5)
        assert np.all((low <= x) & (x <= high))
        steps += taken
        scipy_steps += theirs.nfev
        on_bounds += np.sum(np.minimum(x - low, high - x) < 1e-6)
    assert steps < 1.5 * scipy_steps
    assert on_bounds > 20 if bounded else on_bounds == 0
