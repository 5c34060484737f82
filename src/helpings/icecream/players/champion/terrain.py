"""How easily each cell can be had without its neighbours, and what a spoonful does to that."""

import math

import numpy as np

from helpings.core.kernels import Struct, fast_math
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import BOARD, COVERED, ROW, WALL
from helpings.icecream.shape import DEPTH, LENGTH, WIDTH

CORNERS = (0, 1, ROW, ROW + 1)
_ONE = np.float32(1)
U = np.uint64


@fast_math
def survey(mind: Struct, sight: Struct) -> None:
    """Work out, for this turn's prices, how much one cell is in another's way."""
    keep_small()
    w, flavors = mind.weights, sight.flavors
    for flavor in range(flavors):
        mind.demand[flavor] = 1e-30
        for other in range(flavors):
            mind.clash[flavor, other] = 0

    # Two flavors clash unless those who will eat the first also eat the second.
    for seat in range(sight.size):
        best, total = 1e-100, 0.0
        for flavor in range(flavors):
            liking = mind.own[flavor] if seat == sight.seat else mind.liking[seat, flavor]
            mind.offer[flavor] = liking * mind.discount[flavor]
            total += mind.offer[flavor] * mind.supply[flavor]
            best = max(best, mind.offer[flavor])
        for flavor in range(flavors):
            mind.regret[flavor] = 1 - (mind.offer[flavor] / best) ** w.fussy
        for flavor in range(flavors):
            share = mind.need[seat] * mind.offer[flavor] / total
            mind.demand[flavor] += share
            for other in range(flavors):
                mind.clash[flavor, other] += share * mind.regret[other]

    for flavor in range(flavors):
        mind.regret[flavor] = 1 - math.exp(min(mind.value[flavor], 0.0) * w.keen)
    for flavor in range(flavors + 1):
        mind.clash[COVERED, flavor] = mind.clash[flavor, COVERED] = 0
    mind.wanted[COVERED] = mind.clash[COVERED, COVERED] = 0
    for flavor in range(flavors):
        mind.wanted[flavor] = 1 - mind.regret[flavor]
        mind.wanted[COVERED] += w.hope * mind.wanted[flavor] / flavors
        mine = min(1.0, w.mine * mind.wanted[flavor])
        for other in range(flavors):
            theirs = mind.clash[flavor, other] / mind.demand[flavor]
            clash = theirs + mine * (mind.regret[other] - theirs)
            mind.clash[flavor, other] = clash
            mind.clash[flavor, COVERED] += clash / flavors
            mind.clash[COVERED, other] += clash / flavors
            mind.clash[COVERED, COVERED] += clash / flavors**2

    # By how far a neighbour stands above the cell: a fixed cost, and one for their clash.
    for i in range(WALL + DEPTH + 1):
        above = i - DEPTH
        fixed, clashing = 0.0, 0.0
        if above > DEPTH:
            fixed = 1e6
        elif above > 0:
            fixed, clashing = w.above + w.deeper * (above - 1), w.above_clash
        elif above == 0:
            fixed, clashing = w.level, w.level_clash
        elif above == -1:
            fixed = w.below
        mind.block[i, 0], mind.block[i, 1] = fixed, clashing
    for i in range(BOARD):
        mind.height[i], mind.top[i], mind.reach[i] = WALL, COVERED, 0


@fast_math
def _block(mind: Struct, base: np.uint64, flavor: np.uint8, other: int) -> np.float32:
    above = base + U(mind.height[U(other)])
    return mind.block[above, 0] + mind.block[above, 1] * mind.clash[flavor, mind.top[U(other)]]


