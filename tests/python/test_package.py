"""The Python package, against the program and the C headers."""

import ctypes
import io
import re
import signal
import subprocess

import numpy as np
import pytest

import halocline as package
from halocline import _native

QUICK = {"route.length": 5, "adjoint.updates": 20}


@pytest.fixture
def scenario():
    return package.Scenario("track", episodes=10, settings={"route.length": 5})


def test_each_structure_is_laid_out_as_in_the_headers(root, tmp_path):
    source = "".join(f'#include "{header}"\n' for header in root.glob("include/halocline/*.h"))
    structures = [kind for kind in ctypes.Structure.__subclasses__() if kind.__module__ == _native.__name__]
    assert len(structures) > 10
    for kind in structures:
        name = "halo" + re.sub("([A-Z])", r"_\1", kind.__name__).lower()
        source += f'_Static_assert(sizeof({name}) == {ctypes.sizeof(kind)}, "mirror {name} in _native.py");\n'
        for member, _ in kind._fields_:
            source += f'_Static_assert(offsetof({name}, {member}) == {getattr(kind, member).offset}, "{member}");\n'
    for constant in "MAX_THRUSTERS", "MAX_BATCH":
        source += f'_Static_assert(HALO_{constant} == {getattr(_native, constant)}, "{constant}");\n'
    (tmp_path / "layout.c").write_text(source)
    subprocess.run(["cc", "-fsyntax-only", "-I", root / "include", tmp_path / "layout.c"], check=True)
    name_of = ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_int)(("halo_environment_ending", _native.library))
    assert [name_of(i) for i in range(len(package.Ending) + 1)] == [e.name.lower().encode() for e in package.Ending] + [
        None
    ]


def test_the_functions_agree_with_the_program(halocline, scenario, root):
    printed = halocline.json("simulate", "track", "--controller", "pid", "--episodes", 10, "--set", "route.length=5")
    assert package.simulate(scenario, "pid")["mean_error"] == printed["mean_error"]
    assert package.check("bluerov2-heavy") == halocline.json("check", "bluerov2-heavy")
    assert package.show("track") == halocline("show", "track").stdout
    survey = root / "examples/survey.csv"
    assert package.import_file(survey) == halocline("import", survey).stdout
    package.export("pid", halocline.folder / "ours", route=survey)
    halocline("export", "pid", "--format", "c", "--route", survey, "--out", "theirs")
    ours, theirs = (
        {file.name: file.read_text() for file in (halocline.folder / name).rglob("*.c")} for name in ("ours", "theirs")
    )
    assert ours == theirs != {}
    commands = halocline.folder / "commands.csv"
    commands.write_text("t,u1,u2,u3,u4,u5,u6,u7,u8\n0,1,1,0,0,0,0,0,0\n2,0,0,0,0,0,0,0,0\n")
    trajectory = halocline("replay", "bluerov2-heavy", commands, "--current", "0,0.2,0", "--density", 1000).stdout
    expected = np.genfromtxt(io.StringIO(trajectory), delimiter=",", names=True)
    found = package.replay("bluerov2-heavy", commands, current=(0, 0.2, 0), density=1000)
    np.testing.assert_equal(found, {name: expected[name] for name in expected.dtype.names})


def test_a_trained_controller_flies_as_training_said(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenario, reports = package.Scenario("track", episodes=4, settings=QUICK), []
    trained = package.train(scenario, "adjoint", progress=reports.append)
    assert trained.folder.parent.name == "runs"
    assert 0 <= reports[0].done < reports[-1].done <= 1
    flown = package.Scenario("track", episodes=4, settings={"route.length": 5})
    controller = package.load_controller(trained.controller, flown)
    assert package.simulate(flown, controller)["mean_error"] == trained["mean_error"]


def test_a_study_takes_each_choice_as_the_program_does(halocline, tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "quick: {seeds: 1}\ntables:\n- {title: T, scenario: track, metric: mean_error,\n"
        "   rows: [{label: A}], columns: [{controller: pid}]}\n"
    )
    choices = {"vehicle": "bluerov2", "seed": 3, "episodes": 2, "settings": {"route.length": 5}}
    ours = package.study(path, **choices, quick=True, out=tmp_path / "ours")
    options = ["--vehicle=bluerov2", "--seed=3", "--episodes=2", "--set=route.length=5", "--quick"]
    theirs = halocline.json("study", path, *options)
    assert ours["tables"] == theirs["tables"]
    assert ours["quick"] is True
    alone = package.simulate(package.Scenario("track", **choices), "pid")
    assert ours["runs"][0]["mean_error"] == alone["mean_error"]
    assert package.study(path, **choices, quick=True, out=ours.folder, resume=True)["tables"] == ours["tables"]


def test_a_setting_may_be_a_path(root):
    survey = root / "examples/survey.csv"
    ways = {"route": survey}, {"settings": {"route.file": survey}}
    first, second = (package.simulate(package.Scenario("track", episodes=1, **way), "pid")["progress"] for way in ways)
    assert first == second


def test_errors_carry_the_library_s_message(halocline):
    with pytest.raises(package.InputError) as raised:
        package.Scenario("track", settings={"speed": -1})
    assert str(raised.value) in halocline.refusal("simulate", "track", "--controller", "pid", "--set", "speed=-1")
    with pytest.raises(package.InputError, match=r"absent\.csv"):
        package.identify("absent.csv", "bluerov2-heavy", out=halocline.folder)
    with pytest.raises(package.InputError, match="absent"):
        package.study("absent", out=halocline.folder)
    with pytest.raises(TypeError, match="episodes"):
        package.simulate("track", "pid", episodes=3)


def test_ctrl_c_stops_training_which_then_resumes(tmp_path):
    def interrupt(_):
        if (tmp_path / "checkpoint.safetensors").exists():
            signal.raise_signal(signal.SIGINT)

    scenario = package.Scenario("track", episodes=2, settings=QUICK)
    with pytest.raises(KeyboardInterrupt):
        package.train(scenario, out=tmp_path, progress=interrupt)
    assert not (tmp_path / "metrics.json").exists()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert package.train(scenario, out=tmp_path, resume=True).controller.exists()


class Wrapped(package.Controller):
    """Passes everything on to a stock controller."""

    def __init__(self, inner):
        self.inner, self.steps_per_decision = inner, inner.steps_per_decision

    def reset(self):
        return self.inner.reset()

    def act(self, measurements, states):
        self.kept = measurements
        return self.inner.act(measurements, states)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_python_controller_competes_on_equal_terms(scenario, threads):
    own = Wrapped(package.load_controller("pid", scenario))
    assert package.simulate(scenario, own, threads=threads)["rmse"] == package.simulate(scenario, "pid")["rmse"]
    with pytest.raises(package.Error, match="routes are gone"):
        own.kept.reference()
    with pytest.raises(package.Error, match="only an environment shows the truth"):
        _ = own.kept.truth


def test_a_policy_is_shown_its_last_commands(scenario):
    seen = []

    def push(observations):
        seen.append(observations[0, 0])
        return np.full((len(observations), 8), 2.0)

    assert "pusher" in package.compare(scenario, "pid", package.Policy(push, "pusher")).table
    assert seen[:3] == [0, 1, 1]


@pytest.mark.parametrize("name", ["field", "thruster-fault", "adrc-helix", "glider-field"])
def test_a_controller_s_exception_comes_back(name):
    with pytest.raises(ZeroDivisionError):
        package.simulate(name, package.Policy(lambda _: 1 / 0))
    with pytest.raises(package.InputError, match="the commands have the shape"):
        package.simulate(name, package.Policy(lambda _: [0.0]))
