"""Train one of the Ice Cream champion's two networks, by temporal differences on twin games."""

import numpy as np
import torch
from pytorch_optimizer import SOAP
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from helpings.icecream.constants import FLAVOR_COUNTS, MAX_FLAVORS
from helpings.icecream.players.champion import network, trust
from helpings.icecream.players.champion.mind import COVERED, SLOTS, STOCK, UNITS, WALL, WORTH
from helpings.icecream.players.champion.outlook import PRICE
from training.icecream import arena, twins

_USUAL = (*FLAVOR_COUNTS, 3, 3, 6, 6, 12, 12, 12, 12)
# Givers lose most with many flavors and many seats, so they practise those most.
FLAVORS = {"givers": (*_USUAL, 6, 12, 12, 12), "selfish": _USUAL}
SIZES = {
    "givers": (2, 2, 3, 4, 4, 4, 5, 6, 7, 8, 8, 8, 8, 10, 12, 12, 12, 12, 12, 0, 0, 80, 120),
    "selfish": (2, 2, 2, 3, 4, 4, 4, 4, 5, 6, 8, 8, 8, 8, 12, 12, 12, 0),
}  # 0 is for any larger family
ROUNDS = {"givers": 3000, "selfish": 2800}
# For each turn. Among givers the prices stand for the far future, so it can be discounted.
DISCOUNT, TRACE = {"givers": 0.95, "selfish": 1.0}, {"givers": 0.8, "selfish": 0.88}
FRESH, KEPT, BATCH, STEPS = 1024, 32768, 128, 14  # lessons, and the steps of each round
RATE = 2.5e-3
VEILED = 0.02  # the share of cells hidden in a lesson, to teach what a covered cell is worth


class Model(torch.nn.Module):
    """`network.tabulate` for a batch, with gradients."""

    def __init__(self):
        super().__init__()
        self.parts = torch.nn.ParameterDict()
        for name in network.NETWORK.names:
            shape = network.NETWORK[name].shape
            spread = {"first": 0.2, "own": 0.06, "mean": 0.06, "narrow": 0.1, "last": 0.03}
            start = torch.randn(shape) * spread.get(name, 0.3 * (name in ("tables", "clashing")))
            if name in ("last", "tables"):
                start[..., WORTH * UNITS :] = 0
            self.parts[name] = start.flatten(0, 1) if len(shape) == 3 else start
        # The outputs differ in size, and the optimiser should not have to find that out.
        self.scale = torch.ones(SLOTS * UNITS)
        self.scale[WORTH * UNITS :], self.scale[STOCK * UNITS :] = 0.02, 0.2

    def shaped(self):
        parts = {name: part.view(network.NETWORK[name].shape) for name, part in self.parts.items()}
        return parts | {name: parts[name] * self.scale for name in ("last", "tables")}

    def forward(self, lessons):
        p, facts = self.shaped(), torch.from_numpy(lessons["facts"].copy())
        flavors = torch.from_numpy(lessons["flavors"].copy())[:, None, None]
        shares = (torch.arange(MAX_FLAVORS) < flavors) / flavors
        hidden = (facts @ p["first"]).relu()
        for own, mean, bias in zip(p["own"], p["mean"], p["bias"], strict=True):
            hidden = (hidden + hidden @ own + (shares @ hidden @ mean + bias)).relu()
        narrow = hidden @ p["narrow"]
        narrow = torch.cat([narrow, shares @ narrow + p["covered"]], dim=1)
        return torch.nn.functional.linear(narrow, p["last"].T, p["tables"]), p["clashing"].flatten()

    def export(self):
        out = np.zeros((), network.NETWORK)
        for name, part in self.shaped().items():
            out[name] = part.detach().numpy()
        return out


def charge_prices(lessons):
    """Count points net of their price, in place of the cells that are left.

    Learning the prices again from the scores would drown the surface's worth in noise.
    """
    lessons["own"] -= (lessons["facts"][:, :, PRICE] * lessons["took"]).sum(axis=1)
    lessons["left"] = 0


@torch.no_grad()
def set_targets(lessons, model, company):
    """λ-returns. Returns the size of the model's errors."""
    tables, clashing = model(lessons)
    after = twins.study(lessons, tables.numpy(), clashing.numpy(), False)
    turn, own, others, target = (lessons[name] for name in ("turn", "own", "others", "target"))
    target[-1] = others[-1]
    for i in reversed(range(len(lessons) - 1)):
        turns = turn[i + 1] - turn[i]
        trace = max(TRACE[company] ** turns, 0.5)
        later = own[i + 1] + (1 - trace) * after[i + 1] + trace * target[i + 1]
        target[i] = others[i] + DISCOUNT[company] ** turns * later
    return np.sqrt(np.mean((after - target) ** 2) + 1)


def gather(company, weights, model, noises, rng):
    """A round's fresh lessons, from the games of the model as it stands."""
    selfish, games = company == "selfish", []
    stance = trust.DOUBTING if selfish else trust.TRUSTING
    brain = arena.Brain(weights, networks=np.repeat(model.export(), 2), stance=stance)
    while sum(map(len, games)) < FRESH:
        size, flavors = rng.choice(SIZES[company]), rng.choice(FLAVORS[company])
        size = size or int(np.exp(rng.uniform(np.log(13), np.log(121))))
        seats = arena.among_strangers(size, rng) if selfish else arena.copies(size)
        position = arena.Position(arena.SEED, flavors, int(rng.integers(2**31)), seats, True)
        lessons = twins.play(position, brain, rng)
        if not selfish:
            charge_prices(lessons)
        noise, kind = set_targets(lessons, model, company), (int(np.log2(size) * 1.5), flavors)
        lessons["noise"] = noises[kind] = 0.9 * noises.get(kind, noise) + 0.1 * noise
        games.append(lessons)
    return np.concatenate(games, dtype=twins.LESSON)


def learn(model, optimiser, lessons, rng):
    veiled = (rng.random(lessons["top"].shape, np.float32) < VEILED) & (lessons["height"] < WALL)
    lessons["top"][veiled] = COVERED
    tables, clashing = model(lessons)
    slopes = tables.detach().numpy(), clashing.detach().numpy().copy()
    twins.study(lessons, *slopes, True)
    optimiser.zero_grad()
    torch.autograd.backward((tables, clashing), list(map(torch.from_numpy, slopes)))
    optimiser.step()


def train(company, weights, rounds, rng):
    """A network from scratch. Its running average plays the games, and is the result."""
    model = Model()
    player = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(0.97))
    optimiser = SOAP(
        model.parameters(), RATE, betas=(0.9, 0.99), weight_decay=0.003, precondition_frequency=32
    )
    kept, count, noises = np.zeros(KEPT, twins.LESSON), 0, {}
    for number in range(rounds):
        fresh = gather(company, weights, player.module, noises, rng)
        kept[(count + np.arange(len(fresh))) % KEPT] = fresh
        count += len(fresh)
        optimiser.param_groups[0]["lr"] = RATE * min((number + 1) / 8, 1 - number / rounds)
        for _ in range(STEPS):
            learn(model, optimiser, kept[rng.integers(min(count, KEPT), size=BATCH)], rng)
            player.update_parameters(model)
        if number % 50 == 49:
            print(f"Round {number + 1} of {rounds}: errors of {fresh['noise'].mean():.1f} points")
    return player.module.export()
