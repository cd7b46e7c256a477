"""Floating-point operations in each headline job: done plainly, and as Halocline does it.

Networks are counted by their matrix products, with a multiply-add as two and a backward pass as two forward ones.
Halocline's work depends on the weights, so its count is an estimate, in which half of the rectified units are inactive.
"""

from itertools import pairwise
from typing import NamedTuple

TOKEN, WIDTH, HIDDEN, WINDOWS = 22, 64, 128, (10, 50)
UNITS, EPOCHS = 256, 4

# Counted roughly from the source of a physics step: four stages of Runge-Kutta, eight thrusters at three moments, the
# route's cursor and the reward. Then the observation, with its 20 points.
PHYSICS, OBSERVATION = 4 * 230 + 8 * 3 * 24 + 150, 20 * 42 + 200


class Count(NamedTuple):
    plain: float
    ours: float


def dense(*widths: int) -> int:
    return sum(2 * a * b for a, b in pairwise(widths))


def trained_head(inputs: int, outputs: int) -> Count:
    """Both passes of two wide layers. Below a single output, the backward one only adds up subsets of four."""
    forward, wide = dense(inputs, UNITS, UNITS, outputs), dense(UNITS, UNITS)
    return Count(3 * forward, 3 * (forward - wide) + wide / 2 + (wide / 4 if outputs == 1 else wide))


def head(inputs: int, outputs: int) -> Count:
    forward = dense(inputs, UNITS, UNITS, outputs)
    return Count(forward, forward - dense(UNITS, UNITS) / 2)


def total(*parts: tuple[float, Count]) -> Count:
    return Count(sum(times * part.plain for times, part in parts), sum(times * part.ours for times, part in parts))


def same(count: float) -> Count:
    return Count(count, count)


def ppo_frame(features: int) -> Count:
    """One pass in the rollout, and a forward and a backward one in each epoch."""
    trunk, encoders = WIDTH + 4 + features, dense(82, 128, WIDTH) + (dense(2 * WIDTH, WIDTH, WIDTH) if features else 0)
    heads = [(1, head(trunk, outputs)) for outputs in (8, 1)] + [(EPOCHS, trained_head(trunk, n)) for n in (8, 1)]
    return total((1 + 3 * EPOCHS, same(encoders)), *heads, (1, same(PHYSICS + OBSERVATION)))


def dade_branch(length: int) -> Count:
    """In one frame. docs/networks.md tells of the savings; a minibatch has a quarter of a rollout's frames."""
    mixing = length * (2 * dense(WIDTH, length) + dense(WIDTH, WIDTH))
    up, down, projection = dense(WIDTH, HIDDEN), dense(HIDDEN, WIDTH), dense(TOKEN, 4 * WIDTH)
    plain = mixing + length * (dense(TOKEN, WIDTH, 3 * WIDTH) + up + down)
    rollout = mixing + length * (projection + up) + down
    epoch = 3 * (mixing + down) + length * up * (1 + 1 / 6) + 2 * 4 * projection
    return Count((1 + 3 * EPOCHS) * plain, rollout + EPOCHS * epoch)


def sac_update() -> Count:
    """The targets, each critic's step, and the actor's, which goes back through only the lesser critic."""
    critic, back = head(8, 1), Count(2 * head(8, 1).plain, head(8, 1).ours)
    row = total((1, head(4, 8)), (4, critic), (2, trained_head(8, 1)), (1, back), (1, trained_head(4, 8)))
    return total((256, row))


PER_UNIT_OF_WORK = {
    "sim": same(PHYSICS + OBSERVATION),
    "darrl": total((1, ppo_frame(WIDTH)), *((1, dade_branch(length)) for length in WINDOWS)),
    "ppo": ppo_frame(0),
    "sac": sac_update(),
    "adjoint": same(3 * (dense(88, 64, 64, 8) + 2 * PHYSICS)),
}
