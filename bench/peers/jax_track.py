"""The `track` task, ODARRL's Stage II and the method `adjoint` in JAX, compiled end to end: a speed peer.

    python jax_track.py sim [--envs N]            vehicle steps per second
    python jax_track.py ppo [--envs N] [--bf16]   Stage II frames per second
    python jax_track.py adjoint [--envs N]        frames per second of training through the simulator

It has two stand-ins: routes are cubic splines, and the frozen base policy is an inverse-dynamics path follower.
The work is shared among all of JAX's devices; JAX_NUM_CPU_DEVICES=2 makes one of each of two cores.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy.interpolate import CubicSpline

Tree = Any  # nested containers of arrays
floats = partial(np.array, dtype=np.float32)

DT, V_REF, LENGTH, DS, LOOK_AHEAD = 0.016, 0.85, 35.0, 0.05, 1.5
MASS, BUOYANCY, CB_HEIGHT, G = 11.5, 997 * 9.81 * 0.0116499, 0.01, 9.81
INERTIA = floats([0.16, 0.16, 0.16])
ADDED = floats([5.5, 12.7, 14.57, 0.12, 0.12, 0.12])
LINEAR = floats([4.03, 6.22, 5.18, 0.07, 0.07, 0.07])
QUADRATIC = floats([18.18, 21.66, 36.99, 1.55, 1.55, 1.55])
_S = 0.5**0.5
_AT = floats(
    [
        [0.156, 0.111, 0.085],
        [0.156, -0.111, 0.085],
        [-0.156, 0.111, 0.085],
        [-0.156, -0.111, 0.085],
        [0.12, 0.218, 0],
        [0.12, -0.218, 0],
        [-0.12, 0.218, 0],
        [-0.12, -0.218, 0],
    ]
)
_DIR = floats([[-_S, _S, 0], [-_S, -_S, 0], [_S, _S, 0], [_S, -_S, 0]] + [[0, 0, 1]] * 4)
ALLOCATION = np.concatenate([_DIR, np.cross(_AT, _DIR)], 1)
INVERSE = np.linalg.pinv(ALLOCATION)
THRUST = {"forward": 11.6, "reverse": 9.4}
DEAD_BAND, LAG = 0.075, 0.04
RESIDUAL = floats([0.1] * 4 + [0.05] * 4)
STILL = np.zeros(3, np.float32)
TOKEN, STATE, COMMAND = 22, 82, 4
AHEAD, DOWN = floats([1, 0, 0]), floats([0, 0, 1])
UPDATES, WINDOW, HOLD, STRIDE = 100, 32, 2, 0.1  # of `adjoint`: steps of Adam, decisions, physics steps, m
FILTER_GAINS = HOLD * DT / (HOLD * DT + floats([[0.05], [0.3], [1.3]]))


def make_paths(count: int, seed: int) -> Array:
    rng, paths = np.random.default_rng(seed), []
    for _ in range(count):
        heading = np.cumsum(np.r_[0, rng.uniform(-np.pi / 3, np.pi / 3, 6)])
        climb = np.r_[0, rng.uniform(-np.pi / 9, np.pi / 9, 6)]
        legs = 7 * np.c_[np.cos(heading) * np.cos(climb), np.sin(heading) * np.cos(climb), np.sin(climb)]
        fine = CubicSpline(np.arange(8), np.r_[np.zeros((1, 3)), np.cumsum(legs, 0)])(np.linspace(0, 7, 4000))
        arc = np.r_[0, np.cumsum(np.linalg.norm(np.diff(fine, axis=0), axis=1))]
        paths.append(np.stack([np.interp(np.arange(0, 45, DS), arc, c) for c in fine.T], 1))
    return jnp.asarray(floats(paths))


PATHS = make_paths(512, 0)
PATHS_BY_AXIS = PATHS.transpose(0, 2, 1)
DEVICES = jax.local_device_count()
ACROSS = ("devices",) if DEVICES > 1 else ()


def on_each_device(work: Callable[..., Tree]) -> Callable[..., Tree]:
    return jax.pmap(work, "devices") if ACROSS else jax.jit(work)


def common_key() -> Array:
    return jnp.stack([jax.random.key(0)] * DEVICES) if ACROSS else jax.random.key(0)


def own(key: Array) -> Array:
    return jax.random.fold_in(key, jax.lax.axis_index(ACROSS)) if ACROSS else key


def point(path: Array, s: Array) -> Tree:
    k = jnp.clip(s / DS, 0, PATHS.shape[1] - 2)
    i = k.astype(jnp.int32)
    a, b = PATHS[path, i], PATHS[path, i + 1]
    return a + (k - i)[..., None] * (b - a), (b - a) / DS


def rotate(q: Array, v: Array, sign: int = 1) -> Array:
    axis = sign * q[1:]
    t = 2 * jnp.cross(axis, v)
    return v + q[0] * t + jnp.cross(axis, t)


def passive_force(q: Array, nu: Array, mass: Array | float, current: Array) -> Tree:
    """Everything but thrust in Fossen's equation, with the current's velocity in the body frame."""
    flow, down = rotate(q, current, -1), rotate(q, jnp.array([0.0, 0.0, 1.0]), -1)
    v, w = nu[:3] - flow, nu[3:]
    momentum = (mass + ADDED[:3]) * v
    force = -jnp.cross(w, momentum) + (mass * G - BUOYANCY) * down
    moment = (
        -jnp.cross(v, momentum)
        - jnp.cross(w, (INERTIA + ADDED[3:]) * w)
        + CB_HEIGHT * BUOYANCY * jnp.array([-down[1], down[0], 0])
    )
    rel = jnp.concatenate([v, w])
    return jnp.concatenate([force, moment]) - (LINEAR + QUADRATIC * jnp.abs(rel)) * rel, flow


def inertia(mass: Array | float) -> Array:
    return jnp.concatenate([jnp.full(3, mass), INERTIA]) + ADDED


def advance(x: Array, wrench: Array, mass: Array | float, current: Array) -> Array:
    def rate(x: Array) -> Array:
        q, nu = x[3:7], x[7:]
        passive, flow = passive_force(q, nu, mass, current)
        accel = ((wrench + passive) / inertia(mass)).at[:3].add(-jnp.cross(nu[3:], flow))
        spin = 0.5 * jnp.concatenate([-(q[1:] * nu[3:]).sum(keepdims=True), q[0] * nu[3:] + jnp.cross(q[1:], nu[3:])])
        return jnp.concatenate([rotate(q, nu[:3]), spin, accel])

    a = rate(x)
    b = rate(x + DT / 2 * a)
    c = rate(x + DT / 2 * b)
    d = rate(x + DT * c)
    x = x + DT / 6 * (a + 2 * b + 2 * c + d)
    return x.at[3:7].multiply(jax.lax.rsqrt((x[3:7] ** 2).sum()))


def thrust(throttle: Array) -> Array:
    size = jnp.maximum(jnp.abs(throttle) - DEAD_BAND, 0) / (1 - DEAD_BAND)
    return jnp.where(throttle > 0, THRUST["forward"], -THRUST["reverse"]) * size * (0.3 + 0.7 * size)


def throttle_for(force: Array) -> Array:
    share = jnp.minimum(jnp.abs(force) / jnp.where(force > 0, THRUST["forward"], THRUST["reverse"]), 1)
    size = (jnp.sqrt(0.09 + 2.8 * share) - 0.3) / 1.4
    return jnp.tanh(50 * force) * (DEAD_BAND + (1 - DEAD_BAND) * size)


def reset(key: Array) -> Tree:
    u = jax.random.uniform(key, (5,))
    path = (u[0] * len(PATHS)).astype(jnp.int32)
    tangent = point(path, jnp.float32(0))[1]
    yaw, bearing, dip = jnp.arctan2(tangent[1], tangent[0]), 2 * jnp.pi * u[1], (2 * u[2] - 1) * jnp.pi / 12
    heading = jnp.array([jnp.cos(bearing) * jnp.cos(dip), jnp.sin(bearing) * jnp.cos(dip), jnp.sin(dip)])
    return {
        "x": jnp.zeros(13).at[3].set(jnp.cos(yaw / 2)).at[6].set(jnp.sin(yaw / 2)),
        "path": path,
        "s": jnp.float32(0),
        "throttle": jnp.zeros(8),
        "action": jnp.zeros(8),
        "steps": jnp.int32(0),
        "current": (0.2 + 0.2 * u[3]) * heading,
        "mass": MASS * (0.9 + 0.2 * u[4]),
    }


def reset_all(key: Array, envs: int) -> Tree:
    return jax.vmap(reset)(jax.random.split(own(key), envs))


def errors(e: Tree) -> Tree:
    (w, x, y, z), (nearest, tangent) = e["x"][3:7], point(e["path"], e["s"])
    yaw = jnp.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return nearest - e["x"][:3], (jnp.arctan2(tangent[1], tangent[0]) - yaw + jnp.pi) % (2 * jnp.pi) - jnp.pi


def window_ahead(e: Tree) -> Array:
    """20 points, three samples apart, as [body axis, point]. One slice and one product beat 20 calls of `point`."""
    k = jnp.clip(e["s"] / DS, 0, PATHS.shape[1] - 63)
    i = k.astype(jnp.int32)
    samples = jax.lax.dynamic_slice(PATHS_BY_AXIS, (e["path"], 0, i + 3), (1, 3, 60)).reshape(3, 20, 3)
    points = samples[..., 0] + (k - i) * (samples[..., 1] - samples[..., 0])
    return jax.vmap(partial(rotate, e["x"][3:7], sign=-1))(jnp.eye(3)).T @ (points - e["x"][:3, None])


def observe(e: Tree) -> Tree:
    q, (offset, yaw) = e["x"][3:7], errors(e)
    to_body = partial(rotate, q, sign=-1)
    token = jnp.concatenate(
        [
            e["x"][7:],
            to_body(jnp.array([0.0, 0.0, 1.0])),
            to_body(offset),
            jnp.array([jnp.sin(yaw), jnp.cos(yaw)]),
            e["action"],
        ]
    )
    window = window_ahead(e)
    aim = to_body(point(e["path"], e["s"] + LOOK_AHEAD)[0] - e["x"][:3])
    return token, jnp.concatenate([token, window.ravel() / 3]), jnp.append(V_REF * aim / jnp.linalg.norm(aim), yaw)


def follow_path(e: Tree, mass: Array | float = MASS, current: Array = STILL, gain: float = 1.0) -> Array:
    q, nu, (offset, yaw) = e["x"][3:7], e["x"][7:], errors(e)
    down = rotate(q, jnp.array([0.0, 0.0, 1.0]), -1)
    wanted = jnp.concatenate(
        [
            rotate(q, V_REF * point(e["path"], e["s"] + 0.2)[1] + gain * offset, -1),
            3 * jnp.array([-down[1], down[0], yaw]),
        ]
    )
    rate = gain * jnp.array([2.0, 2, 2, 0, 0, 0]) + jnp.array([0.0, 0, 0, 12, 12, 12])
    wrench = inertia(mass) * rate * (wanted - nu) - passive_force(q, nu, mass, current)[0]
    return throttle_for((wrench[:, None] * INVERSE).sum(0))


def step(e: Tree, action: Array) -> Tree:
    action = jnp.clip(action, -1, 1)
    throttle = e["throttle"] + (1 - np.exp(-DT / LAG)) * (action - e["throttle"])
    x = advance(e["x"], (thrust(throttle)[:, None] * ALLOCATION).sum(0), e["mass"], e["current"])
    nearest, tangent = point(e["path"], e["s"])
    s = jnp.maximum(e["s"] + ((x[:3] - nearest) * tangent).sum(), 0)
    progress, e = s - e["s"], dict(e, x=x, s=s, throttle=throttle, action=action, steps=e["steps"] + 1)
    offset, yaw = errors(e)
    across = jnp.sqrt((offset[:2] ** 2).sum() + 1e-12)
    reward = 15 * progress - 2 * across - 0.8 * jnp.abs(yaw) - 0.1 * jnp.abs(offset[2])
    return e, reward, ((offset**2).sum() > 9) | (jnp.abs(yaw) > jnp.pi / 2), (s >= LENGTH) | (e["steps"] >= 5000)


def step_or_reset(e: Tree, action: Array, key: Array) -> Tree:
    e, reward, failed, ended = step(e, action)
    return jax.tree.map(partial(jnp.where, failed | ended), reset(key), e), reward, failed, ended


def init_network(key: Array, encoder: bool = True) -> Tree:
    keys = iter(jax.random.split(key, 64))

    def dense(n: int, m: int, scale: float = 1.0) -> Tree:
        return scale * jax.random.normal(next(keys), (n, m)) / n**0.5, jnp.zeros(m)

    def branch(length: int) -> Tree:
        norm = (jnp.ones(64), jnp.zeros(64))
        return {
            "embed": dense(TOKEN, 64),
            "place": 0.1 * jax.random.normal(next(keys), (length, 64)),
            "norm1": norm,
            "qkv": dense(64, 192),
            "out": dense(64, 64),
            "norm2": norm,
            "up": dense(64, 128),
            "down": dense(128, 64),
        }

    width = 64 + COMMAND + 64 * encoder
    p = {
        "state": [dense(STATE, 128), dense(128, 64)],
        "log_std": jnp.zeros(8),
        "actor": [dense(width, 256), dense(256, 256), dense(256, 8, 0.01)],
        "critic": [dense(width, 256), dense(256, 256), dense(256, 1)],
    }
    return dict(p, short=branch(10), long=branch(50), fuse=[dense(128, 64), dense(64, 64)]) if encoder else p


def mlp(layers: Tree, x: Array) -> Array:
    for w, b in layers[:-1]:
        x = jax.nn.relu(x @ w + b)
    return x @ layers[-1][0] + layers[-1][1]


def encode(p: Tree, tokens: Array) -> Array:
    def norm(name: str, x: Array) -> Array:
        return (x - x.mean(-1, keepdims=True)) * jax.lax.rsqrt(x.var(-1, keepdims=True) + 1e-5) * p[name][0] + p[name][
            1
        ]

    x = mlp([p["embed"]], tokens) + p["place"]
    q, k, v = mlp([p["qkv"]], norm("norm1", x)).reshape(*x.shape[:2], 3, 4, 16).transpose(2, 0, 3, 1, 4)
    mixed = jax.nn.softmax(q @ k.swapaxes(-1, -2) / 4) @ v
    x = x + mlp([p["out"]], mixed.swapaxes(1, 2).reshape(x.shape))
    return (x + mlp([p["up"], p["down"]], norm("norm2", x))).mean(1)


def forward(p: Tree, history: Array, state: Array, command: Array, dtype: Any = jnp.float32) -> Tree:
    p, history, state, command = jax.tree.map(lambda a: a.astype(dtype), (p, history, state, command))
    parts = [mlp(p["state"], state), command]
    if "fuse" in p:
        parts.append(
            mlp(p["fuse"], jnp.concatenate([encode(p["short"], history[:, -10:]), encode(p["long"], history)], -1))
        )
    x = jnp.concatenate(parts, -1)
    return mlp(p["actor"], x).astype(jnp.float32), mlp(p["critic"], x)[:, 0].astype(jnp.float32)


def log_density(p: Tree, mean: Array, action: Array) -> Array:
    return (-0.5 * ((action - mean) * jnp.exp(-p["log_std"])) ** 2 - p["log_std"]).sum(-1)


def adam(p: Tree, moments: Tree, grads: Tree, rate: float) -> Tree:
    grads = jax.lax.pmean(grads, ACROSS) if ACROSS else grads
    scale = jnp.minimum(1, 1 / jnp.sqrt(sum((g**2).sum() for g in jax.tree.leaves(grads))))
    m, v, t = moments
    m, t = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * scale * g, m, grads), t + 1
    v = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * (scale * g) ** 2, v, grads)

    def move(p: Array, m: Array, v: Array) -> Array:
        return p - rate * m / (1 - 0.9**t) / (jnp.sqrt(v / (1 - 0.999**t)) + 1e-8)

    return jax.tree.map(move, p, m, v), (m, v, t)


def start(key: Array, envs: int, encoder: bool = True) -> Tree:
    p = init_network(key, encoder)
    zeros = jax.tree.map(jnp.zeros_like, p)
    return p, (zeros, zeros, jnp.float32(0)), reset_all(key, envs), jnp.zeros((envs, 50, TOKEN))


def push(history: Array, token: Array) -> Array:
    return jnp.concatenate([history[:, 1:], token[:, None]], 1)


def ppo_iteration(
    run: Tree,
    key: Array,
    horizon: int = 1024,
    minibatches: int = 64,
    dtype: Any = jnp.float32,
    rate: float = 1.5e-4,
    residual: Array = RESIDUAL,
) -> Tree:
    p, moments, e, history = run
    envs, (key, order_key) = len(history), jax.random.split(own(key))

    def collect(carry: Tree, key: Array) -> Tree:
        (e, history), (noise, resets) = carry, jax.random.split(key)
        token, state, command = jax.vmap(observe)(e)
        history = push(history, token)
        mean, value = forward(p, history, state, command, dtype)
        action = mean + jnp.exp(p["log_std"]) * jax.random.normal(noise, mean.shape)
        e, reward, failed, ended = jax.vmap(step_or_reset)(
            e, jax.vmap(follow_path)(e) + residual * action, jax.random.split(resets, envs)
        )
        done, reward = failed | ended, 0.05 * reward + 0.99 * value * ended - 20 * failed
        sample = history, state, command, action, log_density(p, mean, action)
        return (e, history * ~done[:, None, None]), (sample, value, reward, done)

    (e, history), (samples, value, reward, done) = jax.lax.scan(collect, (e, history), jax.random.split(key, horizon))

    def gae(carry: Tree, t: Tree) -> Tree:
        (later, next_value), (value, reward, done) = carry, t
        advantage = reward - value + 0.99 * ~done * (next_value + 0.95 * later)
        return (advantage, value), advantage

    advantage = jax.lax.scan(gae, (jnp.zeros(envs), value[-1]), (value, reward, done), reverse=True)[1]
    data = jax.tree.map(
        lambda a: a.reshape(-1, *a.shape[2:]),
        (*samples, (advantage - advantage.mean()) / advantage.std(), advantage + value),
    )

    def loss(
        p: Tree,
        history: Array,
        state: Array,
        command: Array,
        action: Array,
        before: Array,
        advantage: Array,
        target: Array,
    ) -> Array:
        mean, value = forward(p, history, state, command, dtype)
        ratio = jnp.exp(log_density(p, mean, action) - before)
        gain = jnp.minimum(ratio * advantage, jnp.clip(ratio, 0.85, 1.15) * advantage).mean()
        return 0.5 * ((value - target) ** 2).mean() - gain - 5e-4 * p["log_std"].sum()

    def update(carry: Tree, rows: Array) -> Tree:
        p, moments = carry
        return adam(p, moments, jax.grad(loss)(p, *jax.tree.map(lambda a: a[rows], data)), rate), None

    order = jax.vmap(lambda k: jax.random.permutation(k, envs * horizon))(jax.random.split(order_key, 4))
    (p, moments), _ = jax.lax.scan(update, (p, moments), order.reshape(4 * minibatches, -1))
    return p, moments, e, history


def simulate(e: Tree, key: Array, steps: int) -> Tree:
    def one(e: Tree, key: Array) -> Tree:
        token, state, command = jax.vmap(observe)(e)
        action = 0.3 + 0.01 * (state[:, :8] + state[:, -8:] + state.sum(1, keepdims=True) / 82 + command[:, :1])
        e, reward, _, _ = jax.vmap(step_or_reset)(e, action, jax.random.split(key, len(token)))
        return e, reward.sum()

    return jax.lax.scan(one, e, jax.random.split(own(key), steps))


def way_of(e: Tree) -> Tree:
    """The target's position, velocity, change of velocity, unit tangent, facing, turn rate and its change."""
    points, tangents = point(e["path"], e["s"] + STRIDE * jnp.arange(3))
    headings = jnp.arctan2(tangents[:, 1], tangents[:, 0])
    velocity = V_REF / STRIDE * jnp.diff(points, axis=0)
    turn = V_REF / STRIDE * ((jnp.diff(headings) + jnp.pi) % (2 * jnp.pi) - jnp.pi)
    facing = jnp.array([jnp.cos(headings[0]), jnp.sin(headings[0]), 0.0])
    return points[0], velocity[0], velocity[1] - velocity[0], tangents[0], facing, turn[0], turn[1] - turn[0]


