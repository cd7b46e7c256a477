"""Arguments, exit statuses and the commands that write no run."""

import csv
import io
import re
import subprocess

import pytest
import yaml

COMMANDS = [
    "list",
    "show",
    "check",
    "replay",
    "simulate",
    "train",
    "compare",
    "study",
    "identify",
    "import",
    "export",
    "sitl",
    "pilot",
    "bench",
]
SIMULATE = ["simulate", "track", "--controller", "pid"]


def stock(halocline, kind):
    lines = [line.split(maxsplit=2) for line in halocline("list").stdout.splitlines()]
    assert all(len(line) == 3 for line in lines)
    return [name for line_kind, name, _ in lines if line_kind == kind]


def test_version_and_overview(halocline):
    assert re.fullmatch(r"halocline \d+\.\d+\.\d+\n", halocline("--version").stdout)
    assert re.findall(r"^  (\w+)  ", halocline("--help").stdout, re.MULTILINE) == COMMANDS
    assert "Usage" in halocline.refusal()


@pytest.mark.parametrize("command", COMMANDS)
def test_help_names_only_options_that_the_manual_has(halocline, root, command):
    text = halocline(command, "--help").stdout
    assert text.startswith(f"Usage: halocline {command}")
    manual = (root / "docs/commands.md").read_text()
    assert [option for option in re.findall(r"^  (--\w+)", text, re.MULTILINE) if option not in manual] == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["simulat"], '"simulat" is not a command'),
        (["list", "all"], '"all" is one argument too many'),
        (["list", "--seed", "1"], "list does not take --seed"),
        (["show"], "an argument is missing"),
        (["show", "trak"], "track"),
        (["simulate", "track"], "needs a controller"),
        (["simulate", "track", "--controller"], "--controller needs a value"),
        (["simulate", "track", "--controller", "lucky"], "lucky"),
        (["simulate", "missing.yaml", "--controller", "pid"], "missing.yaml"),
        ([*SIMULATE, "--fast"], "--fast is not an option"),
        ([*SIMULATE, "-xy"], "-x is not an option"),
        ([*SIMULATE, "--method", "tune"], "simulate does not take --method"),
        ([*SIMULATE, "--out", ""], "--out needs a value"),
        ([*SIMULATE, "--threads", "0"], '--threads is "0"'),
        ([*SIMULATE, "--threads", "1.5"], '--threads is "1.5"'),
        ([*SIMULATE, "--episodes", "0"], "episodes"),
        ([*SIMULATE, "--seed", "many"], "seed"),
        ([*SIMULATE, "--set", "speeed=1"], "did you mean speed"),
        ([*SIMULATE, "--set", "train.clip=0.1"], "train.clip"),
        ([*SIMULATE, "--route", "missing.csv"], "missing.csv"),
        (["compare", "track", "pid", "mpc", "--controller", "pid"], "compare does not take --controller"),
        (["train", "track", "--method", "magic"], "magic"),
        (["train", "track", "--device", "cuda"], "no CUDA back end"),
        (["train", "track", "--device", "abacus"], '"abacus"'),
        (["train", "track", "--resume"], "no unfinished run of track"),
        (["replay", "v", "c", "--current", "1,2"], '--current is "1,2"'),
        (["replay", "v", "c", "--current", "1,2,nan"], '--current is "1,2,nan"'),
        (["replay", "v", "c", "--density", "0"], '--density is "0"'),
        (["bench", "everything"], '"everything" is not a part'),
    ],
)
def test_bad_arguments_are_refused_and_leave_nothing_behind(halocline, tmp_path, arguments, words):
    assert words in halocline.refusal(*arguments)
    assert list(tmp_path.iterdir()) == []


def test_list_names_every_kind(halocline):
    assert "bluerov2-heavy-marinegym" in stock(halocline, "vehicle")
    assert {"track", "track-calm", "track-varying", "track-obstacles"} <= set(stock(halocline, "scenario"))
    assert {"pid", "mpc", "mpc-nominal"} <= set(stock(halocline, "controller"))
    assert "odarrl" in stock(halocline, "method")


def test_what_show_prints_flies_as_the_stock_item_does(halocline, tmp_path):
    def outcome(task, *arguments):
        controller = {"line": "lqr", "glider": "ekf-pd"}.get(task, "pid")
        return halocline.json("simulate", *arguments, "--controller", controller, "--episodes", 2) | {"seconds": 0}

    for kind, leading in [("scenario", []), ("vehicle", ["track", "--vehicle"])]:
        for name in stock(halocline, kind):
            text = halocline("show", name).stdout
            assert "# " in text
            if yaml.safe_load(text).get("model") == "glider":
                continue  # it has no thrusters with which to fly `track`
            (tmp_path / f"{name}.yaml").write_text(text)
            task = yaml.safe_load(text).get("task")
            assert outcome(task, *leading, f"{name}.yaml") == outcome(task, *leading, name)


def test_replay_gives_a_row_for_each_command_and_obeys_its_options(halocline, tmp_path):
    (tmp_path / "idle.csv").write_text("t,u1,u2,u3,u4,u5,u6,u7,u8\n" + "".join(f"{t}{',0' * 8}\n" for t in range(121)))

    def last_row(*options):
        text = halocline("replay", "bluerov2-heavy-marinegym", "idle.csv", *options).stdout
        assert text.startswith("t,north,east,down,roll,pitch,yaw,u,v,w,p,q,r")
        rows = list(csv.DictReader(io.StringIO(text)))
        assert len(rows) == 121
        return {key: float(value) for key, value in rows[-1].items()}

    assert last_row("--current", "0,-0.3,0")["east"] == pytest.approx(-0.3 * 120, rel=0.1)
    assert last_row("--density", 900)["down"] > 0 > last_row("--density", 1100)["down"]


def test_bench_times_the_parts_named_with_the_kernels_allowed(halocline):
    timings = halocline.json("bench", "sim", "--threads", 1, HALOCLINE_ISA="portable")
    assert timings.keys() == {"instruction_set", "sim_steps_per_s"}
    assert timings["instruction_set"] == "portable"
    assert timings["sim_steps_per_s"] > 0
    assert "HALOCLINE_ISA" in halocline.refusal("list", HALOCLINE_ISA="mmx")


def test_output_that_cannot_be_written_is_a_failure(halocline):
    with open("/dev/full", "w") as full:
        done = subprocess.run([halocline.path, "list"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert "standard output" in done.stderr
