"""The DARRL network's outputs and gradients against the same network made of PyTorch's own layers."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch")
nn = torch.nn

# PyTorch's names for the parts of a transformer layer, and ours.
RENAMED = {
    "layer.self_attn.in_proj_": "qkv.",
    "layer.self_attn.out_proj": "out",
    "layer.linear1": "up",
    "layer.linear2": "down",
    "layer.norm": "norm",
}


class Mlp(nn.ModuleList):
    def __init__(self, *widths):
        super().__init__(nn.Linear(widths[i], widths[i + 1]) for i in range(len(widths) - 1))

    def forward(self, x):
        *hidden, last = self
        for layer in hidden:
            x = layer(x).relu()
        return last(x)


class Branch(nn.Module):
    def __init__(self, token_width, length, heads):
        super().__init__()
        self.embed = nn.Linear(token_width, 64)
        self.places = nn.Parameter(torch.zeros(length, 64))
        self.layer = nn.TransformerEncoderLayer(64, heads, 128, dropout=0.0, batch_first=True, norm_first=True)

    def forward(self, tokens):
        return self.layer(self.embed(tokens[:, -len(self.places) :]) + self.places).mean(1)


class Dade(nn.Module):
    def __init__(self, token_width, short, long, heads):
        super().__init__()
        windows = {"short": short, "long": long}
        self.branches = nn.ModuleList(Branch(token_width, length, heads) for length in windows.values() if length)
        self.names = [name for name, length in windows.items() if length]
        self.fusion = Mlp(64 * len(self.branches), 64, 64)

    def forward(self, tokens):
        return self.fusion(torch.cat([branch(tokens) for branch in self.branches], 1))


class Darrl(nn.Module):
    def __init__(self, *dade_shape):
        super().__init__()
        self.dade, self.encoder = Dade(*dade_shape), Mlp(82, 128, 64)
        self.actor, self.critic = Mlp(132, 256, 256, 8), Mlp(132, 256, 256, 1)

    def forward(self, rows, tokens):
        features = self.dade(tokens)
        trunk = torch.cat([self.encoder(rows[:, :82]), features, rows[:, 82:86]], 1)
        return {"features": features, "means": self.actor(trunk), "values": self.critic(trunk)}

    def as_ours(self, name, tensor):
        """Our name for a parameter, and a view of `tensor` in our layout."""
        branches = {f"branches.{i}": branch for i, branch in enumerate(self.dade.names)}
        for theirs, ours in (RENAMED | branches).items():
            name = name.replace(theirs, ours)
        return name, tensor.t() if name.endswith("weight") else tensor


def dump(*dade_shape):
    program = Path(os.environ["HALOCLINE_BUILD"]) / "tests" / "nn_dump_darrl"
    text = subprocess.run([program, *map(str, dade_shape)], check=True, capture_output=True, text=True).stdout
    return {name: np.float64(values).reshape(-1) for name, *values in map(str.split, text.splitlines())}


def assert_close(name, found, expected):
    expected = expected.detach().numpy().ravel()
    np.testing.assert_allclose(found, expected, rtol=0, atol=2e-5 * np.abs(expected).max(), err_msg=name)


@pytest.mark.parametrize("dade_shape", [(22, 10, 50, 4), (15, 7, 0, 8), (30, 0, 64, 2)])
def test_outputs_and_gradients_match_pytorch(dade_shape):
    ours, network = dump(*dade_shape), Darrl(*dade_shape).double()
    for name, parameter in network.named_parameters():
        our_name, view = network.as_ours(name, parameter.data)
        view.copy_(torch.tensor(ours[f"parameter.{our_name}"]).view(view.shape))
    count, token_width = len(ours["values"]), dade_shape[0]
    padded = [np.r_[np.zeros(64 * token_width), ours[f"history.{row}"]][-64 * token_width :] for row in range(count)]

    outputs = network(torch.tensor(ours["rows"]).view(count, -1), torch.tensor(np.stack(padded)).view(count, 64, -1))
    ((outputs["means"].square().sum() + outputs["values"].square().sum()) / 2).backward()

    for name, output in outputs.items():
        assert_close(name, ours[name], output)
    for name, parameter in network.named_parameters():
        our_name, gradient = network.as_ours(name, parameter.grad)
        assert_close(our_name, ours[f"gradient.{our_name}"], gradient)
