"""No key is silently ignored: each one that `simulate` reads changes the result, or is refused where it cannot."""

import json

import pytest
import yaml

SETTINGS = {
    "random route": """
        base: track-obstacles
        episodes: 2
        route: {length: 10}
        current: {swing: 0.1}
        obstacles: {at: [0.6]}
    """,
    "drawn route": """
        base: track-calm
        route: {points: [[0, 0, 5], [4, 0, 5], [4, 2, 6]]}
    """,
}
# What reads a key, or else its group. Otherwise pid does.
CONTROLLERS = {
    "mpc": "mpc",
    "mpc_nominal": "mpc-nominal",
    "ladrc": "ladrc",
    "lqr": "lqi",
    "obstacles.range": "mpc",
}
# Groups that only training or a learnt controller reads, and keys that act only with a fault, noise or a load.
ELSEWHERE = (
    "vehicle.",
    "adjoint.",
    "train.",
    "a2c.",
    "sac.",
    "vnrs.",
    "reward.",
    "ddpg",
    "tune.",
    "supervisor.",
    "parameters",
    "disturbances",
    "fault.detection",
    "lqr.sway_adaptation",
    "lqr.yaw_adaptation",
    "lqr.significance",
)
LABELS = {"name", "description", "task", "vehicle.name", "vehicle.description"}
# Keys for which a small nudge means nothing, or would rightly change nothing.
VALUES = {
    "precision": "float64",
    "route.points": [[0, 0, 5], [7, 0, 5]],
    "route.corner_tolerance": 0.02,
    "obstacles.range": 0.5,
    "obstacles.spheres": [{"center": [0, 0, 0], "radius": 2}],
    "obstacles.planes": [{"point": [0, 0, 0.1], "normal": [0, 0, -1]}],
    "limits.off_route": 0.002,
    "limits.yaw_error_deg": 0.01,
    "limits.time": 3,
    "fault.thruster": [1],
    "actuators.limit": 0.3,
    "actuators.gain": 0.9,
    "current.most_share": 0.1,
}


def leaves(tree, prefix=""):
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def nudged(value):
    if isinstance(value, list):
        return [nudged(item) for item in value] or [0.5]
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int) and value < 20 else 0.95 * value


def test_every_key_changes_the_result_or_is_refused(halocline, tmp_path):
    def outcome(controller, *options):
        done = halocline("simulate", "case.yaml", "--controller", controller, "--json", *options, status=None)
        assert done.returncode in (0, 2), done.stderr
        return json.loads(done.stdout) | {"seconds": 0, "seed": 0} if done.returncode == 0 else None

    keys, effective, ignored = set(), set(), []
    for case, text in SETTINGS.items():
        (tmp_path / "case.yaml").write_text(yaml.safe_dump(yaml.safe_load(text)))
        usual = {name: outcome(name, "--out", tmp_path / case / name) for name in {"pid", *CONTROLLERS.values()}}
        for key, value in leaves(yaml.safe_load((tmp_path / case / "pid/scenario.yaml").read_text())):
            group = key.split(".")[0]
            if key in LABELS or key.startswith(ELSEWHERE):
                continue
            controller = CONTROLLERS.get(key) or CONTROLLERS.get(group, "pid")
            changed = outcome(controller, "--set", f"{key}={json.dumps(VALUES.get(key) or nudged(value))}")
            keys.add(key)
            if changed == usual[controller]:
                ignored.append(f"{key} on a {case}")
            elif changed:
                effective.add(key)
    assert not ignored, "\n".join(ignored)
    assert not keys - effective, f"always refused: {sorted(keys - effective)}"
    assert len(keys) > 50


@pytest.mark.parametrize("setting", ["train.clip=0.1", "reward.yaw=1", "mpc.horizon=1"])
def test_a_key_that_only_another_command_or_controller_reads_is_refused(halocline, setting):
    assert setting.split("=")[0] in halocline.refusal("simulate", "track", "--controller", "pid", "--set", setting)
