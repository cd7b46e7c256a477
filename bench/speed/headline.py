"""The jobs that have targets: beside their peers, against the processor's ceiling, and on one thread."""

from collections.abc import Iterator
from dataclasses import dataclass

from .flops import PER_UNIT_OF_WORK
from .machine import Machine, Run
from .table import Table, shown, verdict

AVX2_TARGET, THREADS_TARGET = 2, 1.8


@dataclass
class Job:
    part: str
    """Of `halocline bench`."""
    work: str
    jax: str
    target: float
    """Times the fastest peer, in float32."""
    torch: str | None = None
    has_avx2_target: bool = True


JOBS = [
    Job("sim", "Simulation steps", "jax_track.py sim --envs 4096", 12),
    Job("darrl", "Stage II frames", "jax_track.py ppo --horizon 64 --repeats 1", 6, torch="torch_dade.py"),
    Job("ppo", "PPO frames without DADE", "jax_track.py ppo --no-encoder --horizon 256", 1.5, has_avx2_target=False),
    Job("sac", "SAC updates", "jax_sac.py", 1.8, has_avx2_target=False),
    Job("adjoint", "`adjoint` frames", "jax_track.py adjoint", 4),
]


def ours(machine: Machine, part: str, threads: int, kernels: str | None = None) -> Run:
    return machine.once("bench", part, "--json", "--threads", threads, HALOCLINE_ISA=kernels or machine.kernels)


def rate_of(run: Run) -> float:
    return next(float(value) for key, value in run.json().items() if key.endswith("_per_s"))


def peers(machine: Machine, job: Job) -> dict[str, float]:
    script, *words = job.jax.split()
    found = {"JAX": machine.peer(script, *words), "JAX sharded": machine.peer(script, *words, devices=machine.devices)}
    return found | ({"PyTorch": machine.peer(job.torch)} if job.torch else {})


def ratios(machine: Machine) -> Table:
    columns = {"work": "Work, a second", "ours": "Halocline", "peer": "Fastest peer", "peers": "All peers"}
    table = Table("headline", "Beside the peers:", columns | {"ratio": "Ratio", "target": "Target", "verdict": ""})
    for job in JOBS:
        rate, theirs = rate_of(ours(machine, job.part, machine.cores)), peers(machine, job)
        best, each = max(theirs.values()), "; ".join(f"{name} {shown(value)}" for name, value in theirs.items())
        table.add(job.work, rate, best, each, rate / best, job.target, verdict(rate / best >= job.target))
    return table


def ceiling(machine: Machine) -> Table:
    peak = float(machine.probe("peak", machine.cores)["flop_per_s"])
    columns = {"work": "Work", "plain_mflop": "MFLOP, plainly", "our_mflop": "As we do it"}
    columns |= {"ceiling": "Plain ceiling, a second", "percent_of_ceiling": "Reached, %"}
    columns |= {"percent_of_peak": "Of the peak in use, %", "megabytes": "Peak memory, MB"}
    table = Table("ceiling", f"Against the measured float32 peak of {peak / 1e9:.0f} GFLOP/s:", columns)
    for job in JOBS:
        run, count = ours(machine, job.part, machine.cores), PER_UNIT_OF_WORK[job.part]
        shares = [100 * rate_of(run) * flop / peak for flop in count]
        table.add(job.work, count.plain / 1e6, count.ours / 1e6, peak / count.plain, *shares, run.megabytes)
    return table


def avx2_alone(machine: Machine) -> Table:
    columns = {"work": "Work, a second", "ours": "Halocline", "ratio": "Ratio", "target": "Target", "verdict": ""}
    table = Table("avx2", "With AVX2 alone, beside the same peers:", columns)
    for job in JOBS:
        if job.has_avx2_target:
            rate = rate_of(ours(machine, job.part, machine.cores, "avx2"))
            ratio = rate / max(peers(machine, job).values())
            table.add(job.work, rate, ratio, AVX2_TARGET, verdict(ratio >= AVX2_TARGET))
    return table


def beside_the_peers(machine: Machine) -> Iterator[Table]:
    yield ratios(machine)
    yield ceiling(machine)
    if machine.kernels != "portable":
        yield avx2_alone(machine)


def threads(machine: Machine) -> Iterator[Table]:
    columns = {"work": "Work, a second", "one": "One thread", "two": "Two", "ratio": "Ratio"}
    table = Table("threads", "Two threads beside one:", columns | {"verdict": f"Target, {THREADS_TARGET}"})
    parts = {job.work: job.part for job in JOBS} | {"Stage II frames, default recipe": "darrl-quick"}
    rates = {work: [rate_of(ours(machine, part, count)) for count in (1, 2)] for work, part in parts.items()}
    flights = ["simulate", "field", "--controller=pid", "--episodes=512", "--threads"]
    rates["`pid` episodes of `field`"] = [512 / machine.halocline(*flights, n, writes=True).seconds for n in (1, 2)]
    for work, (one, two) in rates.items():
        table.add(work, one, two, two / one, verdict(two / one >= THREADS_TARGET))
    yield table
