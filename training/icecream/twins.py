"""Twin games, from which the Ice Cream champion learns what a surface is worth.

Twins have the same family and the same order of play, but different shuffles. Their scores differ
only through their surfaces. So the network learns differences, and never has to predict the far
larger part of a score that is due to the family's tastes.
"""

import math

import numba
import numpy as np

from helpings.icecream import rules
from helpings.icecream.constants import LENGTH, MAX_FLAVORS, TURNS, WIDTH
from helpings.icecream.players.champion import terrain
from helpings.icecream.players.champion.mind import (
    BOARD,
    COVERED,
    FACTS,
    GROUND,
    LEVEL,
    ORIGIN,
    ROW,
    STOCK,
    UNITS,
    WALL,
    WORTH,
)
from helpings.icecream.players.champion.outlook import PRICE
from helpings.icecream.players.champion.terrain import U
from training.icecream import arena

_fast = numba.njit(fastmath=True, error_model="numpy")

# One helping of the champion's in both twins. Points and cells are the first's less the other's.
LESSON = np.dtype(
    [
        ("flavors", np.int64),
        ("turn", np.int64),
        ("facts", np.float32, (MAX_FLAVORS, FACTS)),  # the twins' mean
        ("clash", np.float32, (MAX_FLAVORS + 1, MAX_FLAVORS + 1)),
        ("height", np.uint8, (2, BOARD)),  # [twin], after the helping
        ("top", np.uint8, (2, BOARD)),
        ("left", np.float32, MAX_FLAVORS),
        ("took", np.float32, MAX_FLAVORS),
        ("own", np.float32),  # points from this helping
        ("others", np.float32),  # and from those before its next, as the score weighs them
        ("target", np.float32),  # all points to come after this helping
        ("noise", np.float32),  # the usual error at this table
    ],
    align=True,
)
_SLOPES = np.dtype(
    [
        *((name, GROUND[name]) for name in ("tables", "clashing")),
        ("own", np.float32, (8, UNITS)),  # scratch
        ("units", np.int64),  # UNITS. LLVM unrolls a loop of known length, and leaves it scalar
    ]
)


@numba.njit
def _note(lesson, twin, sight):
    for i in range(BOARD):
        lesson.height[twin, i], lesson.top[twin, i] = WALL, COVERED
    for x in range(LENGTH):
        for y in range(WIDTH):
            lesson.height[twin, ORIGIN + x * ROW + y] = sight.height[x, y]
            if sight.height[x, y]:
                lesson.top[twin, ORIGIN + x * ROW + y] = sight.top[x, y]
    for seat in range(sight.size):
        for flavor in range(sight.flavors):
            lesson.left[flavor] += (2 * twin - 1) * sight.bowls[seat, flavor]
    for flavor in range(sight.flavors):
        lesson.took[flavor] += (1 - 2 * twin) * sight.took[sight.turn, flavor]


@numba.njit
def _play(tables, minds, seats, brain, leaders, lessons):
    count, passes, flavors = 0, [0, 0], tables[0].sight.flavors
    while tables[0].sight.seat >= 0:
        seat, turn = tables[0].sight.seat, tables[0].sight.turn
        mine = seats[seat].kind == arena.CHAMPION
        count += mine
        lesson = lessons[count - 1]  # helpings before the champion's first go to the spare last one
        for twin in range(2):
            table, mind, points = tables[twin], minds[twin], 0.0
            passes[twin] = arena.serve(table, mind, seats[seat], brain, False)
            for flavor in range(flavors):
                points += table.sight.took[turn, flavor] * table.points[seat, flavor] * 6 / flavors
            if mine:
                _note(lesson, twin, table.sight)
                lesson.flavors, lesson.turn = flavors, turn
                lesson.own += (1 - 2 * twin) * points
                for i, j in np.ndindex(flavors, FACTS):
                    lesson.facts[i, j] += mind.facts[i, j] / 2
                for i, j in np.ndindex(COVERED + 1, COVERED + 1):
                    lesson.clash[i, j] += mind.ground.clash[i, j] / 2
            else:
                lesson.others += (1 - 2 * twin) * points / (len(seats) - 1)
        for twin in range(2):
            arena.play(tables[twin], passes[leaders[turn]])
    return count


def play(position, brain, rng):
    """The lessons of one pair of games. At each pass, one twin chooses for both."""
    tables, lessons = np.repeat(position.tables, 2), np.zeros(TURNS + 1, LESSON)
    rng.shuffle(tables[1]["container"])
    rules.begin(tables[1])
    leaders = rng.integers(2, size=TURNS)
    return lessons[: _play(tables, arena.new_minds(2), position.seats, brain, leaders, lessons)]


