"""Runs the program, the C probe, the Python package and the peers, each in a process of its own."""

import json
import os
import platform
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parents[1]
ROOT = BENCH.parent
LOPSIDED = ROOT / "tests/cases/lopsided.yaml"  # full mass matrices and offset centres

Word = str | int | Path


class Failure(Exception):
    pass


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: Path

    def json(self) -> Any:
        return json.loads(self.output.read_text())


def settings(text: str) -> list[str]:
    return [f"--set={setting}" for setting in text.split()]


class Machine:
    def __init__(self, build: Path | None, folder: Path) -> None:
        self.folder, self.build = folder, (build or ROOT / "build").resolve()
        self.program, self._probe = self.build / "halocline", folder / "probe"
        self.cores = len(os.sched_getaffinity(0))
        self.devices = min(1 << self.cores.bit_length() - 1, 64)  # for JAX; they share 64 environments evenly
        named = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M)
        self.processor = named[1] if named else platform.machine()
        self._numbers = count()
        self._outputs: dict[str, str] = {}
        self._runs: dict[str, Run] = {}
        if not build:
            self._output_of(ROOT / "run", "--version")
            self._output_of("cmake", "--build", self.build, "--target", "halo_shared", "--parallel", self.cores)
        flags = ["-O2", "-march=native", "-ffp-contract=fast", "-fopenmp", f"-I{ROOT}/include"]
        libraries = [f"-L{self.build}", f"-Wl,-rpath,{self.build}", "-lhalocline", "-lm"]
        self._output_of(os.environ.get("CC", "cc"), *flags, BENCH / "speed/probe.c", *libraries, "-o", self._probe)

    def _output_of(self, *command: Word, **variables: str) -> str:
        """Sections share what they have measured, so a command runs only once."""
        words = list(map(str, command))
        line = shlex.join([*(f"{key}={value}" for key, value in variables.items()), *words])
        if line not in self._outputs:
            done = subprocess.run(words, cwd=self.folder, env=os.environ | variables, capture_output=True, text=True)
            if done.returncode != 0:
                raise Failure(f"{line} failed:\n{done.stderr[-2000:]}")
            self._outputs[line] = done.stdout
        return self._outputs[line]

    @cached_property
    def kernels(self) -> str:
        return str(self.probe("kernels")["kernels"])

    def new_path(self) -> Path:
        return self.folder / str(next(self._numbers))

    def probe(self, *words: Word) -> Any:
        """See probe.c."""
        return json.loads(self._output_of(self._probe, *words))

    def run(self, *command: Word, **variables: str) -> Run:
        """Runs it afresh, for its wall time and peak memory."""
        output = self.new_path()
        return Run(**json.loads(self._output_of(self._probe, "run", output, *command, **variables)), output=output)

    def run_probe(self, *words: Word) -> Run:
        return self.run(self._probe, *words)

    def halocline(self, *words: Word, repeats: int = 1, writes: bool = False) -> Run:
        """The quickest of some runs of the program. One that `writes` a folder gets a new one each time."""
        runs = [
            self.run(self.program, *words, *([f"--out={self.new_path()}"] if writes else [])) for _ in range(repeats)
        ]
        return min(runs, key=lambda run: run.seconds)

    def once(self, *words: Word, **variables: str) -> Run:
        """A run of the program that sections share."""
        key = repr((words, variables))
        if key not in self._runs:
            self._runs[key] = self.run(self.program, *words, **variables)
        return self._runs[key]

    def in_python(self, *words: Word) -> Run:
        """See in_python.py."""
        package = {"PYTHONPATH": str(ROOT / "python"), "HALOCLINE_LIBRARY": str(self.build / "libhalocline.so")}
        return self.run(sys.executable, "-P", BENCH / "speed/in_python.py", *words, **package)

    def peer(self, script: str, *words: Word, devices: int = 1) -> float:
        """The figure that a script of bench/peers prints. JAX shares its work among `devices`."""
        variables = {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": str(devices)}
        return float(self._output_of(sys.executable, BENCH / "peers" / script, *words, **variables).split()[0])
