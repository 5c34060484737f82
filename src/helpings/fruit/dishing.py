"""The dealer's own dishing, for a player that imagines the bowls to come. It needs Numba."""

import numpy as np
from numpy.typing import ArrayLike

from helpings.core.errors import whole
from helpings.core.jit import Struct, kernel
from helpings.core.seat import Ints
from helpings.fruit import deal
from helpings.fruit.constants import FRUITS, MAX_DINERS, MAX_PIECES
from helpings.fruit.rules import TABLE


@kernel
def _dish(tables: Struct, weights: Struct, pieces: int, seed: float, bowls: Struct) -> bool:
    table, total = tables[0], 0.0
    for fruit in range(FRUITS):
        table.weights[fruit] = weights[fruit]
        total += weights[fruit] if weights[fruit] >= 0 else np.nan
    if not 0 < total < np.inf:
        return False
    table.size, table.dealer.state = len(bowls), np.uint64(seed * 2.0**53)
    deal.buy(table, table.size * pieces)
    deal.dish_out(table, 0, pieces)
    for number in range(table.size):
        for fruit in range(FRUITS):
            bowls[number, fruit] = table.bowls[0, number, fruit]
    return True


def dish(weights: ArrayLike, diners: int, bowl: int, rng: np.random.Generator) -> Ints:
    weights, pieces = np.array(weights, float), whole("The bowl", bowl, 1, MAX_PIECES)
    bowls = np.empty((whole("The number of diners", diners, 1, MAX_DINERS), FRUITS), np.int64)
    tables = np.empty(1, TABLE)
    if weights.shape != (FRUITS,) or not _dish(tables, weights, pieces, rng.random(), bowls):
        raise ValueError(f"dish takes {FRUITS} weights, none negative and not all zero.")
    return bowls


dish(np.ones(FRUITS), 1, 1, np.random.default_rng(0))  # compiled now, so not within a move
