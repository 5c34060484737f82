"""Two classic stopping rules."""

import math

import numpy as np

from helpings.core.jit import Struct, inlined
from helpings.fruit.constants import FRUITS
from helpings.fruit.rules import place, worth

SECRETARY = np.dtype([("helping", np.int64), ("bar", np.int64)], align=True)


@inlined
def threshold(bowl: Struct, points: Struct) -> bool:
    """Keep a bowl that beats the mean of the points, 6.5 a piece."""
    pieces = 0
    for fruit in range(FRUITS):
        pieces += bowl[fruit]
    return 2 * worth(bowl, points) > (FRUITS + 1) * pieces


@inlined
def secretary(sight: Struct, seen: Struct, memo: Struct) -> bool:
    """The secretary problem's 1/e rule, afresh in each helping."""
    bowls = sight.size - place(sight.size, sight.helping, sight.seat)
    sample, earlier = int(bowls / math.e), bowls - sight.left - 1
    if earlier < sample:
        return False
    if memo.helping != sight.helping:
        memo.helping, memo.bar = sight.helping, 0
        first = sight.count - 1 - earlier
        for i in range(first, first + sample):
            memo.bar = max(memo.bar, worth(seen[i].bowl, sight.points))
    return bool(worth(seen[sight.count - 1].bowl, sight.points) >= memo.bar)
