"""Who sits where, game after game."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpings.core.engine import OUTSIDER
from helpings.core.errors import UsageError, whole
from helpings.core.game import Game


def _listed(what: str, value: Any) -> list[Any]:
    several = isinstance(value, Sequence | np.ndarray) and not isinstance(value, str)
    if several and not len(value):
        raise UsageError(f"The {what} must not be an empty list.")
    return list(value) if several else [value]


def rotation(
    game: Game, size: int, company: Any, seat: Any
) -> tuple[NDArray[np.int64], NDArray[np.int8]]:
    """The lineups to go through: the learners' seats [i, learner], and built-ins [i, seat].

    Without a `seat`, one learner takes each in turn. The company fills the other seats in order,
    repeated as needed, starting from each of its names in turn.
    """
    names = _listed("company", game.baseline if company is None else company)
    numbers = [game.builtin(str(name)) for name in names]
    choices = [[index] for index in range(size)]
    if seat is not None:
        choices = [[whole("The seat", index, 0, size - 1) for index in _listed("seat", seat)]]
        if len(set(choices[0])) < len(choices[0]):
            raise UsageError(f"The seats must all differ, not be {choices[0]}.")
    seats = np.array(choices * len(numbers), np.int64)
    builtins = np.full((len(seats), size), OUTSIDER, np.int8)
    for i, learners in enumerate(seats):
        others = np.delete(np.arange(size), learners)
        builtins[i, others] = np.take(
            numbers, np.arange(len(others)) + i // len(choices), mode="wrap"
        )
    return seats, builtins
