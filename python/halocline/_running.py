"""A long call of the library: its progress, its interruption, its folder and its results."""

import contextlib
import itertools
import json
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from ctypes import byref
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any, Literal, TypedDict

from . import _native
from ._calls import Error, Handle, InputError, Name, count_of, decode, encode, log_note
from ._native import library

_DEVICES = ("cpu", "cuda")


@dataclass(frozen=True)
class Progress:
    activity: str
    done: float
    """The share of the whole call, 0 to 1."""
    seconds_left: float | None


class RunOptions(TypedDict, total=False):
    out: Name | None
    """The folder for the report and the run's other files."""
    resume: bool
    """Carries on the stopped run in `out`."""
    threads: int | None
    device: Literal["cpu", "cuda"]
    """Where `train` trains."""
    progress: Callable[[Progress], object] | None
    """An exception that it raises stops the run."""


class Results(Mapping[str, Any]):
    """The keys of metrics.json. Printing it gives the verdict and the table."""

    def __init__(self, metrics: dict[str, Any], table: str, folder: Path | None):
        self._metrics, self.table, self.folder = metrics, table, folder

    def __getitem__(self, key: str) -> Any:
        return self._metrics[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._metrics)

    def __len__(self) -> int:
        return len(self._metrics)

    def __repr__(self) -> str:
        return self.table

    @property
    def controller(self) -> Path:
        """The file that training wrote."""
        if not self.folder or not (path := self.folder / "controller.safetensors").exists():
            raise Error("this run trained no controller")
        return path


@contextlib.contextmanager
def _deferring_interrupts(errors: list[BaseException]) -> Iterator[None]:
    """Ctrl-C is handled inside a callback, from which no exception can pass through C. This keeps it for later."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def defer(number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except BaseException as error:
            errors.append(error)

    signal.signal(signal.SIGINT, defer)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def run(function: Callable[..., int], *arguments: object, options: RunOptions, errors: list[BaseException]) -> Results:
    """Raises the first of the `errors` that callbacks add."""
    if unknown := options.keys() - RunOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}; changes to a scenario go in Scenario(...)")
    out, progress = options.get("out"), options.get("progress")

    def report(address: int, _: object) -> bool:
        try:
            if progress and not errors:
                now = _native.Progress.from_address(address)
                progress(Progress(decode(now.activity), now.done, now.seconds_left if now.seconds_left >= 0 else None))
        except BaseException as error:
            errors.append(error)
        return not errors

    threads = count_of("threads", options.get("threads"))
    native = _native.RunOptions(
        threads, encode(out), _native.ProgressCallback(report), log_note, resume=options.get("resume", False)
    )
    if (device := options.get("device", "cpu")) not in _DEVICES:
        raise InputError(f"device is {device!r}; give 'cpu' or 'cuda'")
    native.device = _DEVICES.index(device)
    with _deferring_interrupts(errors):
        try:
            results = Handle(function, library.halo_results_free, *arguments, byref(native))
        except Error as error:
            errors.append(error)
    if errors:
        raise errors[0]
    metrics = json.loads(decode(library.halo_results_json(results)))
    return Results(metrics, decode(library.halo_results_table(results)), None if out is None else Path(out))


@contextlib.contextmanager
def with_folder(command: str, subject: Name, options: RunOptions) -> Iterator[RunOptions]:
    """For a run that needs one: unless `out` is given, a new one under runs/, named as the program names it."""
    if options.get("out") is not None:
        yield options
        return
    if options.get("resume"):
        raise InputError("give the folder of the run to resume as `out`")
    stem = f"runs/{command}-{re.sub(r'[^A-Za-z0-9_]', '-', Path(subject).stem)}-{time.strftime('%Y%m%d-%H%M%S')}"
    for copy in itertools.count(1):
        folder = Path(stem if copy == 1 else f"{stem}-{copy}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir(parents=True)
            break
    try:
        yield {**options, "out": folder}
    finally:
        with contextlib.suppress(OSError):  # it goes only if it is empty
            folder.rmdir()