@fast_math
def reach(mind: Struct, i: int) -> float:
    """Near 1 for a cell that some spoon takes alone, and near 0 for one that is hemmed in."""
    height, flavor = mind.height[U(i)], mind.top[U(i)]
    if height == 0 or height == WALL:
        return 0.0
    base = U(DEPTH - height)
    north, south = _block(mind, base, flavor, i - ROW), _block(mind, base, flavor, i + ROW)
    west, east = _block(mind, base, flavor, i - 1), _block(mind, base, flavor, i + 1)
    a = _ONE / (_ONE + north + west + _block(mind, base, flavor, i - ROW - 1))
    b = _ONE / (_ONE + north + east + _block(mind, base, flavor, i - ROW + 1))
    c = _ONE / (_ONE + south + west + _block(mind, base, flavor, i + ROW - 1))
    d = _ONE / (_ONE + south + east + _block(mind, base, flavor, i + ROW + 1))
    best = max(max(a, b), max(c, d))
    return float(best + mind.weights.spare * (a + b + c + d - best))


@fast_math
def look(mind: Struct, sight: Struct) -> None:
    """Bring the board up to date, and forget what was known of the spoonfuls near a change."""
    keep_small()
    for flavor in range(COVERED + 1):
        mind.showing[flavor] = 0
    low_x, high_x, low_y, high_y = LENGTH, -1, WIDTH, -1
    for x in range(LENGTH):
        for y in range(WIDTH):
            i = U((x + 1) * ROW + y + 1)
            if mind.height[i] != sight.height[x, y]:
                mind.height[i] = sight.height[x, y]
                mind.top[i] = sight.top[x, y] if sight.height[x, y] else COVERED
                low_x, high_x = min(low_x, x), max(high_x, x)
                low_y, high_y = min(low_y, y), max(high_y, y)
            mind.showing[mind.top[i]] += 1
    for x in range(max(low_x - 3, 0), min(high_x + 3, LENGTH)):
        for y in range(max(low_y - 3, 0), min(high_y + 3, WIDTH)):
            j = (x + 1) * ROW + y + 1
            mind.known[j] = False
            if low_x - 1 <= x <= high_x + 1 and low_y - 1 <= y <= high_y + 1:
                mind.reach[j] = reach(mind, j)
                level, cells = 1, 0
                for corner in range(4):
                    level = max(level, mind.height[j + CORNERS[corner]])
                for corner in range(4):
                    taken = mind.height[j + CORNERS[corner]] == level
                    mind.takes[j, corner] = mind.top[j + CORNERS[corner]] if taken else COVERED
                    cells += taken
                mind.cells[j] = cells


@fast_math
def weigh(mind: Struct, i: int) -> None:
    """What the spoonful at `i` adds to the reach of all cells, and of those that it wants."""
    keep_small()
    w = mind.weights
    for_all, for_me, level = 0.0, 0.0, 0
    low_x, high_x, low_y, high_y = 1, 0, 1, 0
    for corner in range(4):
        if mind.takes[i, corner] != COVERED:
            j = i + CORNERS[corner]
            level = mind.height[j]
            for_all += (1 - w.spent) * mind.reach[j]
            mind.height[j] -= 1
            mind.top[j] = COVERED
            for_me += mind.reach[j] * mind.wanted[COVERED]
            low_x, high_x = min(low_x, corner >> 1), max(high_x, corner >> 1)
            low_y, high_y = min(low_y, corner & 1), max(high_y, corner & 1)
    for x in range(low_x - 1, high_x + 2):
        for y in range(low_y - 1, high_y + 2):
            j = i + x * ROW + y
            change = reach(mind, j) - mind.reach[U(j)]
            for_all += change
            for_me += change * mind.wanted[mind.top[U(j)]]
    for corner in range(4):
        if mind.takes[i, corner] != COVERED:
            mind.height[i + CORNERS[corner]] += 1
            mind.top[i + CORNERS[corner]] = mind.takes[i, corner]
    if level == 1:
        for_all += w.floor * mind.cells[i]
    mind.for_all[i], mind.for_me[i] = for_all + w.high * level * mind.cells[i], for_me
    mind.known[i] = True
