"""The player's side of the table: what a Python player is handed. Imports nothing compiled."""

import logging
import math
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


def named_parts(layout: dict[str, tuple[int, ...]], observation: Any) -> dict[str, Any]:
    """Cut an observation, or a batch of them, into the parts of its layout."""
    parts, start = {}, 0
    for name, shape in layout.items():
        part = observation[..., start : (start := start + math.prod(shape))]
        parts[name] = part.reshape((*observation.shape[:-1], *shape))
    return parts


def brief(value: Any) -> str:
    """A value as a fault's message quotes it."""
    text = repr(value)
    return text if len(text) <= 80 else text[:77] + "..."
