"""Whom to pass to: the seat that can best fill a helping from what is within reach."""

import math

from helpings.core.kernels import Struct, fast_math
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import BOARD, COVERED
from helpings.icecream.rules import eligible
from helpings.icecream.shape import HELPING


@fast_math
def best_seat(mind: Struct, sight: Struct, points: Struct) -> int:
    keep_small()
    w, flavors = mind.weights, sight.flavors
    for flavor in range(COVERED + 1):
        mind.within[flavor] = 0
    for i in range(BOARD):
        mind.within[mind.top[i]] += w.within * mind.reach[i]

    choice, best = sight.seat, -1e30
    for seat in range(sight.size):
        if eligible(sight, seat):
            usual, total = 0.0, 0.0
            for flavor in range(flavors):
                taste = points[flavor] if seat == sight.seat else mind.taste[seat, flavor]
                mind.offer[flavor] = taste - w.pass_price * mind.price[flavor]
                share = math.exp(mind.offer[flavor] / w.usual) * mind.supply[flavor]
                usual += share * mind.offer[flavor]
                total += share
            worth, room = -usual / total, float(HELPING)
            for _ in range(flavors):
                pick = 0
                for flavor in range(flavors):
                    if mind.offer[flavor] > mind.offer[pick]:
                        pick = flavor
                cells = min(room, mind.within[pick] + 1)
                worth += cells * mind.offer[pick] / HELPING
                room -= cells
                mind.offer[pick] = -1e9
            if seat == sight.seat:
                worth += w.again - 1
            if worth > best:
                choice, best = seat, worth
    return int(choice)
