"""The next spoonful: the most gained for each cell taken, counting the surface that it leaves."""

import numpy as np

from helpings.core.jit import Struct, inlined, kernel
from helpings.icecream.constants import PASS, SPOON_XS, SPOON_YS
from helpings.icecream.players.champion import terrain
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import COVERED, ORIGIN, ROW
from helpings.icecream.players.champion.outlook import PRICE
from helpings.icecream.players.champion.terrain import U
from helpings.icecream.players.champion.weights import W
from helpings.icecream.rules import cells

_SHARES = np.array([0, 1, 1 / 2, 1 / 3, 1 / 4], np.float32)  # multiplying is quicker than dividing
_NO_FIT = np.float32(-1e30)


@inlined
def _place(move: int) -> int:
    return ORIGIN + move // SPOON_YS * ROW + move % SPOON_YS


@kernel
def _appraise(mind: Struct, sight: Struct, points: Struct) -> float:
    """Set the `value` of taking a cell of each flavor. Returns that of uncovering one."""
    keep_small()
    w, flavors, uncovered = mind.weights, sight.flavors, 0.0
    mind.value[COVERED] = 0
    for flavor in range(flavors):
        price, shown = float(mind.facts[flavor, PRICE]), mind.showing[flavor]
        now = terrain.stock(mind.ground, flavor, price, 0.0, shown)
        taken = terrain.stock(mind.ground, flavor, price, -1.0, shown - 1) - now
        net = points[flavor] - w[W.giving] * mind.price[flavor]
        mind.value[flavor] = taken + net * w[W.haste] * 6 / flavors
        uncovered += terrain.stock(mind.ground, flavor, price, 0.0, shown + 1) - now
    return float(uncovered / flavors)


@kernel
def _glance(mind: Struct, room: int) -> float:
    """Set each spoonful's `rough` gain, as if it changed no other cell. Returns the greatest."""
    keep_small()
    best = _NO_FIT
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            i = U(ORIGIN + x * ROW + y)
            count, total = cells(mind.mask[i]), -mind.lost[i]
            for corner in range(4):
                total += mind.value[mind.takes[i, corner]]
            mind.rough[i] = total * _SHARES[count] if 0 < count <= room else _NO_FIT
            best = max(best, mind.rough[i])
    return float(best)


@kernel
def _gain(mind: Struct, move: int, uncovered: float) -> float:
    """For each cell of a legal spoonful."""
    keep_small()
    height, i = mind.ground.height, _place(move)
    if not mind.known[U(i)]:
        terrain.weigh(mind, i)
    total = mind.change[U(i)]
    for corner in range(4):
        total += mind.value[mind.takes[U(i), corner]]
    level = max(height[U(i)], height[U(i + 1)], height[U(i + ROW)], height[U(i + ROW + 1)])
    return float(total / cells(mind.mask[U(i)]) + uncovered * (level > 1))


@kernel
def best_spoonful(mind: Struct, sight: Struct, points: Struct) -> int:
    """Returns -1 if none fits."""
    keep_small()
    uncovered = _appraise(mind, sight, points)
    enough = max(_glance(mind, sight.room) - mind.weights[W.margin], _NO_FIT / 2)
    choice, best = -1, -1e30
    for move in range(PASS):
        if mind.rough[U(_place(move))] >= enough:
            gain = _gain(mind, move, uncovered)
            if gain > best:
                choice, best = move, gain
    return choice


@kernel
def rate(mind: Struct, sight: Struct, points: Struct, move: int) -> float:
    """A spoonful's gain in points a cell, once the best one has been chosen."""
    uncovered = _appraise(mind, sight, points)
    a_point = mind.weights[W.haste] * 6 / sight.flavors
    return float(_gain(mind, move, uncovered) / a_point)
