"""Two players that look no further than the next spoonful."""

from helpings.core.kernels import Struct, inlined, kernel
from helpings.core.streams import below, two_below
from helpings.icecream.rules import cells, fits, random_pass, spoon
from helpings.icecream.shape import CORNERS, SPOON_XS, SPOON_YS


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
def greedy(sight: Struct, points: Struct, stream: Struct) -> int:
    """Ties go to the lowest x, then the lowest y. It passes at random."""
    move, best, best_cells = -1, 0, 1
    for x in range(SPOON_XS if sight.room else 0):
        for y in range(SPOON_YS):
            mask, total = spoon(sight.height, x, y), 0
            for corner in range(4):
                flavor = sight.top[x + CORNERS[corner][0], y + CORNERS[corner][1]]
                total += (mask >> corner & 1) * points[max(flavor, 0)]
            if total * best_cells > best * cells(mask) and fits(mask, sight.room):
                move, best, best_cells = x * SPOON_YS + y, total, cells(mask)
    return move if move >= 0 else random_pass(sight, stream)
