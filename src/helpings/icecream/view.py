"""What a Python player sees and answers."""

from functools import cache, cached_property, lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpings.core.seat import Ints, private
from helpings.icecream import spoon
from helpings.icecream.constants import (
    CELLS,
    COLUMNS,
    CORNERS,
    LENGTH,
    MAX_FLAVORS,
    PASS,
    SPOON_XS,
    SPOON_YS,
    WIDTH,
)

# Where the parts of an observation start, with a byte for each number. First is `top`.
HEIGHT = COLUMNS
TOOK = HEIGHT + COLUMNS  # the cells of each flavor so far this turn
ROOM, FLAVORS, SIZE, HALVES = range(TOOK + MAX_FLAVORS, TOOK + MAX_FLAVORS + 4)
SPOONS = HALVES + 2 * PASS  # HALVES has `spoon.half` for every place, then for its other half
ELIGIBLE = SPOONS + PASS  # then, for each turn newly finished, its seat and what it took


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


@cache
def _spoonful(position: int, mask: int) -> Spoonful:
    x, y = divmod(position, SPOON_YS)
    spoonful = Spoonful(x, y)
    spoonful.cells = tuple(
        (x + dx, y + dy) for bit, (dx, dy) in enumerate(CORNERS) if mask >> bit & 1
    )
    return spoonful


_BYTE, _UNSIGNED = np.dtype(np.int8), np.dtype(np.uint8)
_PLACES, _HALVES = (SPOON_XS, SPOON_YS), (2, SPOON_XS, SPOON_YS)
_COUNTS = bytes(spoon.cells(mask) for mask in range(256))
_highest, _half = cache(spoon.highest), cache(spoon.half)


@lru_cache(256, typed=True)
def _worth_of_halves(*values: float) -> NDArray[Any]:
    """Indexed by `spoon.half`. Most players ask about the same values again and again."""
    each = np.array((0, *values, *[0] * (MAX_FLAVORS - len(values))))
    return np.ravel(np.add.outer(each, each))


@cache
def _legal(room: int) -> bytes:
    """A table that turns the masks of spoonfuls that do not fit into 0."""
    return bytes(mask * spoon.fits(count, room) for mask, count in enumerate(_COUNTS))


@cache
def _around(x: int, y: int, mask: int) -> tuple[list[int], list[tuple[int, ...]]]:
    """The columns that a spoonful takes from, and each place over them with its four columns."""
    taken = _spoonful(x * SPOON_YS + y, mask).cells
    near = {(i - dx, j - dy) for i, j in taken for dx, dy in CORNERS}
    return [i * WIDTH + j for i, j in taken], [
        (i * SPOON_YS + j, *((i + dx) * WIDTH + j + dy for dx, dy in CORNERS))
        for i, j in near
        if 0 <= i < SPOON_XS and 0 <= j < SPOON_YS
    ]


def eligible(observation: bytes | bytearray) -> list[int]:
    return list(compress(range(observation[SIZE]), observation[ELIGIBLE:]))


def new_turns(observation: bytes) -> list[Turn]:
    step = 1 + observation[FLAVORS]
    starts = range(ELIGIBLE + observation[SIZE], len(observation), step)
    return [Turn(observation[i], tuple(observation[i + 1 : i + step])) for i in starts]


class Earlier(NamedTuple):
    """A seat's record of the finished turns."""

    seat: int
    history: tuple[Turn, ...]
    bowls: Ints
    helpings: Ints


