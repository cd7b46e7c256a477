"""Times Halocline and its peers in turn, and prints Markdown tables. Run it on a quiet machine.

pip install -r bench/requirements.txt
python bench/run.py [SECTION...] [--json FILE]
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from speed import files, headline, learning, simulation
from speed.machine import Failure, Machine
from speed.table import Table

SECTIONS: dict[str, Callable[[Machine], Iterator[Table]]] = {
    "headline": headline.beside_the_peers,
    "threads": headline.threads,
    "start-up": simulation.start_up,
    "environments": simulation.environments,
    "evaluation": simulation.evaluation,
    "learners": learning.learners,
    "controllers": learning.controllers,
    "readers": files.readers,
    "reports": files.reports,
    "training": learning.whole_trainings,
}
ONLY_IF_NAMED = ["training"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    names = f"{', '.join(SECTIONS)}; default: all but {', '.join(ONLY_IF_NAMED)}"
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=names)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures there, unrounded")
    parser.add_argument("--build", type=Path, metavar="DIR", help="time this build as it is; default: build afresh")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"{unknown[0]} is not a section; choose from {', '.join(SECTIONS)}")
    arguments.sections = arguments.sections or [name for name in SECTIONS if name not in ONLY_IF_NAMED]
    return arguments


def run_section(name: str, machine: Machine, figures: dict[str, object]) -> bool:
    """A section that fails costs none of the others."""
    began = time.monotonic()
    try:
        for table in SECTIONS[name](machine):
            print(f"\n{table.markdown()}", flush=True)
            figures[table.key] = table.records()
    except Failure as failure:
        print(f"{name}: {failure}", file=sys.stderr)
        return False
    print(f"({name} took {time.monotonic() - began:.0f} s)", file=sys.stderr)
    return True


def main() -> int:
    arguments, succeeded = parse_arguments(), True
    if (load := os.getloadavg()[0]) > 0.5:
        print(f"The load average is {load:.1f}; other work will spoil these figures.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(arguments.build, Path(folder))
        print(f"{machine.processor}, {machine.cores} cores, {machine.kernels} kernels")
        figures: dict[str, object] = {key: getattr(machine, key) for key in ("processor", "cores", "kernels")}
        for name in arguments.sections:
            succeeded &= run_section(name, machine, figures)
            if arguments.json:
                arguments.json.write_text(json.dumps(figures, indent=2) + "\n")
    return 0 if succeeded else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
