"""What the networks are told, in numbers near 1 whatever the size of the table and its bowls.

Both get the 24 clues of the position. The other 16 are about one fruit, or about the offer.
"""

import math

from helpings.core.jit import Struct, inlined, kernel
from helpings.fruit.constants import FRUITS
from helpings.fruit.players.champion.market import KINDS
from helpings.fruit.players.champion.waiting import NORMAL


@inlined
def _squash(x: float) -> float:
    return 4 * x / (4 + abs(x))


@kernel
def position(clue: Struct, serving: Struct, tally: Struct, sight: Struct) -> None:
    market, pieces, left, bowls = (
        serving.market,
        tally.pieces,
        sight.left,
        tally.bowls[sight.helping],
    )
    for kind in range(KINDS):
        clue[kind] = market.kinds[kind]  # they sum to 1, so the networks need no bias
    clue[5] = market.trust
    clue[6] = math.sqrt(market.doubt * pieces)
    clue[7] = math.sqrt(market.unmet * pieces)
    clue[8] = market.met / FRUITS
    clue[9] = pieces == 1
    clue[10] = 1 / math.sqrt(pieces)
    clue[11] = math.log(pieces) / 4
    clue[12] = 2 / sight.size
    clue[13] = sight.helping
    clue[14] = NORMAL[left]
    clue[15] = 1 / left
    clue[16] = 1 / tally.count
    clue[17] = 1 / bowls
    clue[18] = bowls / sight.size
    clue[19] = left / (sight.size - bowls)
    clue[20] = 1 / (1 + tally.hungry)
    clue[21] = tally.hungry / (tally.hungry + left)
    clue[22] = tally.refusals[0] / tally.bowls[0]
    clue[23] = tally.refusals[sight.helping] / bowls


@kernel
def of_fruit(clue: Struct, fruit: int, serving: Struct, tally: Struct, sight: Struct) -> float:
    """Returns the clues' unit: the standard deviation of the fruit's pieces in a bowl."""
    now, share, holding = sight.helping, serving.rest[fruit], tally.holding[fruit]
    first, second, mean = tally.fruit[0, fruit], tally.fruit[1, fruit], share * tally.pieces
    unit = math.sqrt(tally.clumping * (mean * (1 - share) + 0.01))
    per_first, per_now = 1 / (unit * tally.bowls[0]), 1 / (unit * tally.bowls[now])
    clue[24] = share
    clue[25] = 1 / (1 + 3 * math.sqrt(mean))
    clue[26] = 1 / (1 + first)
    clue[27] = 1 / (1 + second)
    clue[28] = holding == 0
    clue[29] = 1 / (1 + holding)
    clue[30] = holding / tally.count
    clue[31] = tally.offer[fruit] > 0
    clue[32] = _squash((tally.offer[fruit] - mean) / unit)
    clue[33] = _squash((serving.market.mean[fruit] * tally.pieces - mean) / unit)
    clue[34] = _squash((first - mean * tally.bowls[0]) * per_first)
    clue[35] = _squash((tally.fruit[now, fruit] - mean * tally.bowls[now]) * per_now)
    clue[36] = _squash((tally.refused[0, fruit] - mean * tally.refusals[0]) * per_first)
    clue[37] = _squash((tally.refused[now, fruit] - mean * tally.refusals[now]) * per_now)
    # A rare fruit comes two pieces to a bowl on average; more or fewer was the luck of clusters.
    clue[38] = _squash((first + second - 2 * holding) / (unit * tally.count * (1 + mean)))
    # What the first helping proves is still to come in the second.
    clue[39] = _squash(now * max(first - second, 0) / (unit * (sight.size - tally.bowls[now])))
    return unit


@kernel
def of_offer(clue: Struct, waiting: Struct, serving: Struct, tally: Struct, sight: Struct) -> None:
    pieces, offer = tally.pieces, waiting.offer / tally.pieces
    scale = pieces / waiting.spread  # from points a piece to standard deviations of a bowl
    third = fourth = better = equal = upside = alike = first = this = prior = misfit = best = 0.0
    for fruit in range(FRUITS):
        points, chance = sight.points[fruit], serving.rest[fruit]
        gap, weight = points - waiting.mean, serving.market.mean[fruit]
        third += chance * gap * gap * gap
        fourth += chance * gap * gap * gap * gap
        better += chance * (points > offer)
        equal += chance * (points == offer)
        upside += chance * max(points - offer, 0.0)
        alike += chance * chance
        first += gap * tally.fruit[0, fruit]
        this += gap * tally.fruit[sight.helping, fruit]
        prior += gap * weight
        misfit += (chance - weight) * (chance - weight) / (chance + weight)
        best = max(best, gap * (tally.holding[fruit] > 0))
    cluster = tally.clumping / waiting.spread
    clue[24] = _squash(third / waiting.variance * cluster)
    clue[25] = _squash(fourth / waiting.variance * cluster * cluster / 3)
    clue[26] = alike
    clue[27] = math.log(waiting.variance) / 4
    clue[28] = 1 / (1 + better * pieces)
    clue[29] = 1 / (1 + better * pieces * sight.left)
    clue[30] = 1 / (1 + equal * sight.left)
    clue[31] = _squash(upside * scale)
    clue[32] = _squash((offer - waiting.mean) * scale)
    clue[33] = _squash((waiting.value - waiting.offer) / waiting.spread)
    clue[34] = _squash((waiting.value / pieces - waiting.mean) * scale)
    clue[35] = _squash(first / (waiting.spread * tally.bowls[0]))
    clue[36] = _squash(this / (waiting.spread * tally.bowls[sight.helping]))
    clue[37] = _squash(prior * scale)
    clue[38] = _squash(misfit * pieces / 4)
    clue[39] = _squash(best * scale) / 2
