"""The package as pip installs it, away from the checkout."""

import json
import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest

QUICK = {"route.length": 20, "adjoint.updates": 5, "episodes": 1}


def output(*command, folder=None, env=None):
    return subprocess.run(command, cwd=folder, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def installed(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    variables = {"CC": "cc", **os.environ}  # pip would say gcc, and ccache tells compilers apart by name
    output(*pip, "wheel", "--no-build-isolation", "--no-deps", "--wheel-dir", folder, root, env=variables)
    output(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    output(*pip, "--python", folder / "venv/bin/python", "install", "--no-deps", *folder.glob("*.whl"))
    return folder / "venv"


def test_the_command_trains(installed, tmp_path):
    settings = [word for key, value in QUICK.items() for word in ("--set", f"{key}={value}")]
    printed = output(
        installed / "bin/halocline", "train", "field-obstacles", *settings, "--json", folder=tmp_path, env={}
    )
    assert json.loads(printed)["frames"] > 0
    assert len(list(tmp_path.glob("runs/*/controller.safetensors"))) == 1


def test_the_package_trains(installed, tmp_path):
    script = f"""
import sys
sys.path.append({str(Path(np.__file__).parents[1])!r})  # for NumPy and Gymnasium
import halocline
print(halocline.__file__)
print(halocline.train(halocline.Scenario("field-obstacles", settings={QUICK})).controller)
"""
    source, controller = output(installed / "bin/python", "-c", script, folder=tmp_path, env={}).split()
    assert Path(source).is_relative_to(installed)
    assert Path(source).with_name("py.typed").exists()
    assert (tmp_path / controller).exists()


@pytest.mark.parametrize("name", ["halocline", "libhalocline.so"])
def test_it_needs_only_what_every_system_has(installed, name):
    [binary] = installed.glob(f"lib/*/site-packages/halocline/native/{name}")
    needed = dict(re.findall(r"(\w\S*?)\.so\S* => (\S+)", output("ldd", binary)))
    outside = {library for library, path in needed.items() if not Path(path).is_relative_to(installed)}
    assert "libmuparser" in needed
    assert outside <= {"libc", "libm", "libstdc++", "libgcc_s"}


def test_the_sdist_holds_what_the_build_reads_and_nothing_built(root, tmp_path):
    script = f"from scikit_build_core.build import build_sdist; build_sdist({str(tmp_path)!r})"
    output(sys.executable, "-c", script, folder=root)
    with tarfile.open(*tmp_path.glob("*.tar.gz")) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    sources = (path for folder in ("cmake", "data", "include", "src") for path in (root / folder).rglob("*.*"))
    assert {str(path.relative_to(root)) for path in sources} <= held
    assert not [name for name in held if name.startswith(("build", ".venv", "runs/"))]
