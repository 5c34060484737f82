"""What a Python player sees and answers."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpings.core.seat import Ints, Json, lazy, private
from helpings.icecream.constants import (
    CELLS,
    COLUMNS,
    CORNERS,
    LENGTH,
    PASS,
    SPOON_XS,
    SPOON_YS,
    WIDTH,
)


class Scoop(NamedTuple):
    """Put the spoon on the four columns from (x, y) to (x + 1, y + 1)."""

    x: int
    y: int


class Pass(NamedTuple):
    """End the turn and hand the container to a seat."""

    to: int


class Spoonful(Scoop):
    """A legal `Scoop` that also knows the columns whose top cell it takes."""

    cells: tuple[tuple[int, int], ...]


class Turn(NamedTuple):
    seat: int
    took: tuple[int, ...]  # cells of each flavor


@functools.cache
def _spoonful(position: int, mask: int) -> Spoonful:
    x, y = divmod(position, SPOON_YS)
    spoonful = Spoonful(x, y)
    spoonful.cells = tuple(
        (x + dx, y + dy) for bit, (dx, dy) in enumerate(CORNERS) if mask >> bit & 1
    )
    return spoonful


_PLACES = SPOON_XS, SPOON_YS
_COUNTS = bytes(mask.bit_count() for mask in range(256))
# [corner, 16 * position + mask]: the column that is taken from, or else one past the last.
_FIRST_MASK = 16 * np.arange(PASS)
_COLUMN = np.arange(COLUMNS).reshape(LENGTH, WIDTH)
_TAKEN = np.array(
    [
        np.where(
            np.arange(16) >> bit & 1, _COLUMN[x:, y:][:SPOON_XS, :SPOON_YS, None], COLUMNS
        ).ravel()
        for bit, (x, y) in enumerate(CORNERS)
    ]
)


class Earlier(NamedTuple):
    """A seat's record of the finished turns."""

    seat: int
    history: tuple[Turn, ...]
    bowls: Ints
    helpings: Ints


class View:
    """Arrays are built when they are first asked for, since that is most of a move's cost."""

    def __init__(self, observation: Json, earlier: Earlier, writable: bool) -> None:
        self.room: int = observation["room"]  # cells that you may still take this turn
        self.history = earlier.history  # the earlier turns
        self._now, self._earlier, self._writable = observation, earlier, writable

    @lazy
    def top(self) -> Ints:
        """[x, y]: the flavor that shows, or -1 for an empty column."""
        return private(np.ndarray((LENGTH, WIDTH), np.int8, self._now["top"]), self._writable)

    @lazy
    def height(self) -> Ints:
        """[x, y]: the cells in each column."""
        return private(np.ndarray((LENGTH, WIDTH), np.int8, self._now["height"]), self._writable)

    @lazy
    def bowls(self) -> Ints:
        """[seat, flavor]: all taken so far, this turn included."""
        bowls = self._earlier.bowls.copy()
        bowls[self._earlier.seat] += self._now["took"]
        return private(bowls, self._writable)

    @lazy
    def helpings(self) -> Ints:
        """[seat]: turns had, this one included."""
        return private(self._earlier.helpings, self._writable)

    @property
    def left(self) -> Ints:
        """The cells of each flavor still in the container, covered or not."""
        taken: Ints = self.bowls.sum(axis=0)
        return CELLS // len(taken) - taken

    @lazy
    def cells(self) -> Ints:
        """[x, y]: how many cells the spoon there would take, or 0 where it is not legal now."""
        counts = self._now["spoons"].translate(_COUNTS)
        return private(np.ndarray(_PLACES, np.int8, counts), self._writable)

    def worth(self, values: ArrayLike) -> NDArray[Any]:
        """[x, y]: the sum of `values[flavor]` over the cells that the spoon there would take."""
        values = np.asarray(values)
        if values.shape != (flavors := len(self._now["took"]),):
            raise ValueError(f"worth takes one value for each of the {flavors} flavors.")
        tops = values.take(np.frombuffer(self._now["top"] + b"\0", np.int8))
        tops[COLUMNS] = 0
        taken = _TAKEN.take(_FIRST_MASK + np.frombuffer(self._now["spoons"], np.uint8), 1)
        sums: NDArray[Any] = np.add.reduce(tops.take(taken))
        return sums.reshape(_PLACES)

    def scoops(self) -> list[Spoonful]:
        """The spoonfuls that are legal now. Any of them can be returned as the move."""
        return [_spoonful(i, mask) for i, mask in enumerate(self._now["spoons"]) if mask]

    def flavors(self, spoonful: Spoonful) -> list[int]:
        """The flavor of each cell that a spoonful takes."""
        return [self.top.item(cell) for cell in spoonful.cells]

    def eligible(self) -> list[int]:
        """The seats that you may pass to."""
        return list(self._now["eligible"])
