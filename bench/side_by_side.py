"""Times Halocline and its peers one after the other, and prints the ratios. Run it on a quiet machine.

pip install -r bench/requirements.txt
python bench/side_by_side.py [PART...]
"""

import json
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent

# For each part of `halocline bench`: its key, and the peers that do the same work.
PARTS = {
    "sim": ("sim_steps_per_s", {"JAX": "jax_track.py sim --envs 4096"}),
    "adjoint": ("adjoint_frames_per_s", {"JAX": "jax_track.py adjoint"}),
    "darrl": ("darrl_frames_per_s", {"JAX": "jax_track.py ppo --horizon 64", "PyTorch": "torch_dade.py"}),
    "ppo": ("ppo_frames_per_s", {"JAX": "jax_track.py ppo --no-encoder --horizon 256"}),
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def peer_rate(command: str) -> float:
    script, *arguments = command.split()
    return float(output_of(sys.executable, BENCH / "peers" / script, *arguments).split()[0])


def main() -> None:
    for part in sys.argv[1:] or PARTS:
        key, peers = PARTS[part]
        ours = json.loads(output_of(BENCH.parent / "run", "bench", part, "--json"))[key]
        for name, command in peers.items():
            theirs = peer_rate(command)
            print(f"{key:20} {ours:12,.0f}   {name:8} {theirs:12,.0f}   {ours / theirs:5.1f} times", flush=True)


if __name__ == "__main__":
    main()
