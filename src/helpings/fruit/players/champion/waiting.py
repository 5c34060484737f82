"""The value of waiting, if the bowls to come were independent and taught nothing."""

import math

import numpy as np
from numpy.typing import NDArray

from helpings.core.jit import Struct, kernel
from helpings.fruit.constants import FRUITS, MAX_DINERS
from helpings.fruit.rules import worth

WAITING = np.dtype(
    [
        ("chance", np.float64, FRUITS + 1),  # [points]: that a piece to come is worth so many
        ("mean", np.float64),  # a piece's points
        ("variance", np.float64),
        ("spread", np.float64),  # the standard deviation of a bowl's worth
        ("value", np.float64),
        ("offer", np.int64),  # the worth of the bowl that waiting gives up
    ],
    align=True,
)


def _normal_values() -> NDArray[np.float64]:
    """[n]: the value of stopping optimally among n standard normal draws."""
    values = [0.0, 0.0]
    while len(values) < MAX_DINERS:
        v = values[-1]
        values.append(v * math.erfc(-v / 2**0.5) / 2 + math.exp(-v * v / 2) / math.tau**0.5)
    return np.array(values)


NORMAL = _normal_values()


@kernel
def appraise(waiting: Struct, serving: Struct, tally: Struct, sight: Struct) -> None:
    waiting.offer = worth(tally.offer, sight.points)
    mean = square = 0.0
    for fruit in range(FRUITS):
        points, chance = sight.points[fruit], serving.rest[fruit]
        waiting.chance[points] = chance
        mean += chance * points
        square += chance * points * points
    # The floor keeps ratios to the spread finite when only one fruit seems to be left.
    waiting.mean, waiting.variance = mean, square - mean * mean + 0.05 / tally.pieces
    waiting.spread = math.sqrt(waiting.variance * tally.clumping * tally.pieces)
    if tally.pieces > 1:
        waiting.value = mean * tally.pieces + waiting.spread * NORMAL[sight.left]
        return
    # One piece is far from normal. Work back from the last bowl, passing the points below `bar`.
    value, bar, passed, kept = mean, 1, 0.0, mean
    for _ in range(sight.left - 1):
        while bar < value and bar < FRUITS:
            passed += waiting.chance[bar]
            kept -= waiting.chance[bar] * bar
            bar += 1
        value = kept + passed * value
    waiting.value = value
