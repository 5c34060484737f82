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
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

import helpings


class Salads(VecEnv):
    """The batched environment, behind Stable-Baselines3's own vector interface."""

    def __init__(self, count):
        self.envs = helpings.rl.vector_env("fruit", count, autoreset_mode="SameStep")
        super().__init__(count, self.envs.single_observation_space, self.envs.single_action_space)

    def reset(self):
        observations, _ = self.envs.reset(seed=self._seeds[0])
        self._reset_seeds()
        return observations

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, _, over, _, info = self.envs.step(self.actions)
        # A score is mostly the luck of the deal. The gain over blind has far less noise.
        gains, infos = np.zeros(self.num_envs), [{} for _ in range(self.num_envs)]
        for i in np.flatnonzero(over):
            gains[i] = info["final_info"]["score"][i] - info["final_info"]["blind"][i]
            infos[i]["terminal_observation"] = info["final_obs"][i]
        return observations, gains, over, infos

    def close(self):
        self.envs.close()

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False for _ in self._get_indices(indices)]

    def set_attr(self, attr_name, value, indices=None):
        raise TypeError("The games are one batch, with no environment of their own to change.")

    def env_method(self, method_name, *args, indices=None, **kwargs):
        raise TypeError("The games are one batch, with no environment of their own to call.")


def train(steps, seed):
    envs = VecNormalize(Salads(512), gamma=1.0)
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
