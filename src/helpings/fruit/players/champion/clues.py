"""What the network is told, in numbers near 1 whatever the size of the table and its bowls.

There are 24 clues about the position, and 16 about the offer.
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
        clue[kind] = market.kinds[kind]  # they sum to 1, so the network needs no bias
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
