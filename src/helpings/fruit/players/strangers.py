"""A family of diners that differ in their habits. Its two populations are a fixed benchmark."""

import math

import numpy as np

from helpings.core.jit import Struct, kernel
from helpings.core.streams import STREAM, below, between, uniform
from helpings.fruit.constants import FRUITS
from helpings.fruit.rules import worth

HABITS = np.dtype(
    [
        ("stream", STREAM),
        ("count", np.int64),  # bowls added up; at 0 the habits are yet to be drawn
        ("total", np.int64),  # their worth
        ("learning", np.float64),  # how far it goes by their mean, and not by 6.5 a piece
        ("nerve", np.float64),  # how much more it asks while bowls are to come
        ("slips", np.float64),  # the chance that it tosses a coin instead
    ],
    align=True,
)


@kernel
def _draw(habits: Struct, unseen: bool) -> None:
    stream = habits.stream
    habits.total, habits.learning = 0, uniform(stream)
    if unseen:
        hasty, bold = between(stream, -1, 0), between(stream, 3, 6)
        habits.nerve, habits.slips = hasty if below(stream, 2) else bold, between(stream, 0.05, 0.2)
    else:
        habits.nerve, habits.slips = between(stream, 0, 3), between(stream, 0, 0.05)


@kernel
def keeps(sight: Struct, seen: Struct, habits: Struct, unseen: bool) -> bool:
    if habits.count == 0:
        _draw(habits, unseen)
    for i in range(habits.count, sight.count):
        habits.total += worth(seen[i].bowl, sight.points)
    habits.count, bowl, pieces = sight.count, seen[sight.count - 1].bowl, 0
    for fruit in range(FRUITS):
        pieces += bowl[fruit]
    if uniform(habits.stream) < habits.slips:
        return below(habits.stream, 2) == 1
    usual = habits.learning * habits.total / habits.count
    usual += (1 - habits.learning) * pieces * (FRUITS + 1) / 2
    extra = habits.nerve * math.sqrt(pieces * math.sqrt(sight.left))
    return bool(worth(bowl, sight.points) > usual + extra)
