"""The policy that train.py learns, as a tournament player."""

from pathlib import Path

import numpy as np

from helpings.fruit import encoding

NET = dict(np.load(Path(__file__).with_name("weights.npz")))


def policy(observation):
    x = np.clip((observation - NET["mean"]) / NET["scale"], -10, 10)
    x = np.tanh(x @ NET["w0"].T + NET["b0"])
    x = np.tanh(x @ NET["w1"].T + NET["b1"])
    return (x @ NET["w2"].T + NET["b2"]).argmax(axis=-1)


class Player:
    def __init__(self, seat):
        self.seat = seat

    def act(self, view):
        observation, _mask = encoding.observe(self.seat, view)
        return encoding.move(self.seat, policy(observation))
