"""Observations and actions for a learner. Imports nothing compiled, so hosted players can too.

Seats are counted on from the learner's own, and flavors are ordered by its own points.
"""

import math

import numpy as np
from numpy.typing import NDArray

from helpings.core.seat import Ints, Seat, named_parts
from helpings.icecream.constants import (
    CELLS,
    COLUMNS,
    DEPTH,
    HELPING,
    LENGTH,
    MAX_FLAVORS,
    PASS,
    SPOON_YS,
    TURNS,
    WIDTH,
)
from helpings.icecream.view import Pass, Scoop, View

_LEFT = 2 * COLUMNS
_ROOM = _LEFT + MAX_FLAVORS
_BOWLS = _ROOM + 2


def layout(size: int) -> dict[str, tuple[int, ...]]:
    """The parts of an observation, in order, with their shapes."""
    return {
        "top": (LENGTH, WIDTH),
        "height": (LENGTH, WIDTH),
        "left": (MAX_FLAVORS,),
        "room": (),
        "flavors": (),
        "bowls": (size, MAX_FLAVORS),
        "helpings": (size,),
    }


def actions(size: int) -> int:
    return PASS + size


def encode(
    out: NDArray[np.float32],
    seat: int,
    size: int,
    points: Ints,
    top: Ints,
    height: Ints,
    room: int,
    bowls: Ints,
    helpings: Ints,
) -> None:
    """Fill `out` from what a seat sees, with flat boards. The engine compiles this function."""
    flavors, turns = len(points), TURNS // size
    liking = np.zeros(flavors + 1, np.float32)  # the last is for -1, an empty column
    for flavor in range(flavors):
        liking[flavor] = points[flavor] / flavors
    for column in range(COLUMNS):
        out[column] = liking[top[column]]
    for column in range(COLUMNS):
        out[COLUMNS + column] = height[column] / DEPTH
    out[_LEFT:] = 0
    out[_ROOM], out[_ROOM + 1] = room / HELPING, flavors / MAX_FLAVORS
    for other in range(size):
        step = (other - seat) % size
        out[_BOWLS + size * MAX_FLAVORS + step] = helpings[other] / turns
        for flavor in range(flavors):
            rank, cells = points[flavor] - 1, bowls[other, flavor]
            out[_BOWLS + step * MAX_FLAVORS + rank] = cells / (HELPING * turns)
            out[_LEFT + rank] += cells
    for rank in range(flavors):
        out[_LEFT + rank] = 1 - int(out[_LEFT + rank]) * flavors / CELLS


def observe(seat: Seat, view: View) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
    """The observation and the action mask that an environment gives in this position."""
    out = np.empty(sum(map(math.prod, layout(seat.size).values())), np.float32)
    sight = view.top.ravel(), view.height.ravel(), view.room, view.bowls, view.helpings
    encode(out, seat.index, seat.size, seat.points, *sight)
    mask = np.zeros(actions(seat.size), np.int8)
    mask[:PASS] = view.cells.ravel() > 0
    mask[[PASS + (to - seat.index) % seat.size for to in view.eligible()]] = 1
    return out, mask


def split(seat: Seat, observation: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
    """As an environment's `split`."""
    return named_parts(layout(seat.size), observation)


def move(seat: Seat, action: int) -> Scoop | Pass:
    """What `act` returns for an action."""
    if action < PASS:
        return Scoop(*divmod(int(action), SPOON_YS))
    step = int(action) - PASS
    return Pass((seat.index + step) % seat.size if step < seat.size else step)
