"""Who sits where, game after game."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpings.core.errors import UsageError, whole
from helpings.core.seat import Ints

LEARNER = -1  # in a lineup, in place of a member of the company


def listed(what: str, value: Any) -> list[Any]:
    several = isinstance(value, Sequence | np.ndarray) and not isinstance(value, str)
    if several and not len(value):
        raise UsageError(f"The {what} must not be an empty list.")
    return list(value) if several else [value]


def rotation(size: int, members: int, seat: Any) -> tuple[Ints, Ints]:
    """The lineups to go through: the learners' seats [i, learner], and the company's [i, seat].

    Without a `seat`, one learner takes each in turn. The company fills the other seats in order,
    repeated as needed, starting from each of its members in turn.
    """
    choices = [[index] for index in range(size)]
    if seat is not None:
        given = range(size) if isinstance(seat, str) and seat == "all" else listed("seat", seat)
        choices = [[whole("The seat", index, 0, size - 1) for index in given]]
        if len(set(choices[0])) < len(choices[0]):
            raise UsageError(f"The seats must all differ, not be {choices[0]}.")
    seats = np.array(choices * members, np.int64)
    lineups = np.full((len(seats), size), LEARNER)
    for i, learners in enumerate(seats):
        others = np.delete(np.arange(size), learners)
        lineups[i, others] = (np.arange(len(others)) + i // len(choices)) % members
    return seats, lineups
