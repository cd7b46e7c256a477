"""`export`: the C is compiled and run for three processors, and the ONNX models run in ONNX Runtime."""

import json
import re
import shutil
import struct
import subprocess

import numpy as np
import onnx
import onnxruntime
import pytest
from conftest import BUILD, ROOT, Program

STRICT = "-O2 -Wall -Wextra -Werror"
CORTEX_M4 = "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16"
AS_LINUX = f"-nostartfiles --specs=nosys.specs -Wl,--no-warn-rwx-segments {ROOT}/tests/export/linux_calls.S"
TARGETS = {
    "host": {"CFLAGS": STRICT},
    "aarch64": {"CC": "aarch64-linux-gnu-gcc", "CFLAGS": STRICT, "LDFLAGS": "-static"},
    "cortex-m4": {"CC": "arm-none-eabi-gcc", "CFLAGS": f"{CORTEX_M4} {STRICT}", "LDFLAGS": AS_LINUX},
}


def sets(text):
    return [f"--set={setting}" for setting in text.split()]


SHORT = sets("route.length=10")
BRIEF_POLICY = sets(
    "train.clone_samples=1000 train.clone_rounds=1 train.clone_epochs=2 train.environments=2 train.current_frames=256 "
    "limits.time=8 sensors.velocity.noise=0.01"
)
BRIEF_SAC = "sac.frames=600 sac.warm_up=300 sac.updates_per_frame=1 sac.minibatch=16 sac.units=32"
TRAININGS = {
    "adjoint": ["field-obstacles", *sets("adjoint.updates=150 adjoint.environments=32 limits.time=40")],
    "odarrl": ["track-obstacles", "--method=odarrl", *BRIEF_POLICY, *sets("train.obstacle_frames=128")],
    "ppo": ["track", "--method=ppo", *BRIEF_POLICY],
    "sac": ["track", "--method=sac", *BRIEF_POLICY, *sets("sac.warm_up=100 sac.units=32")],
    "a2c": ["track", "--method=a2c", *BRIEF_POLICY],  # its C is ppo's
    "vnrs-sac": ["track", "--method=vnrs-sac", *BRIEF_POLICY, *sets("sac.warm_up=100 sac.units=32")],
    "lqr-sac": ["thruster-fault", *sets(BRIEF_SAC)],
    "ddpg-ladrc": ["adrc-noisy", *sets("duration=20 ddpg.frames=600 ddpg.warm_up=300")],
    "tuned": ["field", "--method=tune", "--controller=pid", *SHORT, *sets("tune.generations=1 tune.episodes=1")],
}
NETWORKS = [*(name for name in TRAININGS if name != "tuned"), "clone"]
CLASSICAL = {
    "pid": ["pid"],
    "pid-exact": ["pid", "--scenario=track", "--set=route.length=4"],
    "pid-mixed": ["pid", "--vehicle=bluerov2-heavy-ardusub", *SHORT],
    "pid-survey": ["pid", "--scenario=field-survey"],
    "pid-timed": ["pid", "--scenario=adrc-helix"],
    "mpc": ["mpc", "--scenario=field-obstacles"],
    "mpc-nominal": ["mpc-nominal", *SHORT],
    "lqr": ["lqr"],
    "lqr-mit": ["lqr-mit"],
    "lqi": ["lqi"],
    "lqr-estimate": ["lqr-estimate"],
    "ladrc": ["ladrc"],
    "neso-dsmc": ["neso-dsmc", "--scenario=adrc-survey"],
    "ekf-pd": ["ekf-pd"],
    **{name: [name, *sets("glide.legs=2 glide.leg_time=50")] for name in ("smc", "rlsmc", "sd-rlsmc")},
}


