"""What a diner knows, gathered from the table only when the diner is asked."""

import numpy as np

from helpings.core.jit import Struct, kernel
from helpings.fruit import rules
from helpings.fruit.constants import FRUITS

# A bowl that has reached the seat. Over both helpings a seat meets size + 1 of them.
SEEN = np.dtype([("helping", np.int16), ("number", np.int16), ("bowl", np.int16, FRUITS)])
SIGHT = np.dtype(
    [
        ("size", np.int64),
        ("seat", np.int64),
        ("helping", np.int64),
        ("left", np.int64),  # bowls to come after this one
        ("count", np.int64),  # bowls seen; the last of them is the one on offer
        ("points", np.int16, FRUITS),
    ],
    align=True,
)


@kernel
def catch_up(table: Struct, sight: Struct, seen: Struct) -> None:
    """Bring the chooser's sight and its row of bowls seen up to date."""
    size, seat, start = table.size, table.seat, 0
    if sight.count:
        start = seen[sight.count - 1].helping * size + seen[sight.count - 1].number + 1
    else:
        sight.size, sight.seat = size, seat
        for fruit in range(FRUITS):
            sight.points[fruit] = table.points[seat, fruit]
    sight.helping, sight.left = table.helping, rules.left(table)
    for dished in range(start, table.helping * size + table.number + 1):
        helping, number = (0, dished) if dished < size else (1, dished - size)
        if rules.reached(table, helping, number, seat):
            entry = seen[sight.count]
            entry.helping, entry.number = helping, number
            for fruit in range(FRUITS):
                entry.bowl[fruit] = table.bowls[helping, number, fruit]
            sight.count += 1
