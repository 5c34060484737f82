"""Train an Ice Cream policy by self-play with MaskablePPO, and save it for the player in giver/.

pip install 'helpings[rl]' sb3-contrib
python examples/rl/train_icecream.py
"""

import argparse
import time

import numpy as np
import torch
from batch import Batch
from giver.player import WEIGHTS, Policy
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

import helpings


def regrets(points):
    """[game, seat, flavor]: what the family loses on a cell, at prices that empty the tub."""
    prices = np.zeros_like(points[:, :1])
    for _ in range(100):
        liking = np.exp(2 * (points - prices))
        demand = (liking / liking.sum(2, keepdims=True)).mean(1, keepdims=True)
        prices += np.log(12 * demand) / 2
    return (points - prices).max(2, keepdims=True) - (points - prices)


class Families(Batch):
    """A score comes 1,500 moves late. The trainer may see all tastes, so it pays at once."""

    def reset(self):
        super().reset()
        self.note_tastes()
        return self.observations

    def note_tastes(self):
        points = (12 * self.envs.split(self.envs.state())["points"]).round()
        by_liking = points.argsort(2)  # as an observation orders the flavors
        self.regrets = np.take_along_axis(regrets(points), by_liking, 2)

    def step_async(self, actions):
        self.actions, self.seats = actions, self.info["seat"]
        self.before = self.envs.split(self.observations)["left"]

    def rewards(self, over):
        """Less the mean regret of a spoonful's cells. A pass gets nothing."""
        took = self.before - self.envs.split(self.observations)["left"]
        took *= (self.actions < 322)[:, None]
        lost = (took * self.regrets[np.arange(self.num_envs), self.seats]).sum(1)
        if over.any():
            self.note_tastes()
        return -lost / took.sum(1).clip(1e-9)


class Networks(torch.nn.Module):
    latent_dim_pi, latent_dim_vf = 1, 64

    def __init__(self):
        super().__init__()
        self.forward_actor = Policy()
        self.critic = torch.nn.Sequential(torch.nn.Linear(66, 64), torch.nn.Tanh())

    def forward_critic(self, observations):
        return self.critic(observations[:, -66:])  # all but the board

    def forward(self, observations):
        return self.forward_actor(observations), self.forward_critic(observations)


class ActorCritic(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self):
        self.mlp_extractor = Networks()

    def _build(self, lr_schedule):
        super()._build(lr_schedule)
        self.action_net = torch.nn.Identity()  # the policy gives the logits itself


@torch.no_grad()
def share(policy, games=100):
    """Among its copies, on deals that the training does not have."""
    envs = helpings.rl.vector_env("icecream", games, seat="all")
    (observations, info), gain, room = envs.reset(seed=10**6), np.zeros(games), np.zeros(games)
    while not room.all():
        logits = policy(torch.from_numpy(observations)).numpy()
        actions = np.where(info["action_mask"], logits, -np.inf).argmax(1)
        observations, _, over, _, info = envs.step(actions)
        for i in np.flatnonzero(over & (room == 0)):
            gain[i] = (info["score"][i] - info["blind"][i]).mean()
            room[i] = (info["ceiling"][i] - info["blind"][i]).mean()
    return gain.sum() / room.sum()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=8, help="of a quarter of a million steps")
    torch.set_num_threads(1)
    model = MaskablePPO(
        ActorCritic,
        Families("icecream", 128, seat="all"),
        n_steps=32,
        batch_size=512,
        n_epochs=1,
        gamma=0,
        ent_coef=0.01,
        learning_rate=1e-3,
        policy_kwargs={"ortho_init": False},
        seed=0,
    )
    policy = model.policy.mlp_extractor.forward_actor
    for _ in range(parser.parse_args().rounds):
        model.learn(250_000, reset_num_timesteps=False)
        torch.save(policy.state_dict(), WEIGHTS)
        minutes = time.process_time() / 60
        print(f"{model.num_timesteps:,} steps, {minutes:.1f} CPU-minutes: {share(policy):.3f}")
