"""Whom to pass to: the seat that can best fill a helping from the surface as it lies."""

import math

from helpings.core.jit import Struct, kernel
from helpings.icecream.constants import HELPING, SPOON_XS, SPOON_YS
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import BOARD, COVERED, ORIGIN, ROW
from helpings.icecream.players.champion.terrain import CORNERS, U
from helpings.icecream.players.champion.weights import W
from helpings.icecream.rules import cells, eligible


@kernel
def _mean_regret(mind: Struct, regret: Struct, wanted: float) -> float:
    """Of the `wanted` best cells, each in the best spoonful that takes it."""
    keep_small()
    bins = len(mind.bins)
    for i in range(BOARD):
        mind.best[i] = 1
    for i in range(bins):
        mind.bins[i] = 0
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            i, total = ORIGIN + x * ROW + y, 0.0
            for corner in range(4):
                total += regret[mind.takes[U(i), corner]]
            mean = total / max(cells(mind.mask[U(i)]), 1)
            for corner in range(4):
                j = U(i + CORNERS[corner])
                mind.best[j] = min(mind.best[j], mean + (mind.takes[U(i), corner] == COVERED))
    for i in range(BOARD):
        mind.bins[U(mind.best[i] * (bins - 1) + 0.5)] += 1
    total, room = 0.0, wanted
    for i in range(bins):
        count = min(room, mind.bins[i])
        total += count * i / (bins - 1)
        room -= count
    return total / wanted


@kernel
def best_seat(mind: Struct, sight: Struct, points: Struct) -> int:
    """Regret is measured from a seat's own best buy, since it must be served sooner or later."""
    keep_small()
    w, flavors, regret = mind.weights, sight.flavors, mind.offer
    regret[COVERED] = 0
    choice, best = -1, 0.0
    for seat in range(sight.size):
        if not eligible(sight, seat):
            continue
        top, overlap, pull, breadth = -1e30, 0.0, 1e-30, 0.0
        for flavor in range(flavors):
            taste = points[flavor] if seat == sight.seat else mind.taste[seat, flavor]
            regret[flavor] = taste - w[W.giving] * mind.price[flavor]
            top = max(top, regret[flavor])
        for flavor in range(flavors):
            breadth += math.exp(regret[flavor] - top)
            regret[flavor] = (top - regret[flavor]) / flavors
            overlap += mind.pull[seat, flavor] * (points[flavor] / flavors) ** 3
            pull += mind.pull[seat, flavor]

        worth = w[W.again] * (seat == sight.seat) - _mean_regret(mind, regret, w[W.wanted])
        # A seat that has several good buys can make do later.
        worth -= w[W.picky_first] * math.log(breadth)
        # A rival that is served now finds little of what they both like, and cannot take it later.
        worth += w[W.rival_first] * overlap / pull * (mind.need[sight.seat] > HELPING)
        if choice < 0 or worth > best:
            choice, best = seat, worth
    return choice
