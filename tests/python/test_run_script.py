"""./run, on a small stand-in for the project."""

import os
import shutil
import subprocess

import pytest

PROGRAM = '#include <stdio.h>\nint main(int count, char **words) { printf("%s WORD\\n", words[1]); return count; }\n'


@pytest.fixture
def checkout(root, tmp_path):
    folder = tmp_path / "a checkout"
    for name in ["data", "include", "src", "build-mavgen"]:
        (folder / name).mkdir(parents=True)
    (folder / "build-mavgen/complete").touch()
    shutil.copy(root / "run", folder)
    shutil.copytree(root / "cmake", folder / "cmake")
    (folder / "CMakeLists.txt").write_text("project(halocline C)\nadd_executable(halocline src/main.c)\n")
    (folder / "src/main.c").write_text(PROGRAM.replace("WORD", "first"))
    return folder


def run(checkout, **variables):
    command = [shutil.which("bash"), checkout / "run", "two words"]
    done = subprocess.run(command, cwd=checkout.parent, env=os.environ | variables, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


def test_it_builds_only_when_stale_and_leaves_standard_output_to_the_program(checkout):
    assert run(checkout) == (2, "two words first\n", "Building Halocline...\n")
    assert run(checkout) == (2, "two words first\n", "")
    moved = checkout.rename(checkout.with_name("moved"))
    (moved / "src/main.c").write_text(PROGRAM.replace("WORD", "second"))
    assert run(moved) == (2, "two words second\n", "Building Halocline...\n")


def test_a_failed_build_is_shown_and_the_old_program_is_not_run(checkout):
    run(checkout)
    (checkout / "src/main.c").write_text("#error broken\n")
    for _ in range(2):
        status, output, errors = run(checkout)
        assert (status, output) == (1, "")
        assert "#error broken" in errors


def test_missing_packages_are_listed_or_installed(checkout, tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in ["dirname", "realpath", "mkdir", "flock", "env"]:
        (tools / name).symlink_to(shutil.which(name))
    status, output, errors = run(checkout, PATH=str(tools))
    assert (status, output) == (1, "")
    assert "try again: gcc libc6-dev cmake" in errors

    for name, script in [("sudo", '"$@"'), ("apt-get", 'echo "apt-get $*"; exit 100')]:
        (tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (tools / name).chmod(0o755)
    status, output, errors = run(checkout, PATH=str(tools))
    assert (status, output) == (1, "")
    assert errors.startswith("Installing with ")
    assert "apt-get install -y" in errors
    assert "libyaml-dev libjansson-dev libexpat1-dev libmuparser-dev libcsv-dev" in errors
