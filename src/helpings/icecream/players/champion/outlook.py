"""What the network is told: a row of facts about each flavor, and which flavors clash.

All of it comes from the finished turns and the champion's own points, so it holds for a whole turn.
Points are scaled as if there were six flavors.
"""

import math

from helpings.core.jit import Struct, kernel
from helpings.icecream.constants import HELPING, LENGTH, TURNS, WIDTH
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import COVERED, FACTS
from helpings.icecream.rules import eligible

PRICE = 0  # the place of a flavor's price among its facts
_TASTE, _FONDEST, _REGRET, _KEEN, _NEXT, _KEENEST_NEXT, _EATEN, _LATELY, _PULL, _MINE = range(10)


@kernel
def _survey_seats(mind: Struct, sight: Struct, points: Struct, doubt: float) -> None:
    """Sum up the other seats in `sums`, and set `clash`.

    Two flavors clash as far as those who will eat the first would regret the second.
    """
    keep_small()
    flavors, sums, clash, others = sight.flavors, mind.sums, mind.ground.clash, sight.size - 1
    for flavor in range(COVERED + 1):
        for other in range(COVERED + 1):
            clash[flavor, other] = 0
    waiting = 0
    for flavor in range(flavors):
        mind.demand[flavor] = 1e-30
        for i in range(_MINE + 1):
            sums[flavor, i] = 0

    for seat in range(sight.size):
        best, total = -1e30, 1e-100
        for flavor in range(flavors):
            taste = points[flavor] if seat == sight.seat else mind.taste[seat, flavor]
            mind.regret[flavor] = taste - (1 - doubt) * mind.price[flavor]
            best = max(best, mind.regret[flavor])
            keen = mind.pull[seat, flavor] if doubt else mind.liking[seat, flavor]
            mind.offer[flavor] = keen if doubt else keen * mind.discount[flavor]
            total += mind.offer[flavor] * mind.supply[flavor]
        for flavor in range(flavors):
            regret = (best - mind.regret[flavor]) * 6 / flavors
            mind.regret[flavor] = regret / (regret + 2)
        appetite = mind.need[seat] - HELPING * (seat == sight.seat)
        appetite *= not (doubt and seat == sight.seat)
        for flavor in range(flavors):
            share = (appetite + 0.1) * mind.offer[flavor] / total
            mind.demand[flavor] += share
            for other in range(flavors):
                clash[flavor, other] += share * mind.regret[other]

        waiting += seat != sight.seat and eligible(sight, seat)
        for flavor in range(flavors):
            keen = (1 - mind.regret[flavor]) ** 4
            if seat == sight.seat:
                sums[flavor, _MINE] = mind.regret[flavor]
                continue
            sums[flavor, _TASTE] += mind.taste[seat, flavor] / others
            sums[flavor, _FONDEST] = max(sums[flavor, _FONDEST], mind.taste[seat, flavor])
            sums[flavor, _REGRET] += mind.regret[flavor] / others
            sums[flavor, _KEEN] += keen * (mind.need[seat] > 0) / others
            sums[flavor, _EATEN] += sight.bowls[seat, flavor]
            sums[flavor, _PULL] += mind.pull[seat, flavor] / others
            if eligible(sight, seat):
                sums[flavor, _NEXT] += (keen - sums[flavor, _NEXT]) / waiting
                sums[flavor, _KEENEST_NEXT] = max(sums[flavor, _KEENEST_NEXT], keen)

    for turn in range(max(0, sight.turn - 16), sight.turn):
        for flavor in range(flavors if sight.order[turn] != sight.seat else 0):
            sums[flavor, _LATELY] += sight.took[turn, flavor]
    for flavor in range(flavors):
        for other in range(flavors):
            clash[flavor, other] = 3 * clash[flavor, other] / mind.demand[flavor] - 1
            clash[flavor, COVERED] += clash[flavor, other] / flavors
            clash[COVERED, other] += clash[flavor, other] / flavors
            clash[COVERED, COVERED] += clash[flavor, other] / flavors**2


@kernel
def describe(mind: Struct, sight: Struct, points: Struct, doubt: float) -> None:
    """Set `facts` and `clash`. Each fact is scaled to lie roughly between -1 and 1."""
    keep_small()
    _survey_seats(mind, sight, points, doubt)
    flavors, size, turn, sums = sight.flavors, sight.size, sight.turn, mind.sums
    middle, layer, to_come = (
        (flavors + 1) / 2,
        LENGTH * WIDTH / flavors,
        TURNS // size * size - turn,
    )
    left = eaten = lately = 0.0
    best = -1e30
    for flavor in range(flavors):
        left += mind.left[flavor] / flavors
        eaten += sums[flavor, _EATEN] / flavors
        lately += sums[flavor, _LATELY] / flavors
        best = max(best, points[flavor] - mind.price[flavor])

    for flavor in range(flavors):
        own = sight.bowls[sight.seat, flavor] - sight.took[turn, flavor]
        facts = (
            mind.price[flavor] * 6 / flavors,
            (points[flavor] - middle) * 3 / flavors,
            2 * math.exp((points[flavor] - flavors) / 1.5) - 0.5,
            (best - points[flavor] + mind.price[flavor]) * 3 / flavors - 1,
            3 * (1 - sums[flavor, _MINE]) ** 4 - 1,
            (sums[flavor, _TASTE] - middle) * 5 / flavors,
            (sums[flavor, _FONDEST] - middle) * 4 / flavors - 1,
            5 * sums[flavor, _REGRET] - 2,
            math.log(sums[flavor, _KEEN] + 0.05) + 1.3,
            4 * sums[flavor, _NEXT] - 1,
            2 * sums[flavor, _KEENEST_NEXT] - 1,
            math.log(sums[flavor, _PULL] + 0.1),
            2 * math.log((sums[flavor, _EATEN] + 5) / (eaten + 5)),
            1.5 * math.log((sums[flavor, _LATELY] + 3) / (lately + 3)),
            0.6 * math.log((own + 3) / (HELPING * (turn // size) / flavors + 3)),
            (mind.left[flavor] - left) / layer,
            2 * math.log((mind.left[flavor] + 3) / (left + 3)),
            math.log((mind.stock[flavor] + 3) / layer),
            math.log((mind.left[flavor] + 3) / layer) / 2,
            # The rest are the same for every flavor.
            2 * math.log(flavors / 6),
            math.log(size / 6),
            2 / size,
            2.0 * (size == 2),
            3 * turn / TURNS - 1.5,
            2 * math.exp(-turn / 4),
            2 * math.exp(-turn / 16),
            3 * math.exp(-to_come / 2),
            2 * math.exp(-to_come / 6),
            2 * math.exp(-to_come / 20),
            2.0 * (to_come <= size),
            2 / (1 + (to_come - 1) // size),
            2 / (1 + turn // size),
            2 * (turn % size + 0.5) / size - 1,
            1.0 * (turn % size == size - 1),
            math.log(1 + TURNS % size) / 2,
            1.0,
        )
        for i in range(FACTS):
            mind.facts[flavor, i] = facts[i]
