"""The rules of Ice Cream. That of the spoon is in spoon.py."""

import numpy as np

from helpings.core.jit import Struct, inlined, kernel
from helpings.core.streams import STREAM, below
from helpings.icecream import spoon as plain
from helpings.icecream.constants import (
    CORNERS,
    DEPTH,
    HELPING,
    LENGTH,
    MAX_FLAVORS,
    MAX_MOVES,
    PASS,
    SPOON_YS,
    TURNS,
    WIDTH,
)

# All that the player who holds the container may see, its own points aside.
SIGHT = np.dtype(
    [
        ("size", np.int64),
        ("flavors", np.int64),
        ("seat", np.int64),  # who holds the container; -1 when the game is over
        ("room", np.int64),  # cells that it may still take this turn
        ("turn", np.int64),  # turns finished
        ("top", np.int8, (LENGTH, WIDTH)),  # -1 where the column is empty
        ("height", np.int8, (LENGTH, WIDTH)),
        ("helpings", np.int16, TURNS),  # [seat], the current one counted
        ("bowls", np.int16, (TURNS, MAX_FLAVORS)),  # [seat, flavor]
        ("order", np.int16, TURNS),  # [turn]: whose it was
        ("took", np.int16, (TURNS, MAX_FLAVORS)),  # [turn, flavor]
    ],
    align=True,
)
TABLE = np.dtype(
    [
        ("sight", SIGHT),
        ("first", np.int64),
        ("container", np.int8, LENGTH * WIDTH * DEPTH),  # column by column, bottom to top
        ("points", np.int8, (TURNS, MAX_FLAVORS)),  # [seat, flavor]
        ("chance", STREAM),  # the referee's
        ("played", np.int64),
        ("moves", np.int16, MAX_MOVES),
    ],
    align=True,
)

LEGAL, EMPTY, TOO_MANY, NOT_ELIGIBLE = range(4)


@inlined
def flavor_at(table: Struct, x: int, y: int, height: int) -> int:
    """The flavor on top of a column of this height."""
    return int(table.container[(x * WIDTH + y) * DEPTH + height - 1]) if height else -1


@kernel
def begin(table: Struct) -> None:
    """Put a full container in the first player's hands."""
    sight = table.sight
    for x in range(LENGTH):
        for y in range(WIDTH):
            sight.height[x, y] = DEPTH
            sight.top[x, y] = flavor_at(table, x, y, DEPTH)
    for i in range(TURNS):
        sight.helpings[i] = sight.order[i] = 0
        for flavor in range(MAX_FLAVORS):
            sight.bowls[i, flavor] = sight.took[i, flavor] = 0
    sight.turn = table.played = 0
    _hand(sight, table.first)


@inlined
def _hand(sight: Struct, seat: int) -> None:
    sight.seat = sight.order[sight.turn] = seat
    sight.helpings[seat] += 1
    sight.room = HELPING


cells, _highest, _fits = inlined(plain.cells), inlined(plain.highest), inlined(plain.fits)


@inlined
def spoon(height: Struct, x: int, y: int) -> int:
    """Which corners a spoon takes, as a mask."""
    return _highest(height[x, y], height[x, y + 1], height[x + 1, y], height[x + 1, y + 1])


@inlined
def fits(mask: int, room: int) -> bool:
    return _fits(cells(mask), room)


@inlined
def last_turn(sight: Struct) -> bool:
    return bool(sight.turn + 1 == TURNS // sight.size * sight.size)


@inlined
def eligible(sight: Struct, seat: int) -> bool:
    """Whether `seat` has the fewest helpings. At the end of a round everyone has."""
    return bool(0 <= seat < sight.size and sight.helpings[seat] * sight.size <= sight.turn + 1)


@kernel
def random_pass(sight: Struct, stream: Struct) -> int:
    """A pass to an eligible player, each as likely as any other."""
    while True:
        seat = below(stream, sight.size)
        if eligible(sight, seat):
            return PASS + seat


@inlined
def judge(sight: Struct, move: int) -> int:
    if move >= PASS:
        return LEGAL if last_turn(sight) or eligible(sight, move - PASS) else NOT_ELIGIBLE
    mask = spoon(sight.height, move // SPOON_YS, move % SPOON_YS)
    return LEGAL if fits(mask, sight.room) else TOO_MANY if mask else EMPTY


@inlined
def play(table: Struct, move: int) -> None:
    """Play a legal move."""
    sight = table.sight
    if move < PASS:
        _scoop(table, move // SPOON_YS, move % SPOON_YS)
    elif last_turn(sight):
        move = PASS + sight.seat  # it is not judged, so whom it names is not recorded
        sight.turn += 1
        sight.seat = -1
    else:
        sight.turn += 1
        _hand(sight, move - PASS)
    table.moves[table.played] = move
    table.played += 1


@inlined
def _scoop(table: Struct, x: int, y: int) -> None:
    sight = table.sight
    mask = spoon(sight.height, x, y)
    sight.room -= cells(mask)
    for corner in range(4):
        if mask >> corner & 1:
            i, j = x + CORNERS[corner][0], y + CORNERS[corner][1]
            sight.bowls[sight.seat, sight.top[i, j]] += 1
            sight.took[sight.turn, sight.top[i, j]] += 1
            sight.height[i, j] -= 1
            sight.top[i, j] = flavor_at(table, i, j, sight.height[i, j])


@kernel
def forfeit(table: Struct) -> None:
    """After a fault the turn ends, and the container goes to a random eligible player."""
    play(table, random_pass(table.sight, table.chance))


@kernel
def score(table: Struct, final: Struct, own: Struct, others: Struct) -> None:
    """Each seat's own points S, the others' mean G, and its score (S + G) / 2."""
    size, total = table.sight.size, 0.0
    for seat in range(size):
        own[seat] = 0
        for flavor in range(table.sight.flavors):
            own[seat] += table.sight.bowls[seat, flavor] * table.points[seat, flavor]
        total += own[seat]
    for seat in range(size):
        others[seat] = (total - own[seat]) / (size - 1) if size > 1 else own[seat]
        final[seat] = (own[seat] + others[seat]) / 2