@_fast
def _cell_slopes(ground, slopes, i, error):
    """Add to `slopes` the derivative of `terrain.worth`, times the error."""
    own, units = slopes.own, slopes.units
    flavor, ring = ground.top[U(i)], terrain.around(ground, i)
    level, out = U((LEVEL + ground.height[U(i)] - 1) * UNITS), U(WORTH * UNITS)
    for j in range(UNITS):
        a, b, c, d = terrain.places(ground, flavor, level, ring, U(j))
        best = max(max(a, b), max(c, d))
        own[0, j], own[2, j] = error * best, error * (a + b + c + d)
        if_best = error * ground.tables[flavor, out + U(j)]
        if_best /= _flag(a == best) + _flag(b == best) + _flag(c == best) + _flag(d == best)
        always = error * ground.tables[flavor, out + U(UNITS + j)]
        own[1, j] = _flag(a > 0) * (always + if_best * _flag(a == best))
        own[3, j] = _flag(b > 0) * (always + if_best * _flag(b == best))
        own[5, j] = _flag(c > 0) * (always + if_best * _flag(c == best))
        own[7, j] = _flag(d > 0) * (always + if_best * _flag(d == best))
    for j in range(units):
        slopes.tables[flavor, out + U(j)] += own[0, j]
        slopes.tables[flavor, out + U(UNITS + j)] += own[2, j]
    for j in range(units):
        slopes.tables[flavor, level + U(j)] += own[1, j] + own[3, j] + own[5, j] + own[7, j]
    for k in range(8):
        other, start, clash = ring[k]
        # A corner lies under one place of the spoon, and a side under two.
        first, second, share = U(k | 1), U((k - 1) & 7 | 1), np.float32(1 - (k & 1))
        for j in range(units):
            slope = own[first, j] + share * own[second, j]
            slopes.tables[other, start + U(j)] += slope
            slopes.clashing[start + U(j)] += clash * slope


@numba.njit(inline="always")
def _flag(truth):
    return np.float32(1) if truth else np.float32(0)


@_fast
def _difference(lesson, ground, slopes, error):
    """The worth of the first twin less the other. Given an error, adds to `slopes` instead."""
    total, flavors, showing = 0.0, lesson.flavors, np.zeros(COVERED + 1)
    for twin in range(2):
        sign, showing[:] = 1 - 2 * twin, 0
        for i in range(BOARD):
            ground.height[i], ground.top[i] = lesson.height[twin, i], lesson.top[twin, i]
        for i in range(BOARD):
            if 0 < ground.height[i] < WALL:
                showing[ground.top[i]] += 1
                if error:
                    _cell_slopes(ground, slopes, i, np.float32(sign * error))
                else:
                    total += sign * terrain.worth(ground, i)
        for flavor in range(flavors):
            price, left = float(lesson.facts[flavor, PRICE]), sign * lesson.left[flavor] / 2
            shown = showing[flavor] + showing[COVERED] / flavors
            total += sign * terrain.stock(ground, flavor, price, left, shown)
            terms = left, price * left, shown, 10 * math.log(shown + terrain.FEW)
            for k, term in enumerate(terms):
                slopes.tables[flavor, STOCK * UNITS + k] += sign * error * term
    return total


@_fast
def study(lessons, tables, clashing, learning):
    """Each lesson's worth after its helping.

    When `learning`, `tables` and `clashing` are overwritten with the slopes of a Huber loss. They
    are worked out here, as each cell's look-ups are slow in Torch. A test checks them.
    """
    out, grounds, all_slopes = np.empty(len(lessons)), np.zeros(1, GROUND), np.zeros(1, _SLOPES)
    grounds[0].clashing[:], all_slopes[0].units = clashing, UNITS
    for i, lesson in enumerate(lessons):
        ground, slopes = grounds[0], all_slopes[0]  # Numba frees an array after its last mention
        for flavor in range(COVERED + 1):
            for j in range(tables.shape[2]):
                ground.tables[flavor, j], slopes.tables[flavor, j] = tables[i, flavor, j], 0
            for other in range(COVERED + 1):
                ground.clash[flavor, other] = lesson.clash[flavor, other]
        out[i] = _difference(lesson, ground, slopes, 0.0)
        if learning:
            error = min(max((out[i] - lesson.target) / lesson.noise, -2.5), 2.5)
            _difference(lesson, ground, slopes, error)
            for flavor in range(COVERED + 1):
                for j in range(tables.shape[2]):
                    tables[i, flavor, j] = slopes.tables[flavor, j]
    if learning:
        clashing[:] = all_slopes[0].clashing
    return out
