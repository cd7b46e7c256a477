"""Fixtures for running the built program as a user would."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HALOCLINE_BUILD", ROOT / "build")).resolve()
os.environ["HALOCLINE_LIBRARY"] = str(BUILD / "libhalocline.so")  # for the package in python/


class Program:
    """`halocline`, run in a folder of the test's own."""

    path = BUILD / "halocline"

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **variables):
        """Runs it with these further environment variables, and checks its exit status unless that is None."""
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert status in (None, done.returncode), f"exit status {done.returncode}: {done.stderr}"
        return done

    def json(self, *arguments, **variables):
        return json.loads(self(*arguments, "--json", **variables).stdout)

    def refusal(self, *arguments, **variables):
        """The message with which it turns down bad input."""
        done = self(*arguments, status=2, **variables)
        assert done.stdout == ""
        return done.stderr


@pytest.fixture(scope="session", autouse=True)
def interruptible():
    """A shell starts background jobs with Ctrl-C ignored, and the tests and their programs would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def halocline(tmp_path):
    return Program(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD
