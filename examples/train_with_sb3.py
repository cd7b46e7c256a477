"""Trains Stable-Baselines3's PPO to follow a route in a current, and compares it with pid on unseen episodes.

pip install ".[sb3]"
python examples/train_with_sb3.py [DECISIONS]
"""

import sys

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import halocline
from halocline.sb3 import VecEnv


def main(decisions: int = 1_000_000) -> None:
    torch.set_num_threads(1)  # the network is too small to gain by more
    # The observations are scaled already.
    environment = VecNormalize(VecMonitor(VecEnv("track", 64)), norm_obs=False, gamma=0.97)
    model = PPO(
        "MlpPolicy",
        environment,
        n_steps=32,
        batch_size=512,
        n_epochs=5,
        gamma=0.97,
        gae_lambda=0.9,
        learning_rate=lambda left: 1e-3 * left,
        policy_kwargs={"log_std_init": -1.5},
        seed=0,
        device="cpu",
    )
    model.learn(decisions)

    policy = halocline.Policy(lambda observations: model.predict(observations, deterministic=True)[0], "sb3-ppo")
    print(halocline.compare("track", "pid", policy))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
