"""Whether the others give way, judged from what they have given up.

Those who give way fill their bowls with their best buys at the posted prices, leave cells that can
be had singly, and pass to a seat that the surface suits. The selfish skim whatever is dear, and
pass at random or to a rival, while the flavors that nobody likes pile up. How much of each is
normal depends on the table, so a small fitted network, the judge, weighs the signs.
"""

import json
import math
from pathlib import Path

import numpy as np

from helpings.core.jit import Struct, kernel
from helpings.icecream.constants import HELPING, LENGTH, PASS, SPOON_XS, SPOON_YS, TURNS, WIDTH
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import HABITS, SIGNS
from helpings.icecream.players.champion.weights import LARGE
from helpings.icecream.rules import cells, spoon

_MEMORY = 40  # turns; older ones fade, so that trust can be lost and won back
# Its stances. While only wary it stops giving way, but still passes kindly. So copies that have
# taken fright see that in one another, and calm down.
TRUSTING, WARY, DOUBTING = 0.0, 0.5, 1.0
_SURE = 3  # the log odds from which it doubts

FILE = Path(__file__).with_name("trust.json")
JUDGE = np.array(json.loads(FILE.read_text()))  # a row a unit: its inputs, then its output


@kernel
def _rivalry(mind: Struct, sight: Struct, turn: int) -> float:
    """How much more the seat that it passed to eats what it does, than the others it could have."""
    keep_small()
    # The rules say only who is eligible now. Then, it was those who needed as much as the chosen.
    seat, most_need = sight.order[turn], mind.need[sight.order[turn + 1]]
    chosen = total = count = 0.0
    for other in range(sight.size):
        if mind.need[other] == most_need:
            overlap = 0.0
            for flavor in range(sight.flavors):
                overlap += mind.pull[seat, flavor] * mind.pull[other, flavor]
            chosen += overlap * (other == sight.order[turn + 1])
            total, count = total + overlap, count + 1
    return float((chosen - total / count) / sight.flavors**1.5)


@kernel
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

    waste = paid = skimmed = mixture = kinds = fickle = pile = dear = ripe = 0.0
    for flavor in range(flavors):
        share, price = sight.took[turn, flavor] / HELPING, mind.price[flavor] / flavors
        waste += share * ((best - mind.taste[seat, flavor]) / flavors + price)
        paid += share * price
        skimmed += share * max(0.0, price - mind.price[main] / flavors)
        mixture += share * (1 - share)
        kinds += share > 0
        fickle += abs(share - mind.taken[seat, flavor] / taken)
        ripe += share * math.log((mind.stock[flavor] + 3) * flavors / (LENGTH * WIDTH))
        pile += abs(mind.left[flavor] - mean_left) / (LENGTH * WIDTH)
        dear += abs(price) / flavors

    mind.watched += 1
    wasteful = math.log(0.005 + waste) + 4
    choice = (20 * waste, wasteful, 20 * paid, 50 * skimmed, ripe, _rivalry(mind, sight, turn))
    habits = (*choice, mixture, math.sqrt(kinds), fickle, sight.took[turn, main] / HELPING)
    for i in range(HABITS):
        before = mind.signs[i] if mind.watched > 1 else 0.0
        mind.signs[i] = before + (habits[i] - before) / min(mind.watched, _MEMORY)
    mind.signs[HABITS], mind.signs[HABITS + 1] = 4 * pile, 10 * dear


@kernel
def _relief(height: Struct) -> tuple[float, ...]:
    """Givers dig terraces, so that cells can be had singly. Others level, or dig from one end."""
    keep_small()
    layers = squares = steps = cliffs = tilt_x = tilt_y = rim = 0
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            layers += height[x, y]
            squares += height[x, y] * height[x, y]
            steps += abs(height[x, y] - height[x + 1, y]) == 1
            cliffs += abs(height[x, y] - height[x + 1, y]) > 1
            tilt_x += height[x, y] - height[LENGTH - 1 - x, y] if 2 * x < LENGTH else 0
            tilt_y += height[x, y] - height[x, WIDTH - 1 - y] if 2 * y < WIDTH else 0
        rim += height[x, 0] + height[x, WIDTH - 1]
    rough = math.sqrt(max(0.0, squares / PASS - (layers / PASS) ** 2))
    lie = (tilt_x / PASS, tilt_y / PASS, rim / (2 * SPOON_XS) - layers / PASS)
    return (rough, math.log(steps + 2), math.log(cliffs + 2), *lie)


@kernel
def stakes(mind: Struct, sight: Struct, points: Struct) -> tuple[float, float]:
    """What the champion loses by taking its best buy for its favorite, and what givers gain."""
    keep_small()
    favorite = buy = 0
    for flavor in range(sight.flavors):
        if points[flavor] > points[favorite]:
            favorite = flavor
        if points[flavor] - mind.posted[flavor] > points[buy] - mind.posted[buy]:
            buy = flavor
    loss = points[favorite] - points[buy]
    return loss / sight.flavors, (mind.posted[favorite] - mind.posted[buy] - loss) / sight.flavors


@kernel
def inspect(mind: Struct, sight: Struct, points: Struct) -> None:
    """Add the signs that the surface shows now, the stakes, and the facts of the table."""
    keep_small()
    flavors, height = sight.flavors, sight.height
    for flavor in range(flavors):
        mind.tally[0, flavor] = mind.tally[1, flavor] = 1
    showing, singles, pairs, fours = flavors, flavors, 2, 2
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            mind.tally[0, max(sight.top[x, y], 0)] += height[x, y] > 0
            showing += height[x, y] > 0
            mask = spoon(height, x, y)
            pairs, fours = pairs + (cells(mask) == 2), fours + (cells(mask) == 4)
            if cells(mask) == 1:
                mind.tally[1, sight.top[x + (mask >> 2 > 0), y + (mask & 10 > 0)]] += 1
                singles += 1
    uneven, picked_over, scarcest, dear, dear_singles = 0.0, 0.0, 1.0, 0.0, 0.0
    for flavor in range(flavors):
        share, of_singles = mind.tally[0, flavor] / showing, mind.tally[1, flavor] / singles
        uneven += abs(share - 1 / flavors)
        picked_over += abs(of_singles - 1 / flavors)
        scarcest = min(scarcest, share * flavors)
        dear += share * mind.posted[flavor] / flavors
        dear_singles += of_singles * mind.posted[flavor] / flavors

    size, turn = math.log(min(sight.size, LARGE) / 6), sight.turn + 1 - sight.room / HELPING
    mix = (4 * uneven, picked_over, scarcest, 20 * dear, 20 * dear_singles)
    spoons = (math.log(singles), math.log(pairs), math.log(fours))
    table = (math.log(turn / 20), turn / TURNS, math.log(flavors / 6), size, 1.0)
    loss, gain = stakes(mind, sight, points)
    signs = (*mix, *spoons, *_relief(height), math.sqrt(loss), math.log(gain + 0.02), *table)
    for i in range(len(signs)):
        mind.signs[HABITS + 2 + i] = signs[i]


@kernel
def judged(mind: Struct, sight: Struct, points: Struct, judge: Struct) -> float:
    """Its stance towards the others. Copies that paid part of a price would alarm one another."""
    keep_small()
    if mind.watched == 0:
        return TRUSTING
    inspect(mind, sight, points)
    odds = 0.0
    for unit in range(len(judge)):
        total = 0.0
        for i in range(SIGNS):
            total += judge[unit, i] * mind.signs[i]
        odds += judge[unit, SIGNS] * math.tanh(total)
    return TRUSTING if odds <= 0 else WARY if odds < _SURE else DOUBTING
