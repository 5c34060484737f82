"""The player's side of the table: what a Python player is handed. Imports nothing compiled."""

import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Json: TypeAlias = dict[str, Any]
Move: TypeAlias = Any  # as the line protocol spells it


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


class Adapter(ABC):
    """Between a game's engine and one Python player, for one game."""

    methods: tuple[str, ...] = ("act",)  # a class with one of these is a player

    @abstractmethod
    def __init__(self, player: Any, seat: Seat, writable: bool) -> None:
        """Build the player. `writable` says whether it may change the arrays that it is given."""

    @abstractmethod
    def move(self, observation: Json) -> Move:
        """Show the player its view, and return its move or raise `Foul`."""

    @staticmethod
    def to_line(observation: Json) -> Json:
        """An observation as the line protocol has it, where it is not plain JSON already."""
        return observation

    @staticmethod
    def from_line(message: Json) -> Json:
        return message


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
