"""A family of players that differ in their habits. Its two populations are a fixed benchmark."""

import numpy as np

from helpings.core.jit import Struct, kernel
from helpings.core.streams import below, between, uniform
from helpings.icecream.constants import CORNERS, HELPING, LENGTH, MAX_FLAVORS, PASS, SPOON_YS, WIDTH
from helpings.icecream.rules import cells, eligible, fits, random_pass, spoon

# Whom it passes to: anyone, the seat whose bowl is most or least like the surface, or the next.
ANYONE, BEST_SERVED, WORST_SERVED, NEXT = range(4)
HABITS = np.dtype(
    [
        ("drawn", np.int64),
        ("giving", np.float64),  # how much the keenest other seat's taste counts against its own
        # The cells that it leaves of its first helping. It gives way only to those who do as it
        # does. Without such a convention, the most generous would be everyone's best partner.
        ("manners", np.int64),
        # These three are in points a cell, of a game with twelve flavors.
        ("high", np.float64),  # for each layer under a spoonful. Below 0 it digs
        ("bulk", np.float64),  # for each cell in a spoonful
        ("noise", np.float64),  # the greatest error in a spoonful's worth
        ("passing", np.int64),
        ("liking", np.float64, MAX_FLAVORS),  # worked out anew for each move
    ],
    align=True,
)


@kernel
def draw(habits: Struct, stream: Struct, unseen: bool) -> None:
    habits.drawn = 1
    if unseen:
        habits.giving, habits.high = between(stream, 1, 2), between(stream, -0.6, 0)
        habits.manners = (0, 3, 4)[below(stream, 3)]
        habits.bulk = between(stream, 0.3, 0.8) * (2 * below(stream, 2) - 1)
        habits.noise, habits.passing = between(stream, 1, 3), WORST_SERVED + below(stream, 2)
    else:
        habits.giving, habits.high = max(between(stream, -0.5, 1), 0), 0.6 * uniform(stream) ** 3
        habits.manners = below(stream, 3)
        habits.bulk = 0.3 * between(stream, -1, 1) ** 3
        habits.noise, habits.passing = uniform(stream) ** 3, ANYONE + below(stream, 2)


@kernel
def act(sight: Struct, points: Struct, habits: Struct, stream: Struct) -> int:
    room = sight.room - habits.manners * (sight.turn < sight.size)
    move = _spoonful(sight, points, habits, room, stream) if room > 0 else -1
    return move if move >= 0 else _pass(sight, habits, stream)


@kernel
def _weigh_flavors(sight: Struct, points: Struct, habits: Struct) -> None:
    """It takes what a seat has eaten most of to be that seat's favorite, and so on down."""
    flavors, keenest = sight.flavors, habits.liking
    for flavor in range(flavors):
        keenest[flavor] = 0
    for turn in range(min(sight.turn, sight.size) if habits.giving else 0):  # the first helpings
        left, bowl = HELPING, sight.bowls[sight.order[turn]]
        for flavor in range(flavors):
            left -= sight.took[turn, flavor]
        if left == habits.manners and sight.order[turn] != sight.seat:
            for flavor in range(flavors):
                rank = 0
                for other in range(flavors):
                    rank += bowl[other] < bowl[flavor]
                keenest[flavor] = max(keenest[flavor], rank)
    for flavor in range(flavors):
        liking = points[flavor] - habits.giving * keenest[flavor]
        habits.liking[flavor] = liking * MAX_FLAVORS / flavors


@kernel
def _spoonful(sight: Struct, points: Struct, habits: Struct, room: int, stream: Struct) -> int:
    _weigh_flavors(sight, points, habits)
    choice, best = -1, -np.inf
    for move in range(PASS):
        x, y = move // SPOON_YS, move % SPOON_YS
        mask, total, level = spoon(sight.height, x, y), 0.0, 0
        if fits(mask, room):
            for corner in range(4):
                i, j = x + CORNERS[corner][0], y + CORNERS[corner][1]
                total += (mask >> corner & 1) * habits.liking[max(sight.top[i, j], 0)]
                level = max(level, sight.height[i, j])
            worth = total / cells(mask) + habits.high * level + habits.bulk * cells(mask)
            worth += habits.noise * uniform(stream)
            if worth > best:
                choice, best = move, worth
    return choice


@kernel
def _pass(sight: Struct, habits: Struct, stream: Struct) -> int:
    if habits.passing == ANYONE:
        return random_pass(sight, stream)
    choice, best = -1, 0
    for step in range(1, sight.size + 1):
        seat, match = (sight.seat + step) % sight.size, 0
        if eligible(sight, seat):
            for x in range(LENGTH if habits.passing != NEXT else 0):
                for y in range(WIDTH):
                    match += sight.bowls[seat, max(sight.top[x, y], 0)] * (sight.top[x, y] >= 0)
            match *= 1 if habits.passing == BEST_SERVED else -1
            if choice < 0 or match > best:
                choice, best = seat, match
    return PASS + choice
