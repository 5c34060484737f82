"""What the surface is worth to the champion, and what a spoonful does to that.

A cell lies under four places of the spoon. For each, the tables of its own flavor and of its three
neighbours there add up to a few units. The best place and the sum of all four give the cell's
worth, once the champion's helping is over.
"""

import math

import numpy as np

from helpings.core.jit import Struct, inlined, kernel
from helpings.icecream.constants import LENGTH, SPOON_XS, SPOON_YS, WIDTH
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import (
    BOARD,
    CORNER,
    COVERED,
    LAYERS,
    LEVEL,
    ORIGIN,
    ROW,
    SIDE,
    STOCK,
    UNITS,
    WALL,
    WORTH,
)
from helpings.icecream.rules import spoon

CORNERS = (0, 1, ROW, ROW + 1)
FEW = 4  # added to the cells that show of a flavor, before taking the logarithm
U = np.uint64  # an unsigned index spares Numba's test for a negative one
_ZERO = np.float32(0)
# Whole numbers add up alike in any order, so every processor may use its own vectors for a sum.
_TICKS = np.float32(2**20)  # to a point

# [a cell's height, its neighbour's]: from two or more below to three or more above, empty, or wall.
KIND = np.clip(np.arange(WALL + 1) - np.arange(WALL + 1)[:, None], -2, 3).astype(np.uint8) + 2
KIND[:, 0], KIND[:, WALL] = 6, 7


@inlined
def neighbour(ground: Struct, i: int, step: int, slot: int) -> tuple[Struct, Struct, Struct]:
    """Its flavor, where its units start in that flavor's table, and its clash with the cell."""
    flavor = ground.top[U(i + step)]
    kind = KIND[ground.height[U(i)], ground.height[U(i + step)]]
    return flavor, U((slot + kind) * UNITS), ground.clash[ground.top[U(i)], flavor]


@inlined
def around(ground: Struct, i: int) -> tuple[Struct, ...]:
    """The eight neighbours, clockwise from a side."""
    return (
        neighbour(ground, i, -ROW, SIDE),
        neighbour(ground, i, -ROW + 1, CORNER),
        neighbour(ground, i, 1, SIDE),
        neighbour(ground, i, ROW + 1, CORNER),
        neighbour(ground, i, ROW, SIDE),
        neighbour(ground, i, ROW - 1, CORNER),
        neighbour(ground, i, -1, SIDE),
        neighbour(ground, i, -ROW - 1, CORNER),
    )


@inlined
def _says(ground: Struct, other: Struct, unit: np.uint64) -> Struct:
    flavor, start, clash = other
    return ground.tables[flavor, start + unit] + clash * ground.clashing[start + unit]


@inlined
def places(ground: Struct, flavor: int, level: np.uint64, ring: Struct, unit: np.uint64) -> Struct:
    """One unit's response to each of the four places of the spoon over a cell."""
    own = ground.tables[flavor, level + unit]
    north, south = own + _says(ground, ring[0], unit), own + _says(ground, ring[4], unit)
    east, west = _says(ground, ring[2], unit), _says(ground, ring[6], unit)
    return (
        max(north + east + _says(ground, ring[1], unit), _ZERO),
        max(south + east + _says(ground, ring[3], unit), _ZERO),
        max(south + west + _says(ground, ring[5], unit), _ZERO),
        max(north + west + _says(ground, ring[7], unit), _ZERO),
    )


@kernel
def worth(ground: Struct, i: int) -> np.float32:
    """Of the cell on top of a column."""
    height, flavor, found = ground.height[U(i)], ground.top[U(i)], np.int32(0)
    if 0 < height < WALL:
        ring, tables = around(ground, i), ground.tables
        level = U((LEVEL + min(height, LAYERS) - 1) * UNITS)
        for unit in range(UNITS):
            a, b, c, d = places(ground, flavor, level, ring, U(unit))
            best, total, k = max(max(a, b), max(c, d)), a + b + c + d, WORTH * UNITS + unit
            part = tables[flavor, U(k)] * best + tables[flavor, U(k + UNITS)] * total
            found = np.int32(found + np.int32(part * _TICKS))
    return np.float32(found) / _TICKS


