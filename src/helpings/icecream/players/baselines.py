"""Two players that look no further than the next spoonful."""

import numpy as np

from helpings.core.jit import Struct, inlined, kernel
from helpings.core.streams import below, two_below
from helpings.icecream.constants import CORNERS, LENGTH, PASS, SPOON_XS, SPOON_YS, WIDTH
from helpings.icecream.rules import cells, fits, random_pass, spoon

# Greedy's cache: each spoonful's size and rank, for the heights that it last saw.
NOTES = np.dtype(
    [
        ("blank", np.int8),
        ("height", np.int8, (LENGTH, WIDTH)),
        ("cells", np.int8, PASS),
        ("rank", np.int32, PASS),  # mean points, in twelfths, and then the earlier place
    ],
    align=True,
)
_PLACES = 1 << PASS.bit_length()
_TWELFTHS = np.array([0, 12, 6, 4, 3])


@inlined
def random(sight: Struct, stream: Struct) -> int:
    if sight.room == 0 or below(stream, 20) == 0:
        return random_pass(sight, stream)
    for _ in range(40):  # guessing is as uniform as counting, and nearly always quicker
        x, y = two_below(stream, SPOON_XS, SPOON_YS)
        if fits(spoon(sight.height, x, y), sight.room):
            return x * SPOON_YS + y
    return _any_that_fits(sight, stream)


@kernel
def _any_that_fits(sight: Struct, stream: Struct) -> int:
    move, found = -1, 0
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            if fits(spoon(sight.height, x, y), sight.room):
                found += 1
                if below(stream, found) == 0:
                    move = x * SPOON_YS + y
    return move if found else random_pass(sight, stream)


@kernel
def greedy(sight: Struct, points: Struct, notes: Struct, stream: Struct) -> int:
    """Ties go to the lowest x, then the lowest y. It passes at random."""
    if sight.room == 0:
        return random_pass(sight, stream)
    for x in range(LENGTH):
        changed = notes.blank
        for y in range(WIDTH):
            changed |= notes.height[x, y] ^ sight.height[x, y]
        if changed:
            _note_row(sight, points, notes, x)
    notes.blank = 0
    best, room = np.int32(0), np.int8(sight.room)
    for move in range(PASS):
        best = max(best, np.int32(notes.rank[move] * (notes.cells[move] <= room)))
    return int(_PLACES - 1 - best % _PLACES) if best else random_pass(sight, stream)


@kernel
def _note_row(sight: Struct, points: Struct, notes: Struct, row: int) -> None:
    """Rank afresh the spoonfuls over the columns of a row that have changed."""
    first, last = WIDTH, 0
    for y in range(WIDTH):
        if notes.blank or notes.height[row, y] != sight.height[row, y]:
            notes.height[row, y] = sight.height[row, y]
            first, last = min(first, y), y
    for x in range(max(row - 1, 0), min(row + 1, SPOON_XS)):
        for y in range(max(first - 1, 0), min(last + 1, SPOON_YS)):
            mask, total, move = spoon(sight.height, x, y), 0, x * SPOON_YS + y
            for corner in range(4):
                flavor = sight.top[x + CORNERS[corner][0], y + CORNERS[corner][1]]
                total += (mask >> corner & 1) * points[max(flavor, 0)]
            notes.cells[move] = cells(mask)
            twelfths = total * _TWELFTHS[cells(mask)]
            notes.rank[move] = (twelfths + 1) * _PLACES - 1 - move if mask else 0
