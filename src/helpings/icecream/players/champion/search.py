"""The next spoonful: the best value a cell, counting the terrain that it leaves."""

import numpy as np

from helpings.core.kernels import Struct, fast_math
from helpings.icecream.players.champion import terrain
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import COVERED, ORIGIN, ROW
from helpings.icecream.players.champion.weights import W
from helpings.icecream.shape import PASS, SPOON_XS, SPOON_YS

_MARGIN = 2.0  # about the most reach that a spoonful gains for each cell taken


@fast_math
def best_spoonful(mind: Struct, sight: Struct) -> int:
    """Returns -1 if none fits."""
    keep_small()
    w, top = mind.weights, -1e20
    mind.value[COVERED] = 0
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            i = np.uint64(ORIGIN + x * ROW + y)
            total = 0.0
            for corner in range(4):
                total += mind.value[mind.takes[i, corner]]
            plain = total / max(mind.cells[i], 1) if 0 < mind.cells[i] <= sight.room else -1e30
            mind.plain[x * SPOON_YS + y] = plain
            top = max(top, plain)

    # Terrain is slow to weigh, and cannot make up for much worse flavors.
    floor = top - (_MARGIN + 2 * abs(w[W.high])) * (w[W.terrain] + w[W.follow]) - 1e-3
    move, best = -1, -1e30
    for place in range(PASS):
        if mind.plain[place] >= floor and top > -1e20:
            j = ORIGIN + place // SPOON_YS * ROW + place % SPOON_YS
            if not mind.known[j]:
                terrain.weigh(mind, j)
            cells = mind.cells[j]
            after = sight.room - cells
            follow = w[W.follow] * after / (after + w[W.soon])
            ground = w[W.terrain] * mind.for_all[j] + follow * mind.for_me[j]
            worth = mind.plain[place] + ground / cells
            if worth > best:
                move, best = place, worth
    return move
