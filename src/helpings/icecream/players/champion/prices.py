"""A price for each flavor, at which the family's appetite just empties the container.

A seat splits its appetite in proportion to liking × supply × discount, where liking is
exp(points / heat) and discount is exp(-price / heat). Sinkhorn's rounds find the discounts.
"""

import math

import numpy as np

from helpings.core.jit import Struct, kernel
from helpings.icecream.constants import HELPING
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.weights import W

_SOME = 0.05  # keeps the price of a finished flavor finite
# Not plain numbers, for each of which Numba would compile `_clear` again.
_MANY_ROUNDS, _FEW_ROUNDS = np.int64(12), np.int64(3)


@kernel
def _clear(mind: Struct, sight: Struct, start: Struct, rounds: np.int64) -> None:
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
        mind.price[flavor] = mind.weights[W.heat] * (mind.price[flavor] - mean)


@kernel
def post(mind: Struct, sight: Struct) -> None:
    """The prices that anyone can work out from the history."""
    keep_small()
    for flavor in range(sight.flavors):
        mind.supply[flavor] = mind.left[flavor] + _SOME
        for seat in range(sight.size + 1):
            taste = mind.taste[seat, flavor]
            mind.liking[seat, flavor] = math.exp((taste - sight.flavors) / mind.weights[W.heat])
    _clear(mind, sight, mind.public, 4 + 24 // sight.size)
    for flavor in range(sight.flavors):
        mind.public[flavor], mind.posted[flavor] = mind.discount[flavor], mind.price[flavor]


@kernel
def plan(mind: Struct, sight: Struct, points: Struct) -> None:
    """The prices at the start of a turn, knowing own points.

    The others leave it what they think it likes, so their belief counts even where it is wrong.
    """
    keep_small()
    w = mind.weights
    for flavor in range(sight.flavors):
        mind.supply[flavor] = mind.left[flavor] + _SOME
        own = points[flavor] + w[W.as_seen] * (mind.taste[sight.seat, flavor] - points[flavor])
        for seat in range(sight.size + 1):
            taste = own if seat == sight.seat else mind.taste[seat, flavor]
            mind.liking[seat, flavor] = math.exp((taste - sight.flavors) / w[W.heat])
    _clear(mind, sight, mind.public, _MANY_ROUNDS)
    for flavor in range(sight.flavors):
        mind.private[flavor] = mind.discount[flavor]


@kernel
def revise(mind: Struct, sight: Struct) -> None:
    """The prices in mid-turn, counting what this turn took."""
    keep_small()
    for flavor in range(sight.flavors):
        mind.supply[flavor] = mind.left[flavor] - sight.took[sight.turn, flavor] + _SOME
    mind.need[sight.seat] -= HELPING - sight.room
    _clear(mind, sight, mind.private, _FEW_ROUNDS)
    mind.need[sight.seat] += HELPING - sight.room
