"""Whom to pass to: the seat that can best fill a helping from what is within reach."""

import math

from helpings.core.kernels import Struct, fast_math
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import BOARD, COVERED
from helpings.icecream.players.champion.weights import W
from helpings.icecream.rules import eligible
from helpings.icecream.shape import HELPING


@fast_math
def best_seat(mind: Struct, sight: Struct, points: Struct) -> int:
    """Each seat is judged against its usual helping, since it must be served sooner or later."""
    keep_small()
    w, flavors, net = mind.weights, sight.flavors, mind.offer
    for flavor in range(COVERED + 1):
        mind.within[flavor] = 0
    for i in range(BOARD):
        mind.within[mind.top[i]] += mind.reach[i]

    choice, best = -1, 0.0
    for seat in range(sight.size):
        if not eligible(sight, seat):
            continue
        top = -1e30
        for flavor in range(flavors):
            taste = points[flavor] if seat == sight.seat else mind.taste[seat, flavor]
            net[flavor] = taste - w[W.pass_price] * mind.price[flavor]
            top = max(top, net[flavor])
        usual, total, overlap, pull = 0.0, 0.0, 0.0, 1e-30
        for flavor in range(flavors):
            share = math.exp((net[flavor] - top) / w[W.usual]) * mind.supply[flavor]
            usual += share * net[flavor]
            total += share
            overlap += mind.pull[seat, flavor] * (points[flavor] / flavors) ** 3
            pull += mind.pull[seat, flavor]

        worth, room = w[W.again] * (seat == sight.seat) - usual / total, float(HELPING)
        # A rival that is served now finds little of what they both like, and cannot take it later.
        worth += w[W.rival_first] * overlap / pull * (mind.need[sight.seat] > HELPING)
        for _ in range(flavors):
            pick = 0
            for flavor in range(flavors):
                if net[flavor] > net[pick]:
                    pick = flavor
            cells = min(room, w[W.within] * mind.within[pick] + 1)
            worth += cells * net[pick] / HELPING
            room -= cells
            net[pick] = -1e9
        if choice < 0 or worth > best:
            choice, best = seat, worth
    return choice
