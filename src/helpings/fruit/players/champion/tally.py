"""Running sums over the bowls seen. Whole numbers, so that catching up late changes nothing."""

import numpy as np

from helpings.core.kernels import Struct, inlined
from helpings.fruit.shape import FRUITS

TALLY = np.dtype(
    [
        ("count", np.int64),  # bowls tallied; at 0 the other fields are stale
        ("pieces", np.int64),  # in one bowl
        ("bowls", np.int64, 2),  # [helping]
        ("fruit", np.int64, (2, FRUITS)),  # [helping, fruit]: pieces
    ],
    align=True,
)


@inlined
def update(tally: Struct, sight: Struct, seen: Struct) -> None:
    if tally.count == 0:
        tally.pieces = tally.bowls[0] = tally.bowls[1] = 0
        for fruit in range(FRUITS):
            tally.pieces += seen[0].bowl[fruit]
            tally.fruit[0, fruit] = tally.fruit[1, fruit] = 0
    for i in range(tally.count, sight.count):
        helping = seen[i].helping
        tally.bowls[helping] += 1
        for fruit in range(FRUITS):
            tally.fruit[helping, fruit] += seen[i].bowl[fruit]
    tally.count = sight.count
