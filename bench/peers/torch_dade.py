"""Stage II's network work in PyTorch, with a simulator that costs nothing: an upper bound on a PyTorch trainer.

python torch_dade.py [--device cuda] [--compile] [--bf16] [--envs N] [--minibatch N]
"""

import argparse
import time
from itertools import pairwise

import torch
from torch import Tensor, nn


def mlp(*widths: int) -> nn.Sequential:
    return nn.Sequential(*[m for a, b in pairwise(widths) for m in (nn.Linear(a, b), nn.ReLU())][:-1])


class Branch(nn.Module):
    def __init__(self, length: int) -> None:
        super().__init__()
        self.embed, self.place = nn.Linear(22, 64), nn.Parameter(torch.randn(length, 64))
        self.layer = nn.TransformerEncoderLayer(64, 4, 128, dropout=0.0, batch_first=True, norm_first=True)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.layer(self.embed(tokens) + self.place).mean(1)


class Policy(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.short, self.slow, self.fuse, self.state = Branch(10), Branch(50), mlp(128, 64, 64), mlp(82, 128, 64)
        self.actor, self.critic = mlp(132, 256, 256, 8), mlp(132, 256, 256, 1)

    def forward(self, history: Tensor, state: Tensor, command: Tensor) -> tuple[Tensor, Tensor]:
        flow = self.fuse(torch.cat([self.short(history[:, -10:]), self.slow(history)], -1))
        x = torch.cat([self.state(state), command, flow], -1)
        return self.actor(x), self.critic(x)


parser = argparse.ArgumentParser()
parser.add_argument("--device", default="cpu")
parser.add_argument("--compile", action="store_true")
parser.add_argument("--bf16", action="store_true")
parser.add_argument("--envs", type=int, default=64)
parser.add_argument("--minibatch", type=int, default=1024)
args = parser.parse_args()
torch.set_default_device(args.device)
torch.set_float32_matmul_precision("high")
policy = Policy()
optimiser = torch.optim.Adam(policy.parameters(), 1.5e-4, fused=True)
model = (
    torch.compile(policy, dynamic=False, mode="reduce-overhead" if args.device == "cuda" else None)
    if args.compile
    else policy
)


def seconds_per_frame(rows: int, learn: bool) -> float:
    inputs = torch.randn(rows, 50, 22), torch.randn(rows, 82), torch.randn(rows, 4)

    def once() -> Tensor:
        with torch.set_grad_enabled(learn), torch.autocast(args.device, torch.bfloat16, args.bf16):
            mean, value = model(*inputs)
        if learn:
            optimiser.zero_grad()
            (mean.float().square().mean() + value.float().square().mean()).backward()
            optimiser.step()
        return value

    calls, least = 1 if args.device == "cpu" else 50, float("inf")
    for _ in range(12):
        begin = time.perf_counter()
        for _ in range(calls):
            value = once()
        value.sum().item()
        least = min(least, time.perf_counter() - begin)
    return least / calls / rows


print(f"{1 / (seconds_per_frame(args.envs, False) + 4 * seconds_per_frame(args.minibatch, True)):.0f} frames/s")
