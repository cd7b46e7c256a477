"""bench/run.py builds its probe and reports. Nothing here depends on how long anything takes."""

import json
import runpy
import subprocess
import sys

import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode


def test_a_section_prints_its_table_and_writes_its_figures(root, build, tmp_path):
    command = [sys.executable, root / "bench/run.py", "start-up", "--build", build, "--json", tmp_path / "speed.json"]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    figures = json.loads((tmp_path / "speed.json").read_text())
    assert [row["command"] in printed for row in figures["start_up"]] == [True, True]
    assert figures["kernels"] in ("avx512", "avx2", "portable")


@pytest.mark.parametrize("length", [10, 50])
def test_the_plain_count_of_dade_is_pytorchs(root, length):
    embed, layer = torch.nn.Linear(22, 64), torch.nn.TransformerEncoderLayer(64, 4, 128, batch_first=True)
    with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        layer(embed(torch.zeros(1, length, 22)))
    counted = runpy.run_path(str(root / "bench/speed/flops.py"))["dade_branch"](length)
    assert counted.plain == (1 + 3 * 4) * counter.get_total_flops()
