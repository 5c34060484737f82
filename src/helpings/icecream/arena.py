"""Many games at once, each paused where a learner must move. See `helpings.rl.tables`."""

import mmap
from typing import NamedTuple

import numpy as np

from helpings.core.game import Setting
from helpings.core.kernels import Struct, inlined, kernel
from helpings.icecream import ceiling, deal, encoding, loop, players, rules
from helpings.icecream.shape import (
    DEPTH,
    HELPING,
    LENGTH,
    MAX_FLAVORS,
    PASS,
    SPOON_XS,
    SPOON_YS,
    TURNS,
    WIDTH,
)

_encode = inlined(encoding.encode)
_LEVELS = DEPTH + 1


class Arena(NamedTuple):
    spec: Struct
    tables: Struct  # [row]
    minds: Struct  # [row, seat]
    needs: Struct  # see `_tabulate_spoon`
    # Working space
    split: Struct  # [0]
    glimpse: Struct  # [0]: the sight of a seat that does not hold the container
    figures: Struct  # [3, seat]


def build(setting: Setting, count: int) -> Arena:
    # Most of a mind is the champion's. `np.zeros` asks for huge pages, so all would take memory.
    pages = mmap.mmap(-1, count * setting.size * players.MIND.itemsize, access=mmap.ACCESS_COPY)
    minds = np.frombuffer(pages, players.MIND).reshape(count, setting.size)
    tables = np.zeros(count, rules.TABLE)
    spare = np.zeros(1, ceiling.SPLIT), np.zeros(1, rules.SIGHT), np.zeros((3, setting.size))
    return Arena(np.array(setting.spec, float), tables, minds, _tabulate_spoon(), *spare)


@inlined
def _pattern(height: Struct, x: int, y: int) -> np.uint16:
    """The four heights under a spoon, as one number."""
    near = height[x, y] * _LEVELS + height[x + 1, y]
    return np.uint16(near * _LEVELS**2 + height[x, y + 1] * _LEVELS + height[x + 1, y + 1])


@kernel
def _tabulate_spoon() -> Struct:
    """The room that the rules ask for each pattern. Looking it up halves the cost of a mask."""
    needs, height = np.empty(_LEVELS**4, np.int8), np.empty((2, 2), np.int8)
    for a, b, c, d in np.ndindex((_LEVELS, _LEVELS, _LEVELS, _LEVELS)):
        height[0, 0], height[0, 1], height[1, 0], height[1, 1] = a, b, c, d
        room = 0
        while room <= HELPING and not rules.fits(rules.spoon(height, 0, 0), room):
            room += 1
        needs[_pattern(height, 0, 0)] = room
    return needs


@kernel
def start(arena: Arena, rows: Struct, keys: Struct, numbers: Struct) -> None:
    for row in rows:
        deal.draw(arena.tables[row], arena.spec, keys[row], numbers[row])
        loop.start(arena.tables[row], arena.minds[row], keys[row], numbers[row])


@kernel
def play(arena: Arena, rows: Struct, actions: Struct, faults: Struct) -> None:
    for row in rows:
        table, action = arena.tables[row], actions[row]
        size, seat = table.sight.size, table.sight.seat
        move = action
        if action >= PASS:
            move = PASS + ((seat + action - PASS) % size if action < PASS + size else TURNS)
        faults[row] = action < 0 or rules.attempt(table, move) != rules.LEGAL
        if faults[row]:
            rules.forfeit(table)


@kernel
def play_on(arena: Arena, rows: Struct, builtins: Struct, movers: Struct) -> None:
    for row in rows:
        loop.play_on(arena.tables[row], arena.minds[row], builtins[row], bool(np.bool_(False)))
        movers[row] = arena.tables[row].sight.seat


@inlined
def _glimpse(sight: Struct, glimpse: Struct) -> None:
    """Those who wait see the finished turns, but neither the container nor the turn in hand."""
    for x in range(LENGTH):
        for y in range(WIDTH):
            glimpse.top[x, y] = -1
    for seat in range(sight.size):
        glimpse.helpings[seat] = sight.helpings[seat] - (seat == sight.seat)
        for flavor in range(MAX_FLAVORS):
            in_hand = sight.took[sight.turn, flavor] if seat == sight.seat else 0
            glimpse.bowls[seat, flavor] = sight.bowls[seat, flavor] - in_hand


@inlined
def _mask(sight: Struct, needs: Struct, mask: Struct) -> None:
    room = sight.room
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            mask[x * SPOON_YS + y] = needs[_pattern(sight.height, x, y)] <= room
    for step in range(sight.size):
        move = PASS + (sight.seat + step) % sight.size
        mask[PASS + step] = rules.judge(sight, move) == rules.LEGAL


@kernel
def observe(arena: Arena, rows: Struct, seats: Struct, out: Struct, masks: Struct) -> None:
    for row in rows:
        table, seat, mask = arena.tables[row], seats[row], masks[row]
        sight = table.sight
        size, points = sight.size, table.points[seat, : sight.flavors]
        if seat == sight.seat:
            _mask(sight, arena.needs, mask)
        else:
            mask[:] = 0
            mask[PASS] = sight.seat < 0
            _glimpse(sight, arena.glimpse[0])
            sight = arena.glimpse[0]
        top, height, room = sight.top.ravel(), sight.height.ravel(), sight.room
        _encode(out[row], seat, size, points, top, height, room, sight.bowls, sight.helpings)


@kernel
def earned(arena: Arena, rows: Struct, seats: Struct, out: Struct) -> None:
    """The others' half is held back until the end, or it would give their tastes away."""
    final, own, others = arena.figures[0], arena.figures[1], arena.figures[2]
    for row in rows:
        rules.score(arena.tables[row], final, own, others)
        for learner in range(seats.shape[1]):
            seat = seats[row, learner]
            out[row, learner] = final[seat] if arena.tables[row].sight.seat < 0 else own[seat] / 2


@kernel
def bounds(arena: Arena, rows: Struct, seats: Struct, blind: Struct, best: Struct) -> None:
    """A table of learners alone counts as a table of copies."""
    for row in rows:
        table, ceilings = arena.tables[row], arena.figures[0]
        ceiling.ceilings(table, arena.split[0], seats.shape[1] == table.sight.size, ceilings)
        for learner in range(seats.shape[1]):
            blind[row, learner] = ceiling.blind(table.sight.size, table.sight.flavors)
            best[row, learner] = ceilings[seats[row, learner]]


@kernel
def moves(arena: Arena, rows: Struct) -> int:
    total = 0
    for row in rows:
        total += arena.tables[row].played
    return total
