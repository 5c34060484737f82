"""A price for each flavor, at which the family's appetite just empties the container.

A seat splits its appetite in proportion to liking × supply × discount, where liking is
exp(points / heat) and discount is exp(-price / heat). Sinkhorn's rounds find the discounts.
"""

import math

from helpings.core.kernels import Struct, fast_math
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.shape import CELLS, HELPING

_SOME = 0.05  # keeps the price of a finished flavor finite


@fast_math
def _clear(mind: Struct, sight: Struct, start: Struct, rounds: int) -> None:
    """Set `discount` and `price` so that demand meets `supply`."""
    keep_small()
    flavors = sight.flavors
    for flavor in range(flavors):
        mind.discount[flavor] = start[flavor]
    for _ in range(rounds):
        for flavor in range(flavors):
            mind.demand[flavor] = 1e-100
            mind.discount[flavor] *= mind.supply[flavor]
        for seat in range(sight.size + 1):
            if mind.need[seat] > 0:
                total = 0.0
                for flavor in range(flavors):
                    total += mind.liking[seat, flavor] * mind.discount[flavor]
                share = mind.need[seat] / total
                for flavor in range(flavors):
                    mind.demand[flavor] += share * mind.liking[seat, flavor]
        for flavor in range(flavors):
            mind.discount[flavor] = 1 / mind.demand[flavor]
    mean = 0.0
    for flavor in range(flavors):
        mind.price[flavor] = math.log(mind.demand[flavor])
        mean += mind.price[flavor] / flavors
    scale = math.exp(mean)
    for flavor in range(flavors):
        mind.discount[flavor] *= scale
        mind.price[flavor] = mind.weights.heat * (mind.price[flavor] - mean)


@fast_math
def post(mind: Struct, sight: Struct) -> None:
    """The prices that anyone can work out from the history."""
    keep_small()
    for flavor in range(sight.flavors):
        mind.supply[flavor] = mind.left[flavor] + _SOME
    _clear(mind, sight, mind.public, 4 + 24 // sight.size)
    for flavor in range(sight.flavors):
        mind.public[flavor] = mind.discount[flavor]


@fast_math
def appraise(mind: Struct, sight: Struct, points: Struct, now: bool) -> None:
    """Value each flavor at own points less its price, counted down from the best flavor.

    With `now`, what shows and what this turn has taken count too.
    """
    keep_small()
    w, me, flavors = mind.weights, sight.seat, sight.flavors
    need, left = mind.need[me], 0.0
    for flavor in range(flavors):
        left += mind.left[flavor]
    for flavor in range(flavors):
        mind.offer[flavor] = mind.liking[me, flavor]
        mind.liking[me, flavor] = mind.own[flavor]
        mind.supply[flavor] = mind.left[flavor] + _SOME
        if now:
            # What shows must go before what lies under it.
            glut = w.glut * left / CELLS * mind.showing[flavor]
            mind.supply[flavor] += glut - sight.took[sight.turn, flavor]
    if now:
        mind.need[me] -= HELPING - sight.room
    _clear(mind, sight, mind.private, 3 if now else 12)
    mind.need[me] = need

    best = -1e30
    for flavor in range(flavors):
        mind.liking[me, flavor] = mind.offer[flavor]
        value = points[flavor] - w.giving * mind.price[flavor]
        if now:
            value += w.plenty * math.log(mind.showing[flavor] + w.few)
        mind.value[flavor] = value
        if mind.supply[flavor] > 1:
            best = max(best, value)
    for flavor in range(flavors):
        mind.value[flavor] -= best if best > -1e30 else 0.0
