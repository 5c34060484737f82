"""Train a Fruit Salad policy with Stable-Baselines3's PPO, and save it for the player in ppo/.

pip install 'helpings[rl]' stable-baselines3
python examples/rl/train.py
helpings compare fruit examples/rl/ppo threshold
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from batch import Batch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize


class Salads(Batch):
    def rewards(self, over):
        """A score is mostly the luck of the deal. The gain over blind has far less noise."""
        if not over.any():
            return np.zeros(self.num_envs)
        return self.info["final_info"]["score"] - self.info["final_info"]["blind"]


def train(steps, seed):
    envs = VecNormalize(Salads("fruit", 512), gamma=1.0)
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=32,
        batch_size=1024,
        n_epochs=3,
        gamma=1.0,
        gae_lambda=0.8,
        ent_coef=0.005,
        learning_rate=lambda remaining: 1e-3 * remaining,
        seed=seed,
        device="cpu",
    )
    return model.learn(steps), envs


def save(model, envs, path):
    """As plain arrays, so that the player needs only NumPy."""
    first, _, second, _ = model.policy.mlp_extractor.policy_net
    arrays = {"mean": envs.obs_rms.mean, "scale": np.sqrt(envs.obs_rms.var + envs.epsilon)}
    for i, layer in enumerate([first, second, model.policy.action_net]):
        arrays[f"w{i}"], arrays[f"b{i}"] = (
            layer.weight.numpy(force=True),
            layer.bias.numpy(force=True),
        )
    np.savez(path, **arrays)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=4_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default=Path(__file__).parent / "ppo" / "weights.npz")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    save(*train(arguments.steps, arguments.seed), arguments.out)
    print(f"Wrote {arguments.out} after {time.process_time():.0f} CPU-seconds.")
