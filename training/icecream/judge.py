"""Fit the Ice Cream champion's judge, which tells tables of givers from selfish ones."""

import numba
import numpy as np
import torch

from helpings.icecream.constants import FLAVOR_COUNTS, TURNS
from helpings.icecream.players.champion import trust
from helpings.icecream.players.champion.weights import LARGE
from training.icecream import arena

SIZES = (2, 2, 3, 4, 4, 4, 5, 6, 8, 8, 8, 12, 12, 12, 20, 40)
FLAVORS = (*FLAVOR_COUNTS, 3, 3, 6, 6, 12, 12)
UNITS, PASSES, GAMES = 32, 3, 5000
ROWS = 30  # kept from each game
# What a mistake costs, by company. Doubt among givers feeds on itself, and misers are rare.
COSTS = {"givers": 7.0, "greedy": 1.0, "strangers": 1.0, "misers": 0.2}
COMPANIES = ("givers",) * 4 + ("greedy",) * 3 + ("strangers",) * 4 + ("misers",)


@numba.njit
def _watch(table, minds, seats, brain, judges):
    """The signs as each champion saw them before and after its helping, and its stakes."""
    sight, rows = table.sight, []
    while sight.seat >= 0:
        mind, seat, points = minds[sight.seat], seats[sight.seat], table.points[sight.seat]
        if seat.kind == arena.CHAMPION:
            arena.catch_up(sight, mind, brain.weights)
            trust.inspect(mind, sight, points)
        before, stakes = mind.signs.copy(), np.array(trust.stakes(mind, sight, points))
        judged = arena.Brain(brain.weights, judges[sight.turn], brain.networks)
        move = arena.serve(table, mind, seat, judged, False)
        if seat.kind == arena.CHAMPION and mind.watched:
            for signs in (before, mind.signs.copy()):
                rows.append(np.append(signs, stakes))
        arena.play(table, move)
    return rows


def watch_game(brain, company, rng):
    """Rows of signs, whether the others were selfish, and the row's weight.

    A brain with no judge yet doubts at random.
    """
    size, flavors = rng.choice(SIZES), rng.choice(FLAVORS)
    seats = {
        "givers": arena.copies(size),
        "greedy": arena.among_greedy(size),
        "strangers": arena.among_strangers(size, rng),
        "misers": arena.among_misers(min(size, LARGE)),
    }[company]
    if brain.judge is None:
        rates = (0, 0, 0.05) if company == "givers" else (0, 0.5, 1)
        doubts = rng.random(TURNS) < rng.choice(rates)
        if company == "givers" and rng.random() < 0.3:  # a false alarm, which it must forgive
            doubts[rng.integers(2, 16) :][: rng.geometric(1 / 8)] = True
        judges = np.where(doubts[:, None, None], arena.DOUBTING, arena.TRUSTING)
    else:
        judges = np.tile(brain.judge, (TURNS, 1, 1))
    start = arena.Position(arena.SEED, flavors, rng.integers(2**31), seats)
    rows = _watch(start.tables[0], start.minds, seats, brain._replace(judge=judges[0]), judges)
    for i in rng.permutation(len(rows))[:ROWS]:
        *signs, loss, gain = rows[i]
        # Misplaced doubt forgoes the family's gain, and misplaced trust wastes the champion's loss.
        cost = (0.5 + 20 * gain) * (1 + (size == 2)) if company == "givers" else 0.5 + 8 * loss
        yield [*signs, company != "givers", COSTS[company] * cost * ROWS / min(len(rows), ROWS)]


def regress(rows, steps=6000):
    """Weighted logistic regression through one layer of tanh units."""
    signs, selfish, weight = map(torch.from_numpy, (rows[:, :-2], rows[:, -2], rows[:, -1]))
    mean, spread = signs.mean(dim=0), signs.std(dim=0)
    mean[-1], spread[-1] = 0, 1  # the constant sign
    inputs = (signs - mean) / spread
    judge = (0.2 * torch.randn(UNITS, signs.shape[1] + 1)).requires_grad_()
    optimiser = torch.optim.AdamW([judge], 0.02, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for batch in torch.randint(len(rows), (steps, 2048)):
        odds = (inputs[batch] @ judge[:, :-1].T).tanh() @ judge[:, -1]
        loss = torch.nn.BCEWithLogitsLoss(weight[batch])(odds, selfish[batch])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    judge = judge.detach()
    judge[:, :-1] /= spread
    judge[:, -2] -= judge[:, :-1] @ mean
    return judge.double().numpy().round(3)


def fit(brain, effort, rng):
    """Each pass adds games played with the judge so far, which so learns from its own mistakes."""
    brain, rows = brain._replace(judge=None), []
    for _ in range(PASSES):
        for game in range(round(effort * GAMES)):
            rows += watch_game(brain, COMPANIES[game % len(COMPANIES)], rng)
        brain = brain._replace(judge=regress(np.array(rows, np.float32)))
    return brain.judge