def follower_inputs(e: Tree) -> Tree:
    position, velocity, change, _, facing, turn, turn_change = way_of(e)
    to_body = partial(rotate, e["x"][3:7], sign=-1)
    offset, wanted = to_body(position - e["x"][:3]), to_body(velocity)
    token = jnp.concatenate(
        [
            20 * offset * jax.lax.rsqrt(1 + 25 * (offset**2).sum()),
            6 * (wanted - e["x"][7:10]),
            2 * (turn * DOWN - e["x"][10:]),
            5 * jnp.append(to_body(DOWN)[:2], to_body(facing)[1]),
            e["action"],
        ]
    )
    filtered = e["filtered"] + FILTER_GAINS * (token - e["filtered"])
    guidance = [wanted / V_REF - AHEAD, 6 * to_body(change), 2 * jnp.array([turn, turn_change])]
    return dict(e, filtered=filtered), jnp.concatenate([token, filtered.ravel(), *guidance])


def follower_step(e: Tree, output: Array) -> Tree:
    """One decision: its physics steps and its cost."""
    action = output * jax.lax.rsqrt(jnp.sqrt(1 + (0.5 * output) ** 4))
    command = DEAD_BAND * action * jax.lax.rsqrt(action**2 + 0.0016) + 0.5 * (1 - DEAD_BAND) * action
    x, throttle = e["x"], e["throttle"]
    for _ in range(HOLD):
        throttle += (1 - np.exp(-DT / LAG)) * (command - throttle)
        x = advance(x, (thrust(throttle)[:, None] * ALLOCATION).sum(0), e["mass"], e["current"])
    position, _, _, tangent, *_ = way_of(e)
    lead = jax.lax.stop_gradient(((position - e["x"][:3]) * tangent).sum())
    pace = jnp.clip(1 - 10 * (lead - jnp.clip(lead, -0.04, 0.04)), 0, 1.5)
    cost = (10 * (command - e["command"]) ** 2 + 0.03 * command**2).mean()
    e = dict(e, x=x, throttle=throttle, action=action, command=command, s=e["s"] + HOLD * DT * V_REF * pace)

    position, _, _, tangent, facing, turn, _ = way_of(e)
    away = x[:3] - position
    along = (away * tangent).sum()
    cost += 6 * jnp.sqrt(((away - along * tangent) ** 2).sum() + 0.01**2) + 1.5 * jnp.sqrt(along**2 + 0.04**2)
    cost += 0.8 * jnp.sqrt(rotate(x[3:7], facing, -1)[1] ** 2 + 0.05**2) + 2 * (1 - rotate(x[3:7], DOWN, -1)[2])
    return e, (cost + 0.05 * ((x[10:] - turn * DOWN) ** 2).sum(), ((away**2).sum() > 1.5**2) | (e["s"] > LENGTH))


