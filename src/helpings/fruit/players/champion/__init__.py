"""The champion keeps a bowl that is worth more than the expected value of waiting."""

import math

import numpy as np

from helpings.core.kernels import Struct, kernel
from helpings.fruit.players.champion import serving, tally
from helpings.fruit.rules import worth
from helpings.fruit.shape import FRUITS, MAX_DINERS

CHAMPION = np.dtype([("tally", tally.TALLY), ("serving", serving.SERVING)], align=True)


def _normal_values() -> Struct:
    """[n]: the value of stopping optimally among n standard normal draws."""
    values = [0.0, 0.0]
    while len(values) < MAX_DINERS:
        v = values[-1]
        values.append(v * math.erfc(-v / 2**0.5) / 2 + math.exp(-v * v / 2) / math.tau**0.5)
    return np.array(values)


_NORMAL = _normal_values()


@kernel
def keeps(sight: Struct, seen: Struct, memo: Struct) -> bool:
    tally.update(memo.tally, sight, seen)
    serving.infer(memo.serving, memo.tally, sight)
    pieces, mean, square = memo.tally.pieces, 0.0, 0.0
    for fruit in range(FRUITS):
        mean += memo.serving.rest[fruit] * sight.points[fruit]
        square += memo.serving.rest[fruit] * sight.points[fruit] ** 2
    spread = math.sqrt(max(square - mean * mean, 0.0) * serving.clumping(pieces) * pieces)
    waiting = mean * pieces + spread * _NORMAL[sight.left]
    if pieces == 1:
        waiting = 0.0
        for _ in range(min(sight.left, 50)):
            bar, waiting = waiting, 0.0
            for fruit in range(FRUITS):
                waiting += memo.serving.rest[fruit] * max(bar, sight.points[fruit])
    return bool(worth(seen[sight.count - 1].bowl, sight.points) >= waiting - 1e-6)