def change_tensors(source, target, change):
    """Copies a safetensors file, calling change(name, values) on each float32 tensor."""
    data = bytearray(source.read_bytes())
    (size,) = struct.unpack("<Q", data[:8])
    for name, about in json.loads(data[8 : 8 + size]).items():
        if about.get("dtype") == "F32":
            begin, end = about["data_offsets"]
            change(name, np.frombuffer(data, "<f4", (end - begin) // 4, 8 + size + begin))
    target.write_bytes(data)


class Workshop:
    """Trains each controller once, and compiles each of the shared sources once for each target."""

    def __init__(self, folder):
        self.folder = folder
        self.halocline = Program(folder)

    def trained(self, name):
        """Brief training leaves some layers near zero, which would hide faults; so all weights get some noise."""
        run = "odarrl" if name == "clone" else name
        if not (self.folder / run).exists():
            self.halocline("train", *TRAININGS[run], "--episodes=1", "--threads=1", "--out", run)
        path = self.folder / f"{name}.safetensors"
        random = np.random.default_rng(0)

        def shake(_, values):
            values += random.normal(0, 0.01, len(values)).astype("f4")

        change_tensors(self.folder / run / f"{'stage1' if name == 'clone' else 'controller'}.safetensors", path, shake)
        return path

    def make(self, export, target, *goals):
        kept = self.folder / "objects" / target
        for source in (export / "src").rglob("*.c"):
            built = source.relative_to(export).with_suffix(".o")
            if (kept / built).exists():
                (export / target / built).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(kept / built, export / target / built)
        variables = [f"{key}={value}" for key, value in TARGETS[target].items()]
        output = run("make", "-s", "-j2", "-C", export, f"BUILD={target}", *variables, *goals)
        shutil.copytree(export / target / "src", kept / "src", dirs_exist_ok=True)
        return output


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    return Workshop(tmp_path_factory.mktemp("workshop"))


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def read_commands(path):
    with path.open() as file:
        names = file.readline().strip().split(",")
    wanted = [i for i, name in enumerate(names) if re.fullmatch(r"t|u\d+", name)]
    table = np.loadtxt(path, delimiter=",", skiprows=1, usecols=wanted)
    return table[:, 0], table[:, 1:]


def assert_flies_as_simulated(halocline, controller, export):
    """A trajectory's row holds the commands of the step that ends there."""
    flown = ["--controller", controller, "--episodes=1", "--threads=1", "--out=flown"]
    halocline("simulate", export / "scenario.yaml", *flown)
    times, simulated = read_commands(halocline.folder / "flown/trajectory.csv")
    decided, recorded = read_commands(export / "check/episode.csv")
    rows = np.rint(decided / times[1]).astype(int) + 1
    assert len(times) - rows[-1] <= rows[1] - rows[0]
    limit = re.search(r"^actuators:\n(?:  .*\n)*?  limit: (.*)", (export / "scenario.yaml").read_text(), re.M)
    limit = float(limit[1]) if limit else 1
    peak = np.abs(recorded).max()
    assert peak > 0
    assert np.abs(simulated[rows].clip(-limit, limit) - recorded).max() < 1e-4 * peak


@pytest.mark.parametrize("name", [*CLASSICAL, *(name for name in NETWORKS if name != "a2c"), "tuned"])
def test_c_builds_everywhere_and_gives_the_simulators_commands(halocline, workshop, name):
    controller, *options = CLASSICAL.get(name) or [workshop.trained(name)]
    report = halocline.json("export", controller, *options, "--format=c", "--out=c")
    export = halocline.folder / "c"
    assert_flies_as_simulated(halocline, controller, export)

    checked = workshop.make(export, "host", "check")
    assert f"Episode: passed; {report['recorded_steps']} steps" in checked
    assert f"RAM: {report['ram_state_bytes']} bytes" in checked

    workshop.make(export, "aarch64", "aarch64/run-check")
    assert "Self-test: passed" in run("qemu-aarch64", export / "aarch64/run-check")

    workshop.make(export, "cortex-m4", "cortex-m4/run-check", "cortex-m4/controller.elf")
    assert "Self-test: passed" in run("qemu-arm", export / "cortex-m4/run-check")
    symbols = run("arm-none-eabi-nm", export / "cortex-m4/controller.elf", export / "cortex-m4/libcontroller.a")
    assert "controller_step" in symbols
    assert not re.search(r"[ _](malloc|calloc|free|sbrk|\w*printf|puts|write|abort)(_r)?$", symbols, re.M)
    text, data, bss = map(int, run("arm-none-eabi-size", export / "cortex-m4/controller.elf").split()[6:9])
    assert 0.95 * report["flash_constant_bytes"] < text
    assert data + bss < 1000
    if name == "adjoint":
        assert text + data < 200_000


@pytest.mark.parametrize("name", NETWORKS)
def test_onnx_runtime_agrees_with_the_controllers_own_code(halocline, workshop, name):
    controller = workshop.trained(name)
    report = halocline.json("export", controller, "--format=onnx", "--out=onnx")
    path = halocline.folder / "onnx/controller.onnx"
    model = onnx.load(path)
    onnx.checker.check_model(model, full_check=True)
    manual = (ROOT / "docs/export.md").read_text()
    for port, told in zip([*model.graph.input, *model.graph.output], report["inputs"] + report["outputs"], strict=True):
        assert (port.name, port.doc_string) == (told["name"], told["meaning"])
        assert f"`{port.name}`" in manual

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    shapes = {port.name: (1, *port.shape[1:]) for port in session.get_inputs()}
    names = [port.name for port in session.get_outputs()]
    dumped = run(BUILD / "tests/export_dump_network", controller, halocline.folder / "onnx/scenario.yaml")
    steps = [json.loads(line) for line in dumped.splitlines()]
    fed, got = [], []
    for step in steps:
        step["memory"] = got[-1].get("next_memory") if got else np.zeros(shapes.get("memory", 0))
        fed.append({key: np.reshape(step[key], shape).astype("f4") for key, shape in shapes.items()})
        got.append(dict(zip(names, session.run(None, fed[-1]), strict=True)))
    expected = np.array([step[names[0]] for step in steps])
    assert expected.std(axis=0).max() > 1e-3
    batch = session.run(None, {key: np.concatenate([one[key] for one in fed]) for key in shapes})[0]
    for result in (np.concatenate([one[names[0]] for one in got]), batch):
        assert (np.abs(result - expected) / np.maximum(1, np.abs(expected))).max() < 1e-5


@pytest.mark.parametrize("form", ["c", "onnx"])
def test_a_weight_that_is_not_finite_is_refused(halocline, workshop, form):
    def spoil(name, values):
        if name == "network.1.weight":
            values[5] = np.nan

    change_tensors(workshop.trained("adjoint"), halocline.folder / "bad.safetensors", spoil)
    assert "network.1.weight holds a value that is not finite" in halocline.refusal(
        "export", "bad.safetensors", "--format", form
    )
    assert [path.name for path in halocline.folder.iterdir()] == ["bad.safetensors"]


def test_a_trained_controller_takes_a_new_route(halocline, workshop):
    (halocline.folder / "route.csv").write_text("north,east,down\n5,-2,3\n8,-2,3\n8,1,3\n")
    report = halocline.json("export", workshop.trained("adjoint"), "--route=route.csv", "--out=c")
    assert "#define CONTROLLER_START {5, -2, 3, 0}" in (halocline.folder / "c/controller.h").read_text()
    assert not any("random" in note for note in report["notes"])


def test_the_self_test_notices_a_changed_constant(halocline, workshop):
    halocline("export", "pid", *SHORT, "--out=c")
    source = halocline.folder / "c/controller.c"
    source.write_text(source.read_text().replace(".velocity_gain = ", ".velocity_gain = 1.01 * "))
    with pytest.raises(AssertionError, match="Self-test: FAILED"):
        workshop.make(halocline.folder / "c", "host", "check")


def test_names_stay_text(halocline, workshop):
    name = 'a"); */ ??/ \\ %s @START@ \u00e9 #error'
    vehicle = re.sub(
        r"(?m)^name: .*", lambda _: f"name: {json.dumps(name)}", halocline("show", "bluerov2-heavy").stdout
    )
    (halocline.folder / "rov.yaml").write_text(vehicle)
    assert halocline.json("export", "pid", "--vehicle=rov.yaml", *SHORT, "--out=c")["vehicle"] == name
    export = halocline.folder / "c"
    workshop.make(export, "host", "check")
    program = '#include "controller.h"\n#include <cstdio>\nint main() { std::fputs(CONTROLLER_VEHICLE, stdout); }\n'
    run("c++", "-xc++", "-", *STRICT.split(), "-I.", "-Isrc", "-o", "name", input=program, cwd=export)
    assert run(export / "name") == name


def test_the_folder_is_written_whole_and_never_over_another(halocline):
    first = halocline.json("export", "lqr")["folder"]
    (halocline.folder / "empty").mkdir()
    halocline("export", "lqr", "--out=empty/")
    files = {path: path.read_bytes() for path in (halocline.folder / "empty").rglob("*") if path.is_file()}
    assert not any("mpc.c" in path.name or "mlp" in path.name for path in files)
    assert "not empty" in halocline.refusal("export", "pid", "--out=empty")
    for path, contents in files.items():
        twin = halocline.folder / first / path.relative_to(halocline.folder / "empty")
        assert path.read_bytes() == contents == twin.read_bytes()
    assert "no trained network" in halocline.refusal("export", "pid", "--format=onnx", "--out=new")
    assert "give c or onnx" in halocline.refusal("export", "pid", "--format=rust", "--out=new")
    assert "is a method of training" in halocline.refusal("export", "adjoint", "--out=new")
    assert "does not fit the task" in halocline.refusal("export", "mpc", "--scenario=adrc-helix", "--out=new")
    assert sorted(path.name for path in halocline.folder.iterdir()) == ["empty", "runs"]
