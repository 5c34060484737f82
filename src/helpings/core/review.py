"""What a game adds so that a player can be shown where its points go."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Protocol

from helpings.core.engine import Record
from helpings.core.faults import Fault
from helpings.core.seat import Json


class Line(NamedTuple):
    name: str
    points: Sequence[tuple[float, float]]
    style: int | None = None  # one of the stylesheet's; without one it is faint
    bars: Sequence[tuple[float, float, float]] = ()  # intervals: x, low and high


class Chart(NamedTuple):
    title: str
    ticks: dict[float, str]  # along the bottom
    lines: Sequence[Line]  # the first is drawn on top
    across: str  # what the bottom measures


class Finding(NamedTuple):
    """One way to lose points."""

    title: str
    cost: float  # points of score, summed over the rows
    words: str
    charts: Sequence[Chart] = ()


class Review(Protocol):
    """A module that goes over a game with the champion."""

    ROWS: int  # enough for one player's charts

    def rows_a_seat(self, size: int) -> float:
        """In one game, roughly."""

    def rows(
        self, engine: Any, record: Record, seats: Collection[int], faults: Sequence[Fault]
    ) -> list[Json]:
        """For one player's moves or turns. In the engine's lineup, the champion has its place.

        Each has its `seat`, a `move` to look at, its `cost` and the part of that due to a `fault`.
        """

    def findings(self, rows: Sequence[Json], seats: int) -> list[Finding]:
        """From the rows of so many seats."""

    def describe(self, row: Json) -> str:
        """A costly row in a few words."""
