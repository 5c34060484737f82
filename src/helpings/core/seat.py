"""The player's side of the table: what a Python player is handed. Imports nothing compiled."""

import logging
import math
import sys
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Ints = NDArray[np.int64]
type Floats = NDArray[np.float64]
type Json = dict[str, Any]
type Move = Any  # as the line protocol spells it

_WIDE = np.dtype(np.int64)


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
        except TypeError, ValueError:  # as in `logging`, a bad format string is no crash
            self(record.msg, record.args)

    def __reduce__(self) -> tuple[Callable[[int], Log], tuple[int]]:
        """A copy of a player logs where the player does."""
        _COPIED[id(self)] = self
        return _copied_log, (id(self),)


_COPIED = weakref.WeakValueDictionary[int, Log]()


def _copied_log(number: int) -> Log:
    """A pickle from another process has lost its log, so it prints."""
    return _COPIED.get(number) or Log(lambda text: sys.stderr.write(text))


class Seat:
    """What a player knows before the game starts."""

    def __init__(self, index: int, size: int, points: Ints, rng: Any, log: Log) -> None:
        """`rng` may be just a seed, since most players never draw from it."""
        self.index, self.size, self.log, self._seed = index, size, log, rng
        self.points = points  # for each flavor or fruit

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)

    def __repr__(self) -> str:
        return f"Seat(index={self.index}, size={self.size}, points={self.points})"


class Adapter(ABC):
    """Between a game's engine and one Python player, for one game."""

    methods: tuple[str, ...] = ("act",)  # a class with one of these is a player
    # By a word in a player's code, a module with compiled code that it will need. Confined, it
    # could not reach the cache, so that module is imported before it starts.
    compiled: ClassVar[dict[str, str]] = {}

    @abstractmethod
    def __init__(self, player: Any, seat: Seat, writable: bool) -> None:
        """Build the player. `writable` says whether it may change the arrays that it is given."""

    @abstractmethod
    def move(self, observation: bytes) -> Move:
        """Show the player its view, and return its move or its action, or raise `Foul`."""

    @staticmethod
    @abstractmethod
    def to_line(observation: bytes) -> Json:
        """An observation as the line protocol spells it."""


def private(values: ArrayLike, writable: bool) -> Ints:
    """A copy for a player to hold. Wide integers, so that its sums cannot overflow."""
    array = np.array(values, _WIDE)
    if not writable:
        array.setflags(write=False)
    return array


def named_parts(layout: dict[str, tuple[int, ...]], observation: Any) -> dict[str, Any]:
    """Cut an observation, or a batch of them, into the parts of its layout."""
    parts, start = {}, 0
    for name, shape in layout.items():
        part = observation[..., start : (start := start + math.prod(shape))]
        parts[name] = part.reshape((*observation.shape[:-1], *shape))
    return parts