def follower_reset(key: Array) -> Tree:
    return dict(reset(key), command=jnp.zeros(8), filtered=jnp.zeros((3, 20)))


def adjoint_updates(key: Array, envs: int) -> Tree:
    """UPDATES steps of Adam, each through WINDOW decisions. Returns the network and each window's cost."""

    def window(p: Tree, e: Tree) -> Tree:
        def decide(e: Tree, _: None) -> Tree:
            e, x = jax.vmap(follower_inputs)(e)
            for w, b in p[:-1]:
                x = jnp.tanh(x @ w + b)
            return jax.vmap(follower_step)(e, mlp(p[-1:], x))

        e, (cost, over) = jax.lax.scan(decide, e, None, WINDOW)
        return cost.mean(), (e, over[-1])

    def restart(e: Tree, over: Array, key: Array) -> Tree:
        return jax.tree.map(partial(jnp.where, over), follower_reset(key), e)

    def update(carry: Tree, key: Array) -> Tree:
        p, moments, e = carry
        (cost, (e, over)), grads = jax.value_and_grad(window, has_aux=True)(p, e)
        return (*adam(p, moments, grads, 6e-3), jax.vmap(restart)(e, over, jax.random.split(key, envs))), cost

    shapes = [(88, 64, 1.0), (64, 64, 1.0), (64, 8, 0.1)]
    p = [(gain * jax.random.normal(key, (n, m)) / n**0.5, jnp.zeros(m)) for n, m, gain in shapes]
    zeros, key = jax.tree.map(jnp.zeros_like, p), own(key)
    first = p, (zeros, zeros, jnp.float32(0)), jax.vmap(follower_reset)(jax.random.split(key, envs))
    last, costs = jax.lax.scan(update, first, jax.random.split(key, UPDATES))
    return last[0], costs


