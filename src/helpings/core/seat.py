"""The player's side of the table: what a Python player is handed. Imports nothing compiled."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]


class Log(logging.Logger):
    """A logger that can also be called like `print`. Its lines show in the replay viewer."""

    def __init__(self, write: Callable[[str], object]) -> None:
        super().__init__("player", logging.INFO)
        self._write = write

    def __call__(self, *values: object) -> None:
        self._write(" ".join(map(str, values)) + "\n")

    def handle(self, record: logging.LogRecord) -> None:
        try:
            self(record.getMessage())
        except (TypeError, ValueError):  # as in `logging`, a bad format string is no crash
            self(record.msg, record.args)


@dataclass
class Seat:
    """What a player knows before the game starts."""

    index: int
    size: int
    points: Ints  # for each flavor or fruit
    rng: np.random.Generator
    log: Log


def private(values: ArrayLike, writable: bool) -> Ints:
    """A copy for a player to hold. Wide integers, so that its sums cannot overflow."""
    array = np.array(values, np.int64)
    array.flags.writeable = writable
    return array


def brief(value: Any) -> str:
    """A value as a fault's message quotes it."""
    text = repr(value)
    return text if len(text) <= 80 else text[:77] + "..."
