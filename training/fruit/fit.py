"""Fit the Fruit Salad champion's network from scratch, on games drawn from its own prior.

python -m training.fruit.fit
"""

import argparse
import math
from collections import deque

import numba
import numpy as np
import torch

from helpings.core import streams
from helpings.fruit import deal, players, rules
from helpings.fruit.constants import FRUITS, MAX_DINERS, MAX_PIECES
from helpings.fruit.players import champion
from helpings.fruit.players.champion import market
from helpings.fruit.players.champion.network import INPUTS, WIDTH
from helpings.fruit.players.champion.waiting import NORMAL
from helpings.fruit.sight import SEEN

SEED = 4444
KEYS = streams.keys(SEED)
TARGET, WEIGHT = INPUTS, INPUTS + 1  # the columns of an example that follow its clues
SEATS, TASTES = 4, 8  # studied in each game, and in each of those seats


def log_uniform(rng, count, edges, chances):
    """Whole numbers from the ranges between `edges`, each range with its chance."""
    band = rng.choice(len(chances), count, p=chances)
    return np.exp(rng.uniform(np.log(edges)[band], np.log(edges)[band + 1])).astype(int)


def draw_games(rng, count):
    """Each game's spec, and the chances that one of its diners is blind or one of `strangers`."""
    size = log_uniform(rng, count, [2.3, 40, MAX_DINERS + 1], [0.99, 0.01])
    pieces = log_uniform(rng, count, [1, 2, 200, MAX_PIECES + 1], [0.2, 0.77, 0.03])
    pieces = np.minimum(pieces, 200_000 // size)  # dealing more takes long and teaches nothing new
    prior = market.prior().ravel()
    kind, sale = np.divmod(rng.choice(len(prior), count, p=prior), FRUITS + 1)
    # Some concentrations lie between those that the posterior knows.
    jitter = rng.lognormal(0, 0.7 * (rng.random(count) < 0.25))
    weights = rng.gamma((market.CONCENTRATIONS[kind] * jitter)[:, None], size=(count, FRUITS))
    weights = (weights + 1e-30) * (np.arange(FRUITS) < sale[:, None])
    company = rng.dirichlet([0.3, 0.6, 0.6], count)[:, :2] * (rng.random((count, 1)) < 0.3)
    return np.column_stack([size, pieces, weights]), company


def new_table():
    """A table, its minds and their bowls seen, large enough for any game."""
    seen = np.empty((MAX_DINERS, MAX_DINERS + 1), SEEN)
    return np.zeros(1, rules.TABLE)[0], np.zeros(MAX_DINERS, players.MIND), seen


@numba.njit
def play_baselines(table, minds, seen, company):
    """What reaches a seat depends only on those upstream, so one game serves for all its seats."""
    builtins = np.full(table.size, players.THRESHOLD, np.int8)
    for seat in range(table.size):
        luck = streams.uniform(table.dealer)
        if luck < company[0] + company[1]:
            builtins[seat] = players.BLIND if luck < company[0] else players.STRANGERS
        players.forget(minds[seat], KEYS, table.dealer.state >> 1, seat)
    rules.begin(table)
    while table.seat >= 0:
        rules.play(table, players.act(builtins[table.seat], table, minds[table.seat], seen))


@numba.njit
def sit(table, seat, helping, mind, seen):
    """Seat a fresh mind before all of its bowls. Returns where a helping's bowls start and end."""
    players.forget(mind, KEYS, 0, 0)
    mind.sight.size, mind.sight.seat, mind.sight.helping = table.size, seat, helping
    for fruit in range(FRUITS):
        mind.sight.points[fruit] = table.points[seat, fruit]
    start = end = 0
    for past in range(helping + 1):
        start = end
        for number in range(table.size):
            if rules.reached(table, past, number, seat):
                seen[end].helping, seen[end].number = past, number
                for fruit in range(FRUITS):
                    seen[end].bowl[fruit] = table.bowls[past, number, fruit]
                end += 1
    return start, end


@numba.njit
def study(examples, count, stream, mind, seen, start, end, model):
    """From one helping: how far the bowl that passing led to was from the model's value.

    Foreseeing is the costly step, so several tastes share it. Only close calls can be got
    wrong, so they make most of the examples. A diner who would keep one sometimes plays on.
    """
    sight, memo, waiting = mind.sight, mind.champion, mind.champion.waiting
    tastes = np.empty((TASTES, FRUITS), np.int16)
    for taste in range(TASTES):
        streams.draw_points(stream, tastes[taste], FRUITS)
    served = np.zeros(TASTES, np.bool_)
    passes = np.zeros(TASTES, np.int64)  # examples that await their outcome
    rows, spreads = np.empty((TASTES, end - start), np.int64), np.empty((TASTES, end - start))
    for at in range(start, end):
        sight.count, sight.left = at + 1, end - at - 1
        if served.all():
            break
        if sight.left:
            champion.foresee(sight, seen, memo, model)
        for taste in range(TASTES):
            if served[taste]:
                continue
            for fruit in range(FRUITS):
                sight.points[fruit] = tastes[taste, fruit]
            margin = champion.margin(sight, memo, model) if sight.left else math.inf
            if margin >= 0:
                worth = rules.worth(seen[at].bowl, sight.points)
                for i in range(passes[taste]):
                    examples[rows[taste, i], TARGET] += worth / spreads[taste, i]
                passes[taste] = 0
            floor = 0.1 if margin >= 0 else min(0.1, 1 / sight.size)
            if sight.left and streams.uniform(stream) < math.exp(-5 * margin**2) + floor:
                rows[taste, passes[taste]], spreads[taste, passes[taste]] = count, waiting.spread
                # What an error costs, against what the prophet gains at a table of this size.
                weight = math.sqrt(waiting.variance) / (3 * NORMAL[sight.size - 1] + 1)
                for i in range(INPUTS):
                    examples[count, i] = memo.units[i]
                examples[count, TARGET] = -waiting.value / waiting.spread
                examples[count, WEIGHT] = weight
                passes[taste] += 1
                count += 1
            else:
                served[taste] = margin >= 0
    return count


@numba.njit
def collect(examples, specs, company, keys, table, minds, seen, model):
    count = 0
    for game in range(len(specs)):
        deal.draw(table, specs[game], keys, game)
        play_baselines(table, minds, seen, company[game])
        for turn in range(2 * min(SEATS, table.size)):
            seat = (game + turn // 2 * max(table.size // SEATS, 1)) % table.size
            start, end = sit(table, seat, turn % 2, minds[0], seen[0])
            if count + TASTES * MAX_DINERS > len(examples):
                return examples[:count]
            if end - start > 1:
                count = study(examples, count, table.dealer, minds[0], seen[0], start, end, model)
    return examples[:count]


def run(weights, clues):
    """`network.run` for a batch."""
    return ((clues @ weights[:INPUTS]).relu() @ weights[INPUTS:-1]).relu() @ weights[-1]


def fit(rounds, fresh=600_000):
    """Each round plays new games with the network as it stands, and learns from recent ones."""
    rng, model = np.random.default_rng(SEED), champion.MODEL.copy()[0]
    model["patience"]["weights"][:-1] = rng.normal(0, 0.15, (INPUTS + WIDTH, WIDTH))
    model["patience"]["weights"][-1] = 0
    weights = torch.from_numpy(model["patience"]["weights"]).requires_grad_()  # the same memory
    optimiser = torch.optim.AdamW([weights], betas=(0.9, 0.998))
    table, recent = new_table(), deque(maxlen=3)
    for done in range(rounds):
        room = np.empty((fresh, WEIGHT + 1), np.float32)
        games, keys = draw_games(rng, fresh // 30), streams.keys(int(rng.integers(2**63)))
        recent.append(collect(room, *games, keys, *table, model))
        optimiser.param_groups[0]["lr"] = 4e-3 * (1 - done / rounds) ** 1.5
        for batch in torch.from_numpy(rng.permutation(np.concatenate(recent))).split(1024):
            errors = run(weights, batch[:, :INPUTS]) - batch[:, TARGET]
            optimiser.zero_grad()
            (errors**2 * batch[:, WEIGHT]).mean().backward()
            optimiser.step()
        print(f"Round {done + 1} of {rounds}", flush=True)
    return weights.detach().numpy()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=70)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # a dead unit's averages decay into slow subnormal numbers
    np.save(champion.FILE, fit(parser.parse_args().rounds))
