"""Starting up, the environments at each size, and evaluation through each interface."""

from collections.abc import Iterator

from .machine import LOPSIDED, Machine
from .table import Table, verdict

START_UP_TARGET = 30  # ms

# The scenario, the vehicle and the number of environments.
BATCHES = [
    *(("track", "", count) for count in (1, 64, 4096, 65536)),
    *(("field", "", count) for count in (1, 64, 4096, 65536)),
    ("track", str(LOPSIDED), 4096),
    *((name, "", 4096) for name in ("field-obstacles", "field-survey")),
    *((name, "", 64) for name in ("thruster-fault", "adrc-helix", "glider-field")),
]
# The scenario, the controller and the number of episodes.
FLIGHTS = [("track", "pid", 1), ("track", "pid", 64), ("track", "pid", 1024), ("field", "mpc", 16)]


def start_up(machine: Machine) -> Iterator[Table]:
    columns = {"command": "Command", "ms": "ms", "megabytes": "Peak memory, MB"}
    table = Table("start_up", "Starting up, the best of 10:", columns | {"verdict": f"Target, {START_UP_TARGET} ms"})
    run = machine.halocline("--version", repeats=10)
    table.add("`--version`", 1e3 * run.seconds, run.megabytes, None)
    command = "simulate track --controller pid --episodes 1"
    run = machine.halocline(*command.split(), repeats=10, writes=True)
    table.add(
        f"`{command}`, with its files", 1e3 * run.seconds, run.megabytes, verdict(1e3 * run.seconds < START_UP_TARGET)
    )
    yield table


def environments(machine: Machine) -> Iterator[Table]:
    columns = {"scenario": "Scenario", "environments": "Environments", "c": "C", "python": "Python", "jax": "JAX"}
    table = Table("environments", "Physics steps a second:", columns | {"megabytes": "Peak memory in C, MB"})
    for name, vehicle, count in BATCHES:
        calls = min(max(500_000 // count, 10), 10_000)
        in_c = machine.run_probe("steps", name, vehicle, count, calls)
        rates = [
            float(run.json()["steps_per_s"]) for run in (in_c, machine.in_python("steps", name, vehicle, count, calls))
        ]
        peer = None
        if (name, vehicle) == ("track", ""):
            steps = ["--steps", "10"] if count > 4096 else []
            peer = machine.peer(
                "jax_track.py", "sim", "--envs", count, *steps, devices=machine.devices if count > 64 else 1
            )
        table.add(f"`{name}`{', lopsided hull' if vehicle else ''}", count, *rates, peer, in_c.megabytes)
    yield table


def evaluation(machine: Machine) -> Iterator[Table]:
    columns = {"flight": "Flight", "episodes": "Episodes", "c": "C", "python": "Python"}
    columns |= {"program": "The program, with its files", "megabytes": "Its peak memory, MB"}
    table = Table("evaluation", "Episodes a second:", columns)
    for name, controller, count in FLIGHTS:
        in_c = machine.probe("simulate", name, controller, machine.cores, f"episodes={count}")["seconds"]
        in_python = machine.in_python("simulate", name, controller, count, machine.cores).json()["seconds"]
        run = machine.halocline("simulate", name, "--controller", controller, "--episodes", count, writes=True)
        table.add(
            f"`{controller}` on `{name}`", count, count / in_c, count / in_python, count / run.seconds, run.megabytes
        )
    own = machine.in_python("simulate", "track", "own", 16, 1).json()["seconds"]
    table.add("A controller in NumPy on `track`", 16, None, 16 / own, None, None)
    run = machine.halocline(
        "simulate", "track", "--controller=pid", "--episodes=1024", "--vehicle", LOPSIDED, writes=True
    )
    table.add("`pid` on `track`, lopsided hull", 1024, None, None, 1024 / run.seconds, run.megabytes)
    yield table
