"""Every reader on a large file, and every kind of report."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .learning import trained
from .machine import LOPSIDED, ROOT, Machine, Word
from .table import Table

POINTS, MESSAGES, COMMANDS = 50_000, 100_000, 100_000
PEERS = {"csv": "pandas", "yaml": "PyYAML with libyaml", "json": "Python's `json`", "log": "pymavlink"}
TASKS = {
    "track": "pid",
    "field-obstacles": "mpc",
    "thruster-fault": "lqr",
    "adrc-helix": "pid",
    "glider-field": "ekf-pd",
}


def csv(header: str, rows: NDArray[np.float64]) -> str:
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in np.round(rows, 6).tolist())


def routes() -> dict[str, str]:
    """One helix, in each format."""
    angle = np.arange(POINTS) / 50
    points = np.round(np.column_stack([50 * np.sin(angle), 50 * np.cos(angle), 2 + angle / 100]), 6)
    places = np.round(points * [1e-5, 1e-5, -1] + [47, 8, 0], 9).tolist()
    items = [{"type": "SimpleItem", "command": 16, "frame": 3, "params": [0, 0, 0, None, *place]} for place in places]
    rows = [f"{i}\t0\t3\t16\t0\t0\t0\t0\t{a}\t{b}\t{c}\t1\n" for i, (a, b, c) in enumerate(places)]
    return {
        "route.csv": csv("north,east,down", points),
        "route.yaml": "inertial_frame_id: world_ned\nwaypoints:\n"
        + "".join(f"- point: {p}\n" for p in points.tolist()),
        "route.plan": json.dumps({"fileType": "Plan", "mission": {"plannedHomePosition": [47, 8, 0], "items": items}}),
        "route.waypoints": "QGC WPL 110\n" + "".join(rows),
    }


def thrust_table() -> str:
    pulses, volts = (grid.ravel() for grid in np.meshgrid(np.linspace(1100, 1900, 8001), [12, 14, 16, 18, 20]))
    commands = (pulses - 1500) / 400
    return csv("pwm,voltage,thrust (N)", np.column_stack([pulses, volts, 3 * volts * commands * np.abs(commands)]))


def logs() -> dict[str, bytes]:
    from ardusub_logs import dataflash, tlog  # needs pymavlink, which other sections do not

    random, made = np.random.default_rng(0), {}
    for name, write, messages in ("dive.tlog", tlog, 3), ("dive.BIN", dataflash, 4):
        rows = MESSAGES // messages
        motion = np.column_stack([10 + np.arange(rows) / 50, random.uniform(-1, 1, (rows, 12))])
        made[name] = write(motion, random.uniform(1100, 1900, (rows, 8)), {})
    return made


def write_inputs(folder: Path) -> None:
    commands = np.column_stack([np.arange(COMMANDS) / 100, np.random.default_rng(0).uniform(-1, 1, (COMMANDS, 8))])
    texts = routes() | {"thrust.csv": thrust_table(), "commands.csv": csv("t,u1,u2,u3,u4,u5,u6,u7,u8", commands)}
    for name, contents in ({name: text.encode() for name, text in texts.items()} | logs()).items():
        (folder / name).write_bytes(contents)


def readers(machine: Machine) -> Iterator[Table]:
    write_inputs(machine.folder)
    cases: list[tuple[str, str, Path | str, str | None]] = [
        (f"A route of {POINTS:,} points as CSV", "import", "route.csv", "csv"),
        ("As UUV Simulator's YAML", "import", "route.yaml", "yaml"),
        ("As a `.plan`", "import", "route.plan", "json"),
        ("As `QGC WPL`", "import", "route.waypoints", None),
        ("A thrust table of 40,005 rows", "import", "thrust.csv", "csv"),
        (f"A `.tlog` of {MESSAGES:,} messages", "import", "dive.tlog", "log"),
        ("A `.BIN` of as many", "import", "dive.BIN", "log"),
        (f"{COMMANDS:,} rows of commands, flown", "replay bluerov2-heavy", "commands.csv", "csv"),
        ("A vehicle in SDF", "import", ROOT / "tests/cases/gazebo-rov.sdf", None),
        ("In URDF", "import", ROOT / "tests/cases/uuv-rov.urdf", None),
        ("In YAML, with what it can do", "check", LOPSIDED, None),
    ]
    columns = {"input": "Input", "file_megabytes": "MB", "command": "Command", "ms": "ms"}
    columns |= {"megabytes": "Peak memory, MB", "peer": "Peer, only parsing", "peer_ms": "ms"}
    table = Table("readers", "Starting, reading, checking and writing the result:", columns)
    for what, command, file, job in cases:
        run, size = machine.halocline(*command.split(), file, repeats=3), (machine.folder / file).stat().st_size / 1e6
        peer = (PEERS[job], 1e3 * machine.peer("libraries.py", job, file)) if job else (None, None)
        table.add(what, size, f"`{command.split()[0]}`", 1e3 * run.seconds, run.megabytes, *peer)
    yield table


def run_reports(machine: Machine) -> Table:
    columns = {"scenario": "Scenario", "flight_ms": "Flying, ms", "files_ms": "Its files, ms"}
    columns |= {"report_kilobytes": "`report.html`, kB", "trajectory_kilobytes": "`trajectory.csv`, kB"}
    table = Table("reports", "One episode of each task, on one core:", columns)
    for scenario, controller in TASKS.items():
        folder = machine.new_path()
        times = machine.probe("report", scenario, controller, folder, "episodes=1")
        sizes = [(folder / "0" / name).stat().st_size / 1e3 for name in ("report.html", "trajectory.csv")]
        table.add(
            f"`{scenario}`, `{controller}`", 1e3 * times["without"], 1e3 * (times["with"] - times["without"]), *sizes
        )
    return table


def other_reports(machine: Machine) -> Table:
    manoeuvre, policy = ROOT / "examples/manoeuvre.csv", trained(machine, "odarrl")
    motion = machine.halocline("replay", "bluerov2-heavy", manoeuvre).output
    fit: list[Word] = ["identify", manoeuvre, motion, "--vehicle=bluerov2-heavy", "--set=starts=1", "--set=folds=0"]
    commands: dict[str, list[Word]] = {
        "`compare field pid ladrc`, 50 episodes": ["compare", "field", "pid", "ladrc", "--episodes=50"],
        "`identify` on `examples/manoeuvre.csv`, one start": fit,
        "`export` of `odarrl`'s file as C": ["export", policy, "--format=c"],
        "`export` of it as ONNX": ["export", policy, "--format=onnx"],
    }
    table = Table(
        "commands",
        "Other commands that write a folder:",
        {"command": "Command", "seconds": "Seconds", "megabytes": "Peak memory, MB"},
    )
    for what, words in commands.items():
        run = machine.halocline(*words, writes=True)
        table.add(what, run.seconds, run.megabytes)
    return table


def reports(machine: Machine) -> Iterator[Table]:
    yield run_reports(machine)
    yield other_reports(machine)
