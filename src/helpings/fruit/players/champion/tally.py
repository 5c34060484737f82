"""Running sums over the bowls seen. Each is added in turn, so catching up late changes nothing."""

import numpy as np

from helpings.core.jit import Struct, kernel
from helpings.fruit.constants import FRUITS
from helpings.fruit.rules import place

TALLY = np.dtype(
    [
        ("count", np.int64),  # bowls tallied; at 0 the other fields are stale
        ("pieces", np.int64),  # in one bowl
        ("clumping", np.float64),  # how much clusters multiply a bowl's variance
        ("offer", np.int64, FRUITS),  # the last bowl
        ("hungry", np.int64),  # diners upstream who have turned it down
        ("bowls", np.int64, 2),  # [helping]
        ("fruit", np.int64, (2, FRUITS)),  # [helping, fruit]: pieces
        ("holding", np.int64, FRUITS),  # bowls that had any
        ("refusals", np.float64, 2),  # [helping]: bowls, weighted by how many turned them down
    ],
    align=True,
)


@kernel
def update(tally: Struct, sight: Struct, seen: Struct) -> None:
    if tally.count == 0:
        tally.pieces = 0
        for fruit in range(FRUITS):
            tally.pieces += seen[0].bowl[fruit]
            tally.fruit[0, fruit] = tally.fruit[1, fruit] = tally.holding[fruit] = 0
        tally.bowls[0] = tally.bowls[1] = 0
        tally.refusals[0] = tally.refusals[1] = 0.0
        tally.clumping = 7 / 3 - 4 / (3 * tally.pieces)  # exact for 1, 2 and very many pieces
    for i in range(tally.count, sight.count):
        helping, bowl = seen[i].helping, seen[i].bowl
        # Each number that never came by is a bowl that someone upstream has kept.
        kept = seen[i].number - tally.bowls[helping]
        tally.hungry = place(sight.size, helping, sight.seat) - kept
        weight = tally.hungry / (tally.hungry + 2)
        tally.bowls[helping] += 1
        tally.refusals[helping] += weight
        for fruit in range(FRUITS):
            tally.offer[fruit] = bowl[fruit]
            tally.fruit[helping, fruit] += bowl[fruit]
            tally.holding[fruit] += bowl[fruit] > 0
    tally.count = sight.count
