"""A batch of games behind Stable-Baselines3's own vector interface."""

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

import helpings


class Batch(VecEnv):
    """A subclass says what the rewards are."""

    def __init__(self, game, count, **options):
        self.envs = helpings.rl.vector_env(game, count, autoreset_mode="SameStep", **options)
        super().__init__(count, self.envs.single_observation_space, self.envs.single_action_space)

    def reset(self):
        self.observations, self.info = self.envs.reset(seed=self._seeds[0])
        self._reset_seeds()
        return self.observations

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        self.observations, _, over, _, self.info = self.envs.step(self.actions)
        infos = [{} for _ in range(self.num_envs)]
        for i in np.flatnonzero(over):
            infos[i]["terminal_observation"] = self.info["final_obs"][i]
        return self.observations, self.rewards(over), over, infos

    def close(self):
        self.envs.close()

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False for _ in self._get_indices(indices)]

    def set_attr(self, attr_name, value, indices=None):
        raise TypeError("The games are one batch, with no environment of their own to change.")

    def env_method(self, method_name, *args, indices=None, **kwargs):
        return getattr(self.envs, method_name)(*args, **kwargs)  # action_masks, a row a game
