"""How easily each cell can be had without its neighbours, and what a spoonful does to that."""

import numpy as np

from helpings.core.kernels import Struct, fast_math
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import BOARD, COVERED, ORIGIN, ROW, WALL
from helpings.icecream.players.champion.weights import W
from helpings.icecream.shape import DEPTH, LENGTH, WIDTH

CORNERS = (0, 1, ROW, ROW + 1)
# Three rings of four columns: at the sides, at the corners, and two away.
_AROUND = np.array(
    [-ROW, -1, 1, ROW, -ROW - 1, -ROW + 1, ROW - 1, ROW + 1, -2 * ROW, -2, 2, 2 * ROW]
)
_ONE = np.float32(1)
U = np.uint64  # an unsigned index spares Numba's test for a negative one


@fast_math
def survey(mind: Struct) -> None:
    """Tabulate this turn's weights by a neighbour's height, and clear the board."""
    keep_small()
    w = mind.weights
    for i in range(WALL + DEPTH + 1):
        above = i - DEPTH
        fixed, clashing = 0.0, 0.0
        if above > DEPTH:  # the wall
            fixed = 1e6
        elif above > 0:
            fixed, clashing = w[W.above] + w[W.deeper] * (above - 1), w[W.above_clash]
        elif above == 0:
            fixed, clashing = w[W.level], w[W.level_clash]
        mind.block[i, 0], mind.block[i, 1] = fixed, clashing
        # Taking the cell widens or narrows the drop between the two.
        step = min(above if above >= 0 else -above - 1, 2)
        for ring in range(3):
            relief = w[W.side_step + 3 * ring + step] if above <= DEPTH else 0.0
            mind.relief[i, ring] = relief if above >= 0 else -relief
    for i in range(BOARD):
        mind.height[i], mind.top[i], mind.reach[i] = WALL, COVERED, 0


@fast_math
def _block(mind: Struct, base: np.uint64, flavor: np.uint8, other: int) -> np.float32:
    """How much the column `other` is in the way of a cell of this flavor."""
    above, clash = base + U(mind.height[U(other)]), mind.clash[flavor, mind.top[U(other)]]
    return np.float32(mind.block[above, 0] + mind.block[above, 1] * clash)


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
    return float(best + mind.weights[W.spare] * (a + b + c + d - best))


@fast_math
def look(mind: Struct, sight: Struct) -> None:
    """Bring the board up to date, and forget what was known of the spoonfuls near a change."""
    keep_small()
    for flavor in range(COVERED + 1):
        mind.showing[flavor] = 0
    low_x, high_x, low_y, high_y = LENGTH, -1, WIDTH, -1
    for x in range(LENGTH):
        for y in range(WIDTH):
            i = U(ORIGIN + x * ROW + y)
            if mind.height[i] != sight.height[x, y]:
                mind.height[i] = sight.height[x, y]
                mind.top[i] = sight.top[x, y] if sight.height[x, y] else COVERED
                low_x, high_x = min(low_x, x), max(high_x, x)
                low_y, high_y = min(low_y, y), max(high_y, y)
            mind.showing[mind.top[i]] += 1
    for x in range(max(low_x - 3, 0), min(high_x + 3, LENGTH)):
        for y in range(max(low_y - 3, 0), min(high_y + 3, WIDTH)):
            j = ORIGIN + x * ROW + y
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
    """What the spoonful at `i` adds to the reach of all cells, and of those that are wanted."""
    keep_small()
    w = mind.weights
    for_all, for_me, level = 0.0, 0.0, 0
    low_x, high_x, low_y, high_y = 1, 0, 1, 0
    # Take the cells off the board, measure, and put them back.
    for corner in range(4):
        if mind.takes[i, corner] != COVERED:
            j = i + CORNERS[corner]
            level = mind.height[j]
            for_all += (w[W.kept] + 1 - mind.stake[mind.top[j]]) * mind.reach[j]
            mind.height[j] -= 1
            base = U(DEPTH - level)
            for k in range(len(_AROUND)):
                for_all += mind.relief[base + mind.height[U(j + _AROUND[k])], k >> 2]
            mind.top[j] = COVERED
            for_me += mind.reach[j] * mind.wanted[COVERED]
            low_x, high_x = min(low_x, corner >> 1), max(high_x, corner >> 1)
            low_y, high_y = min(low_y, corner & 1), max(high_y, corner & 1)
    for x in range(low_x - 1, high_x + 2):
        for y in range(low_y - 1, high_y + 2):
            j = i + x * ROW + y
            change = reach(mind, j) - mind.reach[U(j)]
            for_all += change * mind.stake[mind.top[U(j)]]
            for_me += change * mind.wanted[mind.top[U(j)]]
    for corner in range(4):
        if mind.takes[i, corner] != COVERED:
            mind.height[i + CORNERS[corner]] += 1
            mind.top[i + CORNERS[corner]] = mind.takes[i, corner]
    cells = mind.cells[i]
    for_all += w[W.single + cells - 1] + cells * (w[W.high] * level + w[W.floor] * (level == 1))
    mind.for_all[i], mind.for_me[i] = for_all, for_me
    mind.known[i] = True