class View:
    """Arrays are built when they are first asked for, since that is most of a move's cost."""

    def __init__(self, observation: bytes | bytearray, earlier: Earlier, writable: bool) -> None:
        self.room: int = observation[ROOM]  # cells that you may still take this turn
        self.history = earlier.history  # the earlier turns
        self._now, self._earlier, self._writable = observation, earlier, writable

    @cached_property
    def top(self) -> Ints:
        """[x, y]: the flavor that shows, or -1 for an empty column."""
        return private(np.ndarray((LENGTH, WIDTH), _BYTE, self._now), self._writable)

    @cached_property
    def height(self) -> Ints:
        """[x, y]: the cells in each column."""
        return private(np.ndarray((LENGTH, WIDTH), _BYTE, self._now, HEIGHT), self._writable)

    @property
    def _took(self) -> NDArray[np.int8]:
        return np.frombuffer(self._now, _BYTE, self._now[FLAVORS], TOOK)

    @cached_property
    def bowls(self) -> Ints:
        """[seat, flavor]: all taken so far, this turn included."""
        bowls = self._earlier.bowls.copy()
        bowls[self._earlier.seat] += self._took
        return private(bowls, self._writable)

    @cached_property
    def helpings(self) -> Ints:
        """[seat]: turns had, this one included."""
        return private(self._earlier.helpings, self._writable)

    @property
    def left(self) -> Ints:
        """The cells of each flavor still in the container, covered or not."""
        taken: Ints = self.bowls.sum(axis=0)
        return CELLS // len(taken) - taken

    @cached_property
    def cells(self) -> Ints:
        """[x, y]: how many cells the spoon there would take, or 0 where it is not legal now."""
        counts = self._now[SPOONS:ELIGIBLE].translate(_COUNTS)
        return private(np.ndarray(_PLACES, _BYTE, counts), self._writable)

    def worth(self, values: ArrayLike) -> NDArray[Any]:
        """[x, y]: the sum of `values[flavor]` over the cells that the spoon there would take."""
        values = np.asarray(values)
        if values.shape != (flavors := self._now[FLAVORS],):
            raise ValueError(f"worth takes one value for each of the {flavors} flavors.")
        halves = np.ndarray(_HALVES, _UNSIGNED, self._now, HALVES)
        both = _worth_of_halves(*values.tolist()).take(halves)
        sums: NDArray[Any] = both[0] + both[1]
        return sums

    def after(self, scoop: tuple[int, int], rng: np.random.Generator) -> View:
        """The view after a legal spoonful. What it uncovers is drawn from the covered cells."""
        now, (x, y, mask) = bytearray(self._now), self._place("after", scoop)
        (columns, places), covered = _around(x, y, mask), self._covered.copy()
        hidden = sum(covered)
        for column in columns:
            now[TOOK + now[column]] += 1
            now[HEIGHT + column] -= 1
            flavor = -1
            if now[HEIGHT + column]:
                pick, hidden = int(rng.random() * hidden), hidden - 1
                while pick >= 0:
                    flavor += 1
                    pick -= covered[flavor]
                covered[flavor] -= 1
            now[column] = flavor & 255
        now[ROOM] -= len(columns)
        height = now[HEIGHT:TOOK]
        for place, a, b, c, d in places:
            now[SPOONS + place] = mask = _highest(height[a], height[b], height[c], height[d])
            now[HALVES + place] = _half(mask, now[a], now[b])
            now[HALVES + PASS + place] = _half(mask >> 2, now[c], now[d])
        if now[ROOM] < len(CORNERS):
            now[SPOONS:ELIGIBLE] = now[SPOONS:ELIGIBLE].translate(_legal(now[ROOM]))
            halves = np.ndarray(_HALVES, _UNSIGNED, now, HALVES)
            halves *= np.ndarray(_PLACES, _BYTE, now, SPOONS) > 0
        view = View(now, self._earlier, self._writable)
        view.__dict__["_covered"] = covered
        return view

    def _place(self, method: str, scoop: tuple[int, int]) -> tuple[int, int, int]:
        """Of a legal spoonful, with its mask."""
        x, y = map(int, scoop) if len(scoop) == 2 else (-1, -1)
        mask = 0 <= x < SPOON_XS and 0 <= y < SPOON_YS and self._now[SPOONS + x * SPOON_YS + y]
        if not mask:
            raise ValueError(f"{method} takes a legal spoonful, and {scoop!r} is not one.")
        return x, y, mask

    @cached_property
    def _covered(self) -> list[int]:
        """Of each flavor. Not from `left`, as a player may change the arrays that it is given."""
        taken = self._earlier.bowls.sum(axis=0) + self._took
        each, top = CELLS // len(taken), self._now[:COLUMNS]
        return [each - gone - top.count(flavor) for flavor, gone in enumerate(taken.tolist())]

    def scoops(self) -> list[Spoonful]:
        """The spoonfuls that are legal now. Any of them can be returned as the move."""
        masks = self._now[SPOONS:ELIGIBLE]
        return [_spoonful(i, mask) for i, mask in enumerate(masks) if mask]

    def flavors(self, spoonful: tuple[int, int]) -> list[int]:
        """The flavor of each cell that a spoonful takes."""
        if not isinstance(spoonful, Spoonful):
            x, y, mask = self._place("flavors", spoonful)
            spoonful = _spoonful(x * SPOON_YS + y, mask)
        return [self.top.item(cell) for cell in spoonful.cells]

    def eligible(self) -> list[int]:
        """The seats that you may pass to."""
        return eligible(self._now)