@kernel
def stock(ground: Struct, flavor: int, price: float, left: float, shown: float) -> float:
    """The worth of a flavor's cells wherever they lie, from how many are left and how many show."""
    keep_small()
    table, k = ground.tables, STOCK * UNITS
    return float(
        (table[flavor, k] + table[flavor, k + 1] * price) * left
        + table[flavor, k + 2] * shown
        + table[flavor, k + 3] * 10 * math.log(shown + FEW)
    )


@kernel
def clear(ground: Struct) -> None:
    keep_small()
    for i in range(BOARD):
        ground.height[i], ground.top[i] = WALL, COVERED


@kernel
def look(mind: Struct, sight: Struct) -> None:
    """Bring the board up to date, and forget what was known of the spoonfuls near a change."""
    keep_small()
    ground = mind.ground
    for flavor in range(COVERED + 1):
        mind.showing[flavor] = 0
    low_x, high_x, low_y, high_y = LENGTH, -4, WIDTH, -4
    for x in range(LENGTH):
        for y in range(WIDTH):
            i = U(ORIGIN + x * ROW + y)
            if ground.height[i] != sight.height[x, y]:
                ground.height[i] = sight.height[x, y]
                ground.top[i] = sight.top[x, y] if sight.height[x, y] else COVERED
                low_x, high_x = min(low_x, x), max(high_x, x)
                low_y, high_y = min(low_y, y), max(high_y, y)
            mind.showing[ground.top[i]] += 1
    for x in range(max(low_x - 1, 0), min(high_x + 2, LENGTH)):
        for y in range(max(low_y - 1, 0), min(high_y + 2, WIDTH)):
            j = ORIGIN + x * ROW + y
            mind.worth[j] = worth(ground, j)
    for x in range(max(low_x - 3, 0), min(high_x + 3, SPOON_XS)):
        for y in range(max(low_y - 3, 0), min(high_y + 3, SPOON_YS)):
            j = ORIGIN + x * ROW + y
            mask, near, lost = spoon(sight.height, x, y), False, _ZERO
            for corner in range(4):
                taken = mask >> corner & 1 > 0
                mind.takes[j, corner] = ground.top[U(j + CORNERS[corner])] if taken else COVERED
                lost += mind.worth[U(j + CORNERS[corner])] if taken else _ZERO
                near |= (
                    taken
                    and low_x - 2 <= x + (corner >> 1) <= high_x + 2
                    and low_y - 2 <= y + (corner & 1) <= high_y + 2
                )
            mind.known[j] &= not near and mask == mind.mask[j]
            mind.mask[j], mind.lost[j] = mask, lost


@kernel
def weigh(mind: Struct, i: int) -> None:
    """Set `change` for the spoonful at `i`: take its cells off, measure, and put them back."""
    keep_small()
    ground, mask = mind.ground, mind.mask[i]
    mind.known[i] = True
    # An earlier place may take the same cells.
    for step, corners, shift in ((-1, 10, 1), (-ROW, 12, 2), (-ROW - 1, 14, 3)):
        if not mask & corners and mind.mask[i + step] == mask << shift and mind.known[i + step]:
            mind.change[i] = mind.change[i + step]
            return
    for corner in range(4):
        if mask >> corner & 1:
            ground.height[i + CORNERS[corner]] -= 1
            ground.top[i + CORNERS[corner]] = COVERED
    change = _ZERO
    for x in range(-1 if mask & 3 else 0, 3 if mask & 12 else 2):
        for y in range(-1 if mask & 5 else 0, 3 if mask & 10 else 2):
            j = i + x * ROW + y
            change += worth(ground, j) - mind.worth[U(j)]
    for corner in range(4):
        if mask >> corner & 1:
            ground.height[i + CORNERS[corner]] += 1
            ground.top[i + CORNERS[corner]] = mind.takes[i, corner]
    mind.change[i] = change
