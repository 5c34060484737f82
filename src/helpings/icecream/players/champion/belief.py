"""Everyone's points, inferred from what they took.

A seat takes a flavor at a rate that grows with its points, times the flavor's offer: how much of
it showed and how cheap it was. So the cells taken and offered sum up the seat's history.
"""

import math

from helpings.core.jit import Struct, kernel
from helpings.icecream.constants import CELLS, HELPING, LENGTH, TURNS, WIDTH
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.weights import W

_ROUNDS = 6  # of Sinkhorn's scaling


@kernel
def begin(mind: Struct, sight: Struct) -> None:
    """A full container, and nothing known of anyone."""
    keep_small()
    for flavor in range(sight.flavors):
        mind.stock[flavor] = LENGTH * WIDTH / sight.flavors
        mind.left[flavor] = CELLS / sight.flavors
        mind.public[flavor] = 1
        for seat in range(sight.size + 1):
            mind.taken[seat, flavor] = mind.offered[seat, flavor] = 0
            mind.pull[seat, flavor] = 1
            mind.taste[seat, flavor] = (sight.flavors + 1) / 2
    for seat in range(sight.size):
        mind.need[seat] = TURNS // sight.size * HELPING
    mind.need[sight.size] = TURNS % sight.size * HELPING


@kernel
def observe(mind: Struct, sight: Struct, turn: int) -> None:
    """Learn from one finished turn."""
    keep_small()
    w, seat, flavors = mind.weights, sight.order[turn], sight.flavors
    cells, drawn, mean_rate = 0, 1e-30, 0.0
    for flavor in range(flavors):
        mind.rate[flavor] = math.exp(w[W.choosy] * flavor)
        mean_rate += mind.rate[flavor] / flavors
        cheap = math.exp(-w[W.choosy] * w[W.heeded] * mind.price[flavor])
        mind.offer[flavor] = (mind.stock[flavor] + 1) ** w[W.handy] * cheap
        drawn += mind.offer[flavor] * mind.pull[seat, flavor]
        cells += sight.took[turn, flavor]

    for flavor in range(flavors):
        took = sight.took[turn, flavor]
        mind.taken[seat, flavor] += w[W.telling] * took
        mind.offered[seat, flavor] += w[W.telling] * cells * mind.offer[flavor] / drawn
        mind.left[flavor] -= took
        mind.rate[flavor] /= mean_rate
    mind.need[seat] -= HELPING
    mind.need[sight.size] += HELPING - cells

    # Each cell taken uncovers one of any flavor.
    for flavor in range(flavors):
        stock = max(mind.stock[flavor] - sight.took[turn, flavor] + cells / flavors, 0.0)
        mind.stock[flavor] = (stock + w[W.settle] * LENGTH * WIDTH / flavors) / (1 + w[W.settle])

    # A negative binomial likelihood for each flavor having each number of points.
    for flavor in range(flavors):
        taken, best = mind.taken[seat, flavor], -1e30
        for rank in range(flavors):
            mean = mind.offered[seat, flavor] * mind.rate[rank] + 1e-9
            odds = taken * math.log(mean) - (taken + w[W.steady]) * math.log(mean + w[W.steady])
            mind.odds[flavor, rank] = odds
            best = max(best, odds)
        for rank in range(flavors):
            mind.odds[flavor, rank] = math.exp(mind.odds[flavor, rank] - best) + 1e-9

    # Points are a ranking: each number goes to one flavor, and each flavor has one number.
    for _ in range(_ROUNDS):
        for rank in range(flavors):
            total = 0.0
            for flavor in range(flavors):
                total += mind.odds[flavor, rank]
            for flavor in range(flavors):
                mind.odds[flavor, rank] /= total
        for flavor in range(flavors):
            total = 0.0
            for rank in range(flavors):
                total += mind.odds[flavor, rank]
            for rank in range(flavors):
                mind.odds[flavor, rank] /= total

    for flavor in range(flavors):
        taste, pull = 0.0, 0.0
        for rank in range(flavors):
            taste += mind.odds[flavor, rank] * (rank + 1)
            pull += mind.odds[flavor, rank] * mind.rate[rank]
        mind.taste[seat, flavor], mind.pull[seat, flavor] = taste, pull
