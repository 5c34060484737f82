"""Fit the Ice Cream champion's judge, which tells tables of givers from selfish ones."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numba
import numpy as np
import torch

from helpings.icecream.constants import FLAVOR_COUNTS, TURNS
from helpings.icecream.players.champion import trust
from helpings.icecream.players.champion.weights import LARGE
from training.icecream import arena

SIZES = (2, 2, 3, 4, 4, 4, 5, 6, 8, 8, 8, 12, 12, 12, 20, 40)
FLAVORS = (*FLAVOR_COUNTS, 3, 3, 6, 6, 12, 12)
UNITS, GAMES = 64, 21_600
ROWS = 90  # the most that are kept from one game
# What a mistake costs, by company. Doubt among givers feeds on itself, and misers are rare.
COSTS = {"givers": 800, "wary givers": 80, "greedy": 12, "strangers": 9, "misers": 0.7}
COMPANIES = ("givers",) * 4 + ("wary givers", "greedy", "strangers", "misers") * 2


@numba.njit(nogil=True)
def _watch(table, minds, seats, brain, stances):
    """The signs as each champion saw them before and after its helping, and its stakes."""
    sight, rows = table.sight, []
    while sight.seat >= 0:
        mind, seat, points = minds[sight.seat], seats[sight.seat], table.points[sight.seat]
        if seat.kind == arena.CHAMPION:
            arena.catch_up(sight, mind, brain.weights)
            trust.inspect(mind, sight, points)
        before, stakes = mind.signs.copy(), np.array(trust.stakes(mind, sight, points))
        told = arena.Brain(brain.weights, brain.judge, brain.networks, stances[sight.turn])
        move = arena.serve(table, mind, seat, told, False)
        if seat.kind == arena.CHAMPION and mind.watched:
            trust.inspect(mind, sight, points)
            for signs in (before, mind.signs.copy()):
                rows.append(np.append(signs, stakes))
        arena.play(table, move)
    return rows


def _seats(company, size, rng):
    match company:
        case "greedy":
            return arena.among_greedy(size)
        case "strangers":
            return arena.among_strangers(size, rng)
        case "misers":
            return arena.among_misers(min(size, LARGE))
    return arena.copies(size)


def watch_game(brain, company, rng):
    """Rows of signs, whether the others were selfish, and the row's weight.

    Givers are never shown doubting. They would look like misers, and blur the judge.
    """
    size, flavors, selfish = rng.choice(SIZES), rng.choice(FLAVORS), "givers" not in company
    seats = _seats(company, size, rng)
    stances = np.full(TURNS, trust.TRUSTING)
    if selfish:
        stances[rng.geometric(1 / 12) :] = trust.DOUBTING
    elif company == "wary givers":  # a false alarm, which it must forgive
        stances[rng.geometric(1 / 8) :][: rng.geometric(1 / 10)] = trust.WARY
    start = arena.Position(arena.SEED, flavors, rng.integers(2**31), seats)
    rows = rng.permutation(_watch(start.tables[0], start.minds, seats, brain, stances))[:ROWS]
    signs, (loss, gain) = rows[:, :-2], rows[:, -2:].T
    # Misplaced trust wastes the champion's loss. Misplaced doubt forgoes the family's gain, though
    # a pair shares its points in any case.
    cost = 0.5 + 8 * loss if selfish else (0.5 + 20 * gain) * (0.2 if size == 2 else 1)
    weights = COSTS[company] * cost / len(rows)
    return np.c_[signs, np.full(len(rows), selfish), weights].astype(np.float32)


def regress(rows, steps=12_000):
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
    companies = np.resize(COMPANIES, round(effort * GAMES))
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        games = list(pool.map(partial(watch_game, brain), companies, rng.spawn(len(companies))))
    return regress(np.concatenate(games))