def best_time(work: Callable[[], Tree], repeats: int = 3) -> float:
    jax.block_until_ready(work())
    times = []
    for _ in range(repeats):
        begin = time.perf_counter()
        jax.block_until_ready(work())
        times.append(time.perf_counter() - begin)
    return min(times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("what", choices=["sim", "ppo", "adjoint"])
    parser.add_argument("--envs", type=int, default=64)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--horizon", type=int, default=1024)
    parser.add_argument("--minibatch", type=int, default=1024)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--bf16", action="store_true")
    parser.add_argument("--no-encoder", action="store_true")
    args, key = parser.parse_args(), common_key()
    envs = args.envs // DEVICES
    if args.what == "sim":
        first = on_each_device(partial(reset_all, envs=envs))(key)
        work = partial(on_each_device(partial(simulate, steps=args.steps)), first, key)
        print(f"{args.steps * envs * DEVICES / best_time(work):.0f} steps/s")
    elif args.what == "adjoint":
        work = partial(on_each_device(partial(adjoint_updates, envs=envs)), key)
        print(f"{UPDATES * WINDOW * envs * DEVICES / best_time(work):.0f} frames/s")
    else:
        run = on_each_device(partial(start, envs=envs, encoder=not args.no_encoder))(key)
        frames, dtype = envs * DEVICES * args.horizon, jnp.bfloat16 if args.bf16 else jnp.float32
        iterate = partial(ppo_iteration, horizon=args.horizon, minibatches=frames // args.minibatch, dtype=dtype)
        print(f"{frames / best_time(partial(on_each_device(iterate), run, key), args.repeats):.0f} frames/s")
