"""What is still in the serving bowl, given that both helpings start from the same one."""

import numpy as np

from helpings.core.jit import Struct, kernel
from helpings.fruit.constants import FRUITS
from helpings.fruit.players.champion import market

SERVING = np.dtype(
    [
        ("market", market.MARKET),
        ("sample", np.float64, FRUITS),  # each fruit's share of both helpings' bowls
        ("rest", np.float64, FRUITS),  # its expected share of this helping's unseen bowls
    ],
    align=True,
)


@kernel
def infer(serving: Struct, tally: Struct, sight: Struct, prior_odds: Struct) -> None:
    """The helpings are two samples of the serving bowl, which is a sample of the market."""
    size, total = sight.size, sight.size * tally.pieces
    # A piece says less for coming in a cluster, and more as its helping runs out.
    first = size / (tally.clumping * max(size - tally.bowls[0], 1e-3))
    second = size / (tally.clumping * max(size - tally.bowls[1], 1e-3))
    precision = (first * tally.bowls[0] + second * tally.bowls[1]) * tally.pieces
    known = precision / (precision + total)
    free = total  # pieces that neither helping has shown
    for fruit in range(FRUITS):
        share = (first * tally.fruit[0, fruit] + second * tally.fruit[1, fruit]) / precision
        serving.sample[fruit] = share
        # However it clustered, a fruit that has been seen was drawn at least once.
        serving.market.draws[fruit] = max(share * known * total, 1.0) if share else 0.0
        free -= max(tally.fruit[0, fruit], tally.fruit[1, fruit])
    market.infer(serving.market, prior_odds)
    for fruit in range(FRUITS):
        weight, gone = serving.market.mean[fruit], tally.fruit[sight.helping, fruit]
        bought = total * (known * serving.sample[fruit] + (1 - known) * weight)
        # That estimate is linear, and can fall below what one helping alone has shown.
        least = max(tally.fruit[0, fruit], gone) + free * weight / 4
        serving.rest[fruit] = max(bought, least) - gone + 1e-9
    rest = 0.0
    for fruit in range(FRUITS):
        rest += serving.rest[fruit]
    for fruit in range(FRUITS):
        serving.rest[fruit] /= rest
