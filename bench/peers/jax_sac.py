"""SAC's updates in JAX, compiled end to end: 4 observations, 4 actions, 2 x 256 units, minibatches of 256.

python jax_sac.py      updates per second
"""

from functools import partial
from itertools import pairwise

import jax
import jax.numpy as jnp
from jax import Array
from jax_track import DEVICES, Tree, adam, best_time, common_key, mlp, on_each_device, own

UPDATES, ROWS, FRAMES = 400, 256 // DEVICES, 100_000
RATE, GAMMA, TEMPERATURE, TARGET_RATE = 3e-4, 0.99, 0.2, 0.005


def network(key: Array, *widths: int) -> Tree:
    return [(jax.random.normal(key, (a, b)) / a**0.5, jnp.zeros(b)) for a, b in pairwise(widths)]


def with_moments(p: Tree) -> Tree:
    zeros = jax.tree.map(jnp.zeros_like, p)
    return p, (zeros, zeros, jnp.float32(0))


def start(key: Array) -> Tree:
    a, b, c, d = jax.random.split(key, 4)
    critics = [network(b, 8, 256, 256, 1), network(c, 8, 256, 256, 1)]
    learner = with_moments(network(a, 4, 256, 256, 8)), with_moments(critics), critics
    return learner, jax.random.normal(d, (FRAMES, 13))


def act(p: Tree, observations: Array, key: Array) -> Tree:
    mean, log_std = jnp.split(mlp(p, observations), 2, -1)
    noise, log_std = jax.random.normal(key, mean.shape), jnp.clip(log_std, -20, 2)
    actions = jnp.tanh(mean + jnp.exp(log_std) * noise)
    return actions, (-0.5 * noise**2 - log_std - jnp.log(1.000001 - actions**2)).sum(-1)


def values(critics: Tree, observations: Array, actions: Array) -> list[Array]:
    return [mlp(p, jnp.concatenate([observations, actions], -1))[:, 0] for p in critics]


def soft_value(actor: Tree, critics: Tree, observations: Array, key: Array) -> Array:
    actions, log_density = act(actor, observations, key)
    return jnp.minimum(*values(critics, observations, actions)) - TEMPERATURE * log_density


def train(learner: Tree, replay: Array, key: Array) -> Tree:
    def update(learner: Tree, key: Array) -> Tree:
        (actor, critics, targets), (a, b, c) = learner, jax.random.split(key, 3)
        before, actions, after, rewards = jnp.split(replay[jax.random.randint(a, (ROWS,), 0, FRAMES)], [4, 8, 12], -1)
        wanted = rewards[:, 0] + GAMMA * soft_value(actor[0], targets, after, b)
        slope = jax.grad(lambda p: sum(((q - wanted) ** 2).mean() for q in values(p, before, actions)))(critics[0])
        critics = adam(critics[0], critics[1], slope, RATE)
        slope = jax.grad(lambda p: -soft_value(p, critics[0], before, c).mean())(actor[0])
        targets = jax.tree.map(lambda t, p: t + TARGET_RATE * (p - t), targets, critics[0])
        return (adam(actor[0], actor[1], slope, RATE), critics, targets), None

    return jax.lax.scan(update, learner, jax.random.split(own(key), UPDATES))[0]


if __name__ == "__main__":
    work = partial(on_each_device(train), *on_each_device(start)(common_key()), common_key())
    print(f"{UPDATES / best_time(work, 2):.0f} updates/s")
