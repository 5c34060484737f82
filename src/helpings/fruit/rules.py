"""The whole rules of Fruit Salad, from the moment that the bowls are filled."""

import numpy as np

from helpings.core.jit import Struct, inlined, kernel
from helpings.core.streams import STREAM
from helpings.fruit.constants import FRUITS, MAX_DINERS

TABLE = np.dtype(
    [
        ("size", np.int64),
        ("helping", np.int64),  # 0 or 1
        ("number", np.int64),  # of the bowl that is going round
        ("seat", np.int64),  # who must choose; -1 when the game is over
        ("dealer", STREAM),
        ("weights", np.float64, FRUITS),  # the market
        ("serving", np.int32, FRUITS),  # the serving bowl
        ("spare", np.int32, FRUITS),  # the dealer's working row
        ("points", np.int16, (MAX_DINERS, FRUITS)),  # [seat, fruit]
        ("bowls", np.int16, (2, MAX_DINERS, FRUITS)),  # [helping, number, fruit]
        ("taken", np.int16, (2, MAX_DINERS)),  # [helping, seat]: a bowl's number, or -1
        ("reach", np.int16, (2, MAX_DINERS)),  # [helping, number]: the last place that it came to
        ("passed", np.int16, (2, MAX_DINERS)),  # [helping, seat]: bowls that it turned down
        ("front", np.int64),  # the first place in line that has no bowl
    ],
    align=True,
)


@inlined
def place(size: int, helping: int, seat: int) -> int:
    """A seat's place in line, and likewise a place's seat: the second helping goes backwards."""
    return size - 1 - seat if helping else seat


@inlined
def worth(bowl: Struct, points: Struct) -> int:
    total = 0
    for fruit in range(FRUITS):
        total += bowl[fruit] * points[fruit]
    return total


@inlined
def left(table: Struct) -> int:
    """How many bowls will reach the chooser after this one: each diner ahead keeps one."""
    ahead = place(table.size, table.helping, table.seat)
    return int(table.size - ahead - 1 - table.passed[table.helping, table.seat])


@inlined
def reached(table: Struct, helping: int, number: int, seat: int) -> bool:
    """Whether a bowl has come to a seat on its way round."""
    return bool(table.reach[helping, number] >= place(table.size, helping, seat))


@kernel
def begin(table: Struct) -> None:
    for helping in range(2):
        for seat in range(table.size):
            table.taken[helping, seat], table.passed[helping, seat] = -1, 0
            table.reach[helping, seat] = -1
    table.helping = table.number = table.front = table.seat = table.reach[0, 0] = 0
    if left(table) == 0:
        play(table, bool(np.bool_(True)))


@inlined
def play(table: Struct, keep: bool) -> None:
    """Keep or pass the bowl, then go on to the next diner who has a choice."""
    while True:
        if keep:
            _keep(table)
        else:
            table.passed[table.helping, table.seat] += 1
            _offer(table, place(table.size, table.helping, table.seat) + 1)
        if table.seat < 0 or left(table) > 0:
            return
        keep = True  # a diner with no bowl keeps the last one


@inlined
def _offer(table: Struct, start: int) -> int:
    """Offer the bowl to the first diner without one, from place `start` on. Returns the place."""
    while table.taken[table.helping, place(table.size, table.helping, start)] >= 0:
        start += 1
    table.seat = place(table.size, table.helping, start)
    table.reach[table.helping, table.number] = start
    return start


@inlined
def _keep(table: Struct) -> None:
    table.taken[table.helping, table.seat] = table.number
    table.number += 1
    if table.number == table.size:
        if table.helping == 1:
            table.seat = -1
            return
        table.helping, table.number, table.front = 1, 0, 0
    table.front = _offer(table, table.front)


@inlined
def score(table: Struct, seat: int) -> int:
    """The points of the bowls that a seat has kept so far."""
    total = 0
    for helping in range(2):
        if table.taken[helping, seat] >= 0:
            total += worth(table.bowls[helping, table.taken[helping, seat]], table.points[seat])
    return total
