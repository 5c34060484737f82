"""Many games at once, each paused where a learner must choose. See `helpings.rl.tables`."""

from typing import NamedTuple

import numpy as np

from helpings.core.game import Setting
from helpings.core.kernels import Struct, inlined, kernel
from helpings.fruit import ceiling, deal, encoding, loop, players, rules
from helpings.fruit.encoding import KEEP, PASS
from helpings.fruit.shape import FRUITS
from helpings.fruit.sight import SEEN

_encode = inlined(encoding.encode)


class Arena(NamedTuple):
    spec: Struct
    tables: Struct  # [row]
    minds: Struct  # [row, seat]
    seen: Struct  # [row, seat, i]


def build(setting: Setting, count: int) -> Arena:
    size = setting.size
    tables, minds = np.zeros(count, rules.TABLE), np.zeros((count, size), players.MIND)
    seen = np.zeros((count, size, size + 1), SEEN)
    return Arena(np.array(setting.spec, float), tables, minds, seen)


@kernel
def start(arena: Arena, rows: Struct, keys: Struct, numbers: Struct) -> None:
    spec, tables, minds, _ = arena
    for row in rows:
        deal.draw(tables[row], spec, keys[row], numbers[row])
        loop.start(tables[row], minds[row])


@kernel
def play(arena: Arena, rows: Struct, actions: Struct, faults: Struct) -> None:
    for row in rows:
        table, keep = arena.tables[row], actions[row] == KEEP
        faults[row] = not (keep or (actions[row] == PASS and table.seat >= 0))
        if table.seat >= 0:  # a lone diner's game is over as it starts
            rules.play(table, keep)


@kernel
def play_on(arena: Arena, rows: Struct, builtins: Struct, movers: Struct) -> None:
    _, tables, minds, seen = arena
    for row in rows:
        loop.play_on(tables[row], minds[row], seen[row], builtins[row], bool(np.bool_(False)))
        movers[row] = tables[row].seat


@inlined
def _tally(table: Struct, seat: int, seen: Struct, count: Struct) -> tuple[int, int]:
    """Add up the bowls that have reached a seat. Returns the last one's helping and number."""
    size, last = table.size, (0, -1)
    for helping in range(2):
        count[helping] = 0
        for fruit in range(FRUITS):
            seen[helping, fruit] = 0
    for helping in range(table.helping + 1):
        for number in range(size if helping < table.helping else min(table.number + 1, size)):
            if helping == table.helping and number == table.number:  # it is still going round
                came = rules.place(size, helping, seat) <= rules.place(size, helping, table.seat)
            else:
                came = rules.reached(table, helping, number, seat)
            if came:
                last = helping, number
                count[helping] += 1
                for fruit in range(FRUITS):
                    seen[helping, fruit] += table.bowls[helping, number, fruit]
    return last


@kernel
def observe(arena: Arena, rows: Struct, seats: Struct, out: Struct, masks: Struct) -> None:
    seen, count = np.empty((2, FRUITS), np.int64), np.empty(2, np.int64)
    bowl = np.empty(FRUITS, np.int64)
    for row in rows:
        table, seat = arena.tables[row], seats[row]
        helping, number = _tally(table, seat, seen, count)
        for fruit in range(FRUITS):
            bowl[fruit] = table.bowls[helping, number, fruit] if number >= 0 else 0
        left = rules.left(table) if seat == table.seat else 0
        points, number = table.points[seat], max(number, 0)
        _encode(out[row], seat, table.size, points, bowl, helping, number, left, seen, count)
        masks[row, PASS] = seat == table.seat
        masks[row, KEEP] = seat == table.seat or table.seat < 0


@kernel
def earned(arena: Arena, rows: Struct, seats: Struct, out: Struct) -> None:
    for row in rows:
        for learner in range(seats.shape[1]):
            out[row, learner] = rules.score(arena.tables[row], seats[row, learner])


@kernel
def bounds(arena: Arena, rows: Struct, seats: Struct, blind: Struct, best: Struct) -> None:
    for row in rows:
        for i in range(seats.shape[1]):
            blind[row, i], best[row, i] = ceiling.bounds(arena.tables[row], seats[row, i])


@kernel
def moves(arena: Arena, rows: Struct) -> int:
    """A forced bowl is no move."""
    total = 0
    for row in rows:
        table = arena.tables[row]
        for helping in range(2):
            for seat in range(table.size):
                passed = table.passed[helping, seat]
                choices = table.size - 1 - rules.place(table.size, helping, seat)
                total += min(passed + (table.taken[helping, seat] >= 0), choices)
    return total
