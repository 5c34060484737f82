"""What is still in the serving bowl, given that both helpings start from the same one."""

import numpy as np

from helpings.core.kernels import Struct, inlined, kernel
from helpings.fruit.players.champion import market
from helpings.fruit.shape import FRUITS

SERVING = np.dtype(
    [
        ("market", market.MARKET),
        ("sample", np.float64, FRUITS),  # each fruit's share of both helpings' bowls
        ("rest", np.float64, FRUITS),  # its expected share of this helping's unseen bowls
    ],
    align=True,
)


@inlined
def clumping(pieces: int) -> float:
    """How much clusters multiply a bowl's variance. Exact for 1, 2 and very many pieces."""
    return 7 / 3 - 4 / (3 * pieces)


@kernel
def infer(serving: Struct, tally: Struct, sight: Struct) -> None:
    size, total = sight.size, sight.size * tally.pieces
    # A piece seen says less for coming in a cluster, and more as its helping runs out.
    first = size / (clumping(tally.pieces) * max(size - tally.bowls[0], 1e-3))
    second = size / (clumping(tally.pieces) * max(size - tally.bowls[1], 1e-3))
    precision = (first * tally.bowls[0] + second * tally.bowls[1]) * tally.pieces
    known = precision / (precision + total)
    for fruit in range(FRUITS):
        share = (first * tally.fruit[0, fruit] + second * tally.fruit[1, fruit]) / precision
        serving.sample[fruit] = share
        # However it clustered, a fruit that has been seen was drawn at least once.
        serving.market.draws[fruit] = max(share * known * total, 1.0) if share else 0.0
    market.infer(serving.market)

    free = total
    for fruit in range(FRUITS):
        free -= max(tally.fruit[0, fruit], tally.fruit[1, fruit])
    rest = 0.0
    for fruit in range(FRUITS):
        prior, gone = serving.market.mean[fruit], tally.fruit[sight.helping, fruit]
        bought = total * (known * serving.sample[fruit] + (1 - known) * prior)
        least = max(tally.fruit[0, fruit], gone) + 0.25 * free * prior
        serving.rest[fruit] = max(bought, least) - gone + 1e-9
        rest += serving.rest[fruit]
    for fruit in range(FRUITS):
        serving.rest[fruit] /= rest
