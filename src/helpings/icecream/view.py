"""What a Python player sees and answers."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

from helpings.core.seat import Ints
from helpings.icecream.shape import CELLS, CORNERS, SPOON_YS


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
def _spoonful(position: int, mask: str) -> Spoonful:
    x, y = divmod(position, SPOON_YS)
    spoonful = Spoonful(x, y)
    spoonful.cells = tuple(
        (x + dx, y + dy) for bit, (dx, dy) in enumerate(CORNERS) if int(mask, 16) >> bit & 1
    )
    return spoonful


@dataclass
class View:
    top: Ints  # [x, y]: the flavor that shows, or -1 for an empty column
    height: Ints  # [x, y]: 0 to 8
    room: int  # cells that you may still take this turn
    bowls: Ints  # [seat, flavor]: all taken so far, this turn included
    helpings: Ints  # [seat]: turns had, this one included
    history: tuple[Turn, ...]  # the earlier turns
    _spoons: str
    _eligible: list[int]

    @property
    def left(self) -> Ints:
        """The cells of each flavor still in the container, covered or not."""
        taken: Ints = self.bowls.sum(axis=0)
        return CELLS // len(taken) - taken

    def scoops(self) -> list[Spoonful]:
        """The spoonfuls that are legal now. Any of them can be returned as the move."""
        return [_spoonful(i, mask) for i, mask in enumerate(self._spoons) if mask != "0"]

    def flavors(self, spoonful: Spoonful) -> list[int]:
        """The flavor of each cell that a spoonful takes."""
        return [self.top.item(cell) for cell in spoonful.cells]

    def eligible(self) -> list[int]:
        """The seats that you may pass to."""
        return list(self._eligible)
