"""Whether the others give way, judged from how they have served themselves.

Those who give way fill their bowls with their best buys at the posted prices, and so the flavors
run down evenly. The selfish skim the last cells of whatever is dear and make do with a mixture,
while the flavors that nobody likes pile up on the surface. How much of each is normal depends
on the table, so a small fitted network weighs the signs.
"""

import json
import math
from pathlib import Path

import numpy as np

from helpings.core.kernels import Struct, fast_math
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import HABITS, SIGNS
from helpings.icecream.players.champion.weights import LARGE
from helpings.icecream.rules import cells, spoon
from helpings.icecream.shape import HELPING, LENGTH, PASS, SPOON_XS, SPOON_YS, WIDTH

_MEMORY = 40  # turns; older ones fade, so that trust can be lost and won back
_SURE = 1.5  # log odds. Doubt among givers feeds on itself, so it needs good grounds

FILE = Path(__file__).with_name("trust.json")
NETWORK = np.array(json.loads(FILE.read_text()))  # a row a unit: its inputs, then its output


@fast_math
def watch(mind: Struct, sight: Struct, turn: int) -> None:
    """Add another seat's finished turn to the signs."""
    keep_small()
    seat, flavors = sight.order[turn], sight.flavors
    best, main, mean_left, taken = -1e30, 0, 0.0, 1e-9
    for flavor in range(flavors):
        best = max(best, mind.taste[seat, flavor] - mind.price[flavor])
        mean_left += mind.left[flavor] / flavors
        taken += mind.taken[seat, flavor]
        if sight.took[turn, flavor] > sight.took[turn, main]:
            main = flavor

    waste = paid = skimmed = mixture = kinds = fickle = pile = dear = 0.0
    for flavor in range(flavors):
        share, price = sight.took[turn, flavor] / HELPING, mind.price[flavor] / flavors
        waste += share * ((best - mind.taste[seat, flavor]) / flavors + price)
        paid += share * price
        skimmed += share * max(0.0, price - mind.price[main] / flavors)
        mixture += share * (1 - share)
        kinds += share > 0
        fickle += abs(share - mind.taken[seat, flavor] / taken)
        pile += abs(mind.left[flavor] - mean_left) / (LENGTH * WIDTH)
        dear += abs(price) / flavors

    mind.watched += 1
    wasteful = math.log(0.005 + waste) + 4
    habits = (20 * waste, wasteful, 20 * paid, 50 * skimmed, mixture, math.sqrt(kinds), fickle)
    for i in range(HABITS):
        before = mind.signs[i] if mind.watched > 1 else 0.0
        mind.signs[i] = before + (habits[i] - before) / min(mind.watched, _MEMORY)
    mind.signs[HABITS], mind.signs[HABITS + 1] = 4 * pile, 10 * dear


@fast_math
def inspect(mind: Struct, sight: Struct) -> None:
    """Add the signs that the surface shows now, and the facts of the table."""
    keep_small()
    flavors, height = sight.flavors, sight.height
    for flavor in range(flavors):
        mind.tally[0, flavor] = mind.tally[1, flavor] = 1
    showing, singles, layers, squares = flavors, flavors, 0, 0
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            layers += height[x, y]
            squares += height[x, y] * height[x, y]
            mind.tally[0, max(sight.top[x, y], 0)] += height[x, y] > 0
            showing += height[x, y] > 0
            mask = spoon(height, x, y)
            if cells(mask) == 1:
                mind.tally[1, sight.top[x + (mask >> 2 > 0), y + (mask & 10 > 0)]] += 1
                singles += 1
    uneven, picked_over, scarcest = 0.0, 0.0, 1.0
    for flavor in range(flavors):
        share = mind.tally[0, flavor] / showing
        uneven += abs(share - 1 / flavors)
        picked_over += abs(mind.tally[1, flavor] / singles - 1 / flavors)
        scarcest = min(scarcest, share * flavors)
    rough = math.sqrt(max(0.0, squares / PASS - (layers / PASS) ** 2))

    size = math.log(min(sight.size, LARGE) / 6)
    surface = (4 * uneven, picked_over, scarcest, 4 * singles / PASS, rough)
    signs = (*surface, math.log((sight.turn + 1) / 20), math.log(flavors / 6), size, 1.0)
    for i in range(len(signs)):
        mind.signs[HABITS + 2 + i] = signs[i]


@fast_math
def doubt(mind: Struct, network: Struct) -> float:
    """1 if the others seem selfish, otherwise 0. Half measures do poorly in either company."""
    keep_small()
    if mind.watched == 0:
        return 0.0
    odds = 0.0
    for unit in range(len(network)):
        total = 0.0
        for i in range(SIGNS):
            total += network[unit, i] * mind.signs[i]
        odds += network[unit, SIGNS] * math.tanh(total)
    return 1.0 if odds > _SURE else 0.0
