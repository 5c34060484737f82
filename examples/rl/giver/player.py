"""The policy that train_icecream.py learns, as a player for a family of four."""

from pathlib import Path

import torch
from torch import nn

from helpings import Seat
from helpings.icecream import encoding

SEAT = Seat(0, 4, None, 0, None)  # `split` needs only the size
WEIGHTS = Path(__file__).with_name("weights.pt")


def under_spoon(board):
    """[game, place, corner]"""
    return board.unfold(1, 2, 1).unfold(2, 2, 1).reshape(len(board), -1, 4)


class Policy(nn.Module):
    """One small network values each flavor. A spoonful is worth the mean of its cells."""

    def __init__(self):
        super().__init__()
        self.flavor = nn.Sequential(
            nn.Linear(7, 32), nn.Tanh(), nn.Linear(32, 32), nn.Tanh(), nn.Linear(32, 1)
        )

    def forward(self, observations):
        """The logits of the actions."""
        parts = encoding.split(SEAT, observations)
        bowls, left = parts["bowls"], parts["left"]
        shares = (bowls + 0.003) / (bowls + 0.003).sum(2, keepdim=True)
        others = shares[:, 1:].sort(1).values.unbind(1)  # the same whoever sits where
        liking = torch.linspace(-2, 2, 12).expand_as(left)
        stage = left.mean(1, keepdim=True).expand_as(left)
        clues = [liking, *(3 * each.sqrt() - 1 for each in (shares[:, 0], *others))]
        clues += [10 * (left - stage), 2 * stage - 1]
        values = 10 * self.flavor(torch.stack(clues, 2)).squeeze(2)

        height, flavors = under_spoon(parts["height"]), (12 * parts["top"] - 0.5).long()
        taken = (height == height.amax(2, keepdim=True)).float()
        worth = under_spoon(values.gather(1, flavors.flatten(1)).view_as(flavors))
        spoons = (worth * taken).sum(2) / taken.sum(2)
        passes = torch.full((len(spoons), SEAT.size), -1e4)  # only when nothing else is legal
        return torch.cat([spoons, passes], 1)


class Player:
    def __init__(self, seat):
        self.seat, self.policy = seat, Policy()
        self.policy.load_state_dict(torch.load(WEIGHTS))

    @torch.no_grad()
    def act(self, view):
        observation, mask = map(torch.from_numpy, encoding.observe(self.seat, view))
        logits = self.policy(observation[None])[0]
        return encoding.move(self.seat, logits.masked_fill(mask == 0, -torch.inf).argmax().item())
