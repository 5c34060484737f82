"""Which flavors can share a spoon: those that the same seats will eat.

A seat's regret for a flavor runs from 0, for its best buy, towards 1.
"""

import math

from helpings.core.kernels import Struct, fast_math
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import COVERED
from helpings.icecream.players.champion.weights import W


@fast_math
def foresee(mind: Struct, sight: Struct) -> None:
    """Set `clash`, `stake` and `wanted` from this turn's prices."""
    keep_small()
    w, flavors = mind.weights, sight.flavors
    for flavor in range(flavors):
        mind.demand[flavor], mind.stake[flavor] = 1e-30, 1e-3
        for other in range(flavors):
            mind.clash[flavor, other] = 0

    # A clash is the mean regret for the second flavor among those who will eat the first.
    for seat in range(sight.size):
        best, total = 1e-100, 0.0
        for flavor in range(flavors):
            mind.offer[flavor] = mind.liking[seat, flavor] * mind.discount[flavor]
            total += mind.offer[flavor] * mind.supply[flavor]
            best = max(best, mind.offer[flavor])
        for flavor in range(flavors):
            mind.regret[flavor] = 1 - (mind.offer[flavor] / best) ** w[W.fussy]
            mind.stake[flavor] += mind.need[seat] * mind.regret[flavor]
        for flavor in range(flavors):
            share = mind.need[seat] * mind.offer[flavor] / total
            mind.demand[flavor] += share
            for other in range(flavors):
                mind.clash[flavor, other] += share * mind.regret[other]

    # A cell that misses its eater loses most if everyone else would regret it.
    mean = 0.0
    for flavor in range(flavors):
        mean += mind.stake[flavor] / flavors
    for flavor in range(flavors):
        mind.stake[flavor] = 1 + w[W.steep] * (mind.stake[flavor] / mean - 1)
    mind.stake[COVERED] = 1

    # For a flavor that it wants, the champion's own regrets count too.
    best = -1e30
    for flavor in range(flavors):
        if mind.left[flavor] > 0:
            best = max(best, mind.value[flavor])
    for flavor in range(flavors):
        mind.regret[flavor] = 1 - math.exp(min(mind.value[flavor] - best, 0.0) * w[W.keen])
    for flavor in range(flavors + 1):
        mind.clash[COVERED, flavor] = mind.clash[flavor, COVERED] = 0
    mind.wanted[COVERED] = mind.clash[COVERED, COVERED] = 0
    for flavor in range(flavors):
        mind.wanted[flavor] = 1 - mind.regret[flavor]
        mind.wanted[COVERED] += w[W.hope] * mind.wanted[flavor] / flavors
        mine = min(1.0, w[W.mine] * mind.wanted[flavor])
        for other in range(flavors):
            theirs = mind.clash[flavor, other] / mind.demand[flavor]
            clash = theirs + mine * (mind.regret[other] - theirs)
            mind.clash[flavor, other] = clash
            mind.clash[flavor, COVERED] += clash / flavors
            mind.clash[COVERED, other] += clash / flavors
            mind.clash[COVERED, COVERED] += clash / flavors**2
