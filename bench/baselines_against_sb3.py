"""Trains ppo, a2c and sac on `track` with Halocline and with Stable-Baselines3, and scores both on the same episodes.

Both get the same networks, first weights, reward, settings and frames, and one thread.

pip install ".[sb3]" safetensors pyyaml
python bench/baselines_against_sb3.py FOLDER [--frames N] [--seeds N] [METHOD...]
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import torch
import yaml
from gymnasium.spaces import Box
from safetensors import safe_open
from safetensors.torch import load_file
from stable_baselines3 import A2C, PPO, SAC
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.utils import update_learning_rate
from stable_baselines3.common.vec_env import VecEnvWrapper
from torch import nn

import halocline
from halocline.sb3 import VecEnv

Keys = dict[str, Any]
Tensors = dict[str, torch.Tensor]
GUIDANCE, CODE = 4, 64  # the values that pass the state's encoder by, and those that it gives


class AsHalocline(VecEnvWrapper):
    """Scales the actions, and gives the reward of src/learn/odarrl/fleet.c."""

    def __init__(self, keys: Keys, scale: Any):
        train = keys["train"]
        settings = {"seed": keys["seed"], "reward.failure": keys["reward"]["failure"]}
        flown = VecEnv("track", train["environments"], threads=1, settings=settings, raw_rewards=True)
        super().__init__(flown, action_space=Box(-1 / scale, 1 / scale))
        self.scale, self.gamma, self.steps = scale, train["gamma"], train["steps_per_decision"]
        self.flawless = keys["reward"]["progress"] * keys["speed"] * keys["step"] * self.steps

    def reset(self) -> Any:
        return self.venv.reset()

    def step_async(self, actions: Any) -> None:
        self.venv.step_async(actions * self.scale)

    def step_wait(self) -> Any:
        observations, rewards, ended, infos = self.venv.step_wait()
        rewards = rewards - self.flawless
        for i in np.flatnonzero(ended):
            if not infos[i]["TimeLimit.truncated"]:
                rewards[i] -= self.gamma * self.flawless / (1 - self.gamma)
        return observations, rewards * 5 * (1 - self.gamma) / self.steps, ended, infos


class Encoder(BaseFeaturesExtractor):
    def __init__(self, space: Box):
        super().__init__(space, CODE + GUIDANCE)
        self.layers = nn.Sequential(nn.Linear(space.shape[0] - GUIDANCE, 128), nn.ReLU(), nn.Linear(128, CODE))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return torch.cat([self.layers(rows[:, :-GUIDANCE]), rows[:, -GUIDANCE:]], 1)


class WarmSAC(SAC):
    """Its actor flies from the first frame, and its critics have a learning rate of their own."""

    critic_rate_share = 1.0

    def _sample_action(self, learning_starts: int, action_noise: Any = None, n_envs: int = 1) -> Any:
        return super()._sample_action(0, action_noise, n_envs)

    def _update_learning_rate(self, optimizers: Any) -> None:
        super()._update_learning_rate(optimizers)
        rate = self.lr_schedule(self._current_progress_remaining)
        update_learning_rate(self.critic.optimizer, self.critic_rate_share * rate)


def copy_layers(start: Tensors, prefix: str, *modules: nn.Module) -> None:
    layers = [layer for module in modules for layer in module.modules() if isinstance(layer, nn.Linear)]
    for i, layer in enumerate(layers):
        layer.load_state_dict({"weight": start[f"{prefix}.{i}.weight"].T, "bias": start[f"{prefix}.{i}.bias"]})


def falling(first: float, last: float) -> Any:
    return lambda left: last + max(left, 0) * (first - last)


def on_policy(method: str, keys: Keys, start: Tensors) -> Any:
    train = keys["train"]
    shared = {
        "env": AsHalocline(keys, start["residual_scale"].numpy()),
        # PyYAML reads 2e-05 as text.
        "learning_rate": falling(train["learning_rate"], float(train["final_learning_rate"])),
        "n_steps": train["rollout"],
        "gamma": train["gamma"],
        "gae_lambda": train["lambda"],
        "ent_coef": train["entropy"],
        "max_grad_norm": 1,
        "normalize_advantage": True,
        "policy_kwargs": {"features_extractor_class": Encoder, "net_arch": [256, 256], "activation_fn": nn.ReLU},
        "seed": keys["seed"],
    }
    model: Any
    if method == "ppo":
        model = PPO(
            "MlpPolicy", batch_size=train["minibatch"], n_epochs=train["epochs"], clip_range=train["clip"], **shared
        )
    else:
        model = A2C("MlpPolicy", **shared)
    policy = model.policy
    copy_layers(start, "residual.encoder", policy.features_extractor)
    copy_layers(start, "residual.actor", policy.mlp_extractor.policy_net, policy.action_net)
    copy_layers(start, "residual.critic", policy.mlp_extractor.value_net, policy.value_net)
    policy.log_std.data.copy_(start["residual.log_std"])
    return model


def off_policy(keys: Keys, start: Tensors) -> Any:
    train, sac, scale = keys["train"], keys["sac"], start["residual_scale"].numpy()
    model: Any = WarmSAC(
        "MlpPolicy",
        AsHalocline(keys, np.ones_like(scale)),
        learning_rate=falling(sac["actor_rate"], sac["actor_rate"] * sac["final_rate_share"]),
        buffer_size=sac["replay"],
        learning_starts=sac["warm_up"],
        batch_size=sac["minibatch"],
        tau=sac["target_rate"],
        gamma=train["gamma"],
        gradient_steps=round(sac["updates_per_frame"] * train["environments"]),
        ent_coef=f"auto_{sac['initial_temperature']}",
        target_entropy=sac["target_entropy"] * len(scale),
        policy_kwargs={"net_arch": [sac["units"]] * sac["layers"]},
        seed=keys["seed"],
    )
    model.critic_rate_share = sac["critic_rate"] / sac["actor_rate"]
    copy_layers(start, "base", model.actor.latent_pi, model.actor.mu)
    nn.init.zeros_(model.actor.log_std.weight)
    nn.init.constant_(model.actor.log_std.bias, np.log(train["initial_std"] * scale.mean()))
    return model


def train_peer(method: str, start_file: Path) -> halocline.Policy:
    with safe_open(start_file, "pt") as file:
        keys = yaml.safe_load(file.metadata()["scenario"])
    start = load_file(start_file)
    model = off_policy(keys, start) if method == "sac" else on_policy(method, keys, start)
    model.learn(keys["train"]["current_frames"])
    return halocline.Policy(lambda rows: model.predict(rows, deterministic=True)[0] * model.env.scale, f"sb3-{method}")


def train_ours(method: str, folder: Path, settings: Keys) -> Path:
    if not (folder / "metrics.json").exists():
        halocline.train(halocline.Scenario("track", episodes=1, settings=settings), method, out=folder, threads=1)
    return folder / "controller.safetensors"


def score(controller: Any) -> str:
    unaided = {"supervisor.enabled": False} if isinstance(controller, Path) else {}
    results = halocline.simulate(halocline.Scenario("track", settings=unaided), controller, threads=1)
    return f"{results['mean_error']:.3f} m, {results['mean_speed']:.2f} m/s, goals {results['goal_rate']:4.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("methods", nargs="*", default=["ppo", "a2c", "sac"])
    parser.add_argument("--frames", type=int, default=250_000)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_intermixed_args()
    torch.set_num_threads(1)
    for seed in range(options.seeds):
        clone = train_ours("odarrl", options.folder / f"clone-{seed}", {"seed": seed, "train.current_frames": 0})
        for method in options.methods:
            folder = options.folder / f"{method}-{seed}"
            settings = {"seed": seed, "train.from": str(clone), "train.current_frames": options.frames}
            ours = train_ours(method, folder, settings)
            theirs = train_peer(method, folder / "start.safetensors")
            print(f"{method} seed {seed}: Halocline {score(ours)}; Stable-Baselines3 {score(theirs)}", flush=True)


if __name__ == "__main__":
    main()
