"""Observations and actions for a learner. Imports nothing compiled, so hosted players can too."""

import numpy as np
from numpy.typing import NDArray

from helpings.core.seat import Ints, Seat, named_parts
from helpings.fruit.constants import FRUITS, KEEP, PASS
from helpings.fruit.view import View

_LAYOUT: dict[str, tuple[int, ...]] = {
    "bowl": (FRUITS,),
    "seen": (2, FRUITS),
    "points": (FRUITS,),
    "count": (2,),
    **dict.fromkeys(("worth", "usual", "helping", "left", "number", "seat", "size", "pieces"), ()),
}
_SEEN, _POINTS, _COUNT, _WORTH, _END = np.cumsum([FRUITS, 2 * FRUITS, FRUITS, 2, 8]).tolist()


def layout(size: int) -> dict[str, tuple[int, ...]]:
    """The parts of an observation, in order, with their shapes."""
    return dict(_LAYOUT)


def actions(size: int) -> int:
    return len((PASS, KEEP))


def encode(
    out: NDArray[np.float32],
    seat: int,
    size: int,
    points: Ints,
    bowl: Ints,
    helping: int,
    number: int,
    left: int,
    seen: Ints,
    count: Ints,
) -> None:
    """Fill `out` from the last bowl to reach a seat, and from the sum and count of all that have.

    Fruits are ordered by the seat's own points. The engine compiles this very function.
    """
    pieces = worth = usual = 0
    for fruit in range(FRUITS):
        pieces += bowl[fruit]
        worth += bowl[fruit] * points[fruit]
        usual += (seen[0, fruit] + seen[1, fruit]) * points[fruit]
    piece = 1 / max(pieces, 1)
    for fruit in range(FRUITS):
        out[points[fruit] - 1] = bowl[fruit] * piece
        out[_POINTS + fruit] = points[fruit] / FRUITS
    for i in range(2):
        share = piece / max(count[i], 1)
        for fruit in range(FRUITS):
            out[_SEEN + i * FRUITS + points[fruit] - 1] = seen[i, fruit] * share
        out[_COUNT + i] = count[i] / size
    out[_WORTH] = worth * piece / FRUITS
    out[_WORTH + 1] = usual * piece / FRUITS / max(count[0] + count[1], 1)
    out[_WORTH + 2] = helping
    out[_WORTH + 3] = left / size
    out[_WORTH + 4] = number / size
    out[_WORTH + 5] = seat / size
    out[_WORTH + 6] = 1 / size
    out[_WORTH + 7] = piece if pieces else 0


def observe(seat: Seat, view: View) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
    """The observation and the action mask that an environment gives in this position."""
    out = np.empty(_END, np.float32)
    helpings = (view.seen_helping == [[0], [1]]).astype(np.int64)
    offer = view.bowl, view.helping, view.seen_number[-1], view.left
    encode(out, seat.index, seat.size, seat.points, *offer, helpings @ view.seen, helpings.sum(1))
    return out, np.ones(actions(seat.size), np.int8)


def split(seat: Seat, observation: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
    """As an environment's `split`."""
    return named_parts(layout(seat.size), observation)


def move(seat: Seat, action: int) -> bool:
    """What `act` returns for an action."""
    return int(action) == KEEP
