"""Every training method, and a decision of every controller."""

from collections.abc import Iterator
from pathlib import Path

from .machine import Machine, Run, settings
from .table import Table, verdict

CLONED = "train.clone_samples=2000 train.clone_rounds=1 train.clone_epochs=2"
# Each method's scenario, and the keys that cut it short. Networks and minibatches keep their default sizes.
BRIEF_TRAININGS = {
    "adjoint": ("field", "adjoint.updates=500"),
    "odarrl": ("track", f"{CLONED} train.current_frames=16384"),
    "ppo": ("track", f"{CLONED} train.current_frames=49152"),
    "a2c": ("track", f"{CLONED} train.current_frames=131072"),
    "sac": ("track", f"{CLONED} train.current_frames=32768 sac.warm_up=1024"),
    "vnrs-sac": ("track", f"{CLONED} train.current_frames=8192 sac.warm_up=1024 vnrs.updates=100"),
    "lqr-sac": ("thruster-fault", "sac.frames=1000 sac.warm_up=100"),
    "ddpg-ladrc": ("adrc-noisy", "ddpg.frames=3000"),
    "tune": ("field", "tune.controller=pid tune.generations=4"),
}
NETWORKS = ["adjoint", "odarrl", "ppo", "sac", "lqr-sac", "ddpg-ladrc"]  # a2c's is ppo's, and vnrs-sac's is sac's
CLASSICAL = {
    "track": ["pid", "mpc-nominal", "ladrc"],
    "track-obstacles": ["mpc"],
    "thruster-fault": ["lqr", "lqr-mit", "lqi", "lqr-estimate"],
    "adrc-helix": ["pid", "neso-dsmc"],
    "glider-field": ["ekf-pd"],
    "glider-current": ["smc", "rlsmc", "sd-rlsmc"],
}
# With their targets, s.
WHOLE_TRAININGS = {"train track-obstacles --method odarrl": 180, "train field": None}


def train(machine: Machine, method: str) -> Run:
    scenario, keys = BRIEF_TRAININGS[method]
    return machine.once(
        "train", scenario, "--method", method, *settings(keys), "--episodes=1", "--json", "--out", method
    )


def trained(machine: Machine, method: str) -> Path:
    train(machine, method)
    return machine.folder / method / "controller.safetensors"


def learners(machine: Machine) -> Iterator[Table]:
    columns = {"method": "Method", "scenario": "Scenario", "frames": "Frames", "seconds": "Seconds"}
    columns |= {"frames_per_s": "Frames a second", "megabytes": "Peak memory, MB"}
    table = Table("learners", "Brief trainings, from start to report:", columns)
    for method, (scenario, _) in BRIEF_TRAININGS.items():
        run = train(machine, method)
        frames = run.json()["frames"]
        table.add(f"`{method}`", f"`{scenario}`", frames, run.seconds, frames / run.seconds, run.megabytes)
    yield table


def decisions(machine: Machine, scenario: str, controller: str | Path, *keys: str) -> list[float]:
    """Microseconds for one vehicle alone, and for each of several."""
    return [float(machine.probe("decide", scenario, controller, *keys, f"episodes={n}")["decision_us"]) for n in (1, 8)]


def controllers(machine: Machine) -> Iterator[Table]:
    columns = {"controller": "Controller", "scenario": "Scenario", "alone": "Alone", "batched": "In 8 episodes"}
    table = Table(
        "controllers", "Microseconds for a decision, on one core:", columns | {"peer": "Peer", "peer_work": ""}
    )
    for scenario, names in CLASSICAL.items():
        for name in names:
            table.add(f"`{name}`", f"`{scenario}`", *decisions(machine, scenario, name), None, None)
    for method in NETWORKS:
        scenario, file, exported = BRIEF_TRAININGS[method][0], trained(machine, method), machine.new_path()
        machine.halocline("export", file, "--format=onnx", "--out", exported)
        peer, work = machine.peer("libraries.py", "onnx", exported / "controller.onnx"), "ONNX Runtime, network only"
        # So brief a training would hand over to the supervisor; lqr-sac's network waits for the fault.
        keys = {"lqr-sac": ["fault.distance=0"], "ddpg-ladrc": []}.get(method, ["supervisor.enabled=false"])
        if method == "lqr-sac":
            peer, work = peer + machine.peer("libraries.py", "riccati"), "ONNX Runtime, and SciPy's Riccati solver"
        table.add(f"`{method}`", f"`{scenario}`", *decisions(machine, scenario, file, *keys), 1e6 * peer, work)
    yield table


def whole_trainings(machine: Machine) -> Iterator[Table]:
    columns = {"command": "Command", "seconds": "Seconds", "megabytes": "Peak memory, MB"}
    columns |= {"goal_rate": "Reached the goal", "mean_error": "Mean error, m", "target": "Target, s", "verdict": ""}
    table = Table("training", "Whole trainings, with their evaluations:", columns)
    for command, target in WHOLE_TRAININGS.items():
        run = machine.halocline(*command.split(), "--json", writes=True)
        scores = [float(run.json()[key]) for key in ("goal_rate", "mean_error")]
        table.add(f"`{command}`", run.seconds, run.megabytes, *scores, target, target and verdict(run.seconds < target))
    yield table
