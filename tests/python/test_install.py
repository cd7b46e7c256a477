"""An installed copy, as a C programmer meets it."""

import json
import os
import re
import subprocess

import pytest


def output(*command, **variables):
    return subprocess.run(command, env=os.environ | variables, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output("cmake", "--install", build, "--prefix", folder)
    return folder


def test_the_library_exports_the_public_api_and_nothing_else(prefix):
    [library] = prefix.rglob("libhalocline.so")
    exported = set(output("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split())
    headers = "".join(path.read_text() for path in prefix.glob("include/halocline/*.h"))
    assert exported == set(re.findall(r"^HALO_API [^(]*?(\w+)\(", headers, re.MULTILINE))


def test_the_example_builds_with_pkg_config_and_agrees_with_the_program(prefix, root, tmp_path):
    [description] = prefix.rglob("halocline.pc")
    flags = output("pkg-config", "--cflags", "--libs", "halocline", PKG_CONFIG_PATH=str(description.parent)).split()
    strict = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    output("cc", *strict, root / "examples/own_controller.c", *flags, "-lm", "-o", tmp_path / "example")
    text = output(tmp_path / "example", LD_LIBRARY_PATH=str(description.parents[1]))
    assert "spring reached the goal in 50 of 50 episodes" in text
    [pid_error] = re.findall(r"^Mean error \(m\) +\S+ ± \S+ +(\S+) ± \S+$", text.split("against")[0], re.MULTILINE)
    output(prefix / "bin/halocline", "simulate", "track", "--controller", "pid", "--out", tmp_path / "run")
    assert f"{json.loads((tmp_path / 'run/metrics.json').read_text())['mean_error']:.4f}" == pid_error
