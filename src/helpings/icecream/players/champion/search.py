"""The next spoonful: the best value a cell, counting the terrain that it leaves."""

import numpy as np

from helpings.core.kernels import Struct, fast_math
from helpings.icecream.players.champion import terrain
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import COVERED, ROW
from helpings.icecream.shape import PASS, SPOON_XS, SPOON_YS

_MARGIN = 2.5
_SHARE = (0.0, 1.0, 1 / 2, 1 / 3, 1 / 4)


@fast_math
def best_spoonful(mind: Struct, sight: Struct) -> int:
    """Returns -1 if none fits."""
    keep_small()
    w, top = mind.weights, -1e20
    mind.value[COVERED] = 0
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            i = np.uint64((x + 1) * ROW + y + 1)
            total = 0.0
            for corner in range(4):
                total += mind.value[mind.takes[i, corner]]
            plain = total / max(mind.cells[i], 1) if 0 < mind.cells[i] <= sight.room else -1e30
            mind.plain[x * SPOON_YS + y] = plain
            top = max(top, plain)

    # Terrain is slow to weigh, and cannot make up for much worse flavors.
    floor = top - _MARGIN * (w.terrain + w.follow) - 1e-3
    move, best = -1, -1e30
    for place in range(PASS):
        if mind.plain[place] >= floor and top > -1e20:
            j = (place // SPOON_YS + 1) * ROW + place % SPOON_YS + 1
            if not mind.known[j]:
                terrain.weigh(mind, j)
            cells = mind.cells[j]
            after = sight.room - cells
            follow = w.follow * after / (after + w.soon)
            ground = w.terrain * (mind.for_all[j] - w.bulk) + follow * mind.for_me[j]
            worth = mind.plain[place] + ground / cells
            if worth > best:
                move, best = place, worth
    return move
