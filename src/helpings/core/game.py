"""What a game package provides. Nothing outside the game packages knows more of a game."""

import itertools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from helpings.core.errors import UsageError, unknown, whole
from helpings.core.files import distinct_name

Json: TypeAlias = dict[str, Any]
Move: TypeAlias = Any  # as the line protocol spells it
Record: TypeAlias = NDArray[np.int16]  # all of a game's moves, packed


class Setting(msgspec.Struct, frozen=True):
    """A table size with the game's own options."""

    labels: dict[str, int | str]  # as the standings show them, "size" first
    spec: list[float]  # the numbers that fix its deals, size first

    @property
    def size(self) -> int:
        return int(self.spec[0])


class Table(Protocol):
    """One game in progress."""

    size: int

    @property
    def seat(self) -> int:
        """Who must move, or -1 when the game is over."""

    def points(self, seat: int) -> list[int]: ...

    def message(self, told: int) -> tuple[Json, int]:
        """The mover's view, less the `told` items of history that it has. Also the new count."""

    def advice(self, builtin: int) -> Move:
        """What a built-in player does with the mover's view."""

    def check(self, move: Move) -> None:
        """Raise the `Foul` that playing a move would."""

    def play(self, move: Move) -> None:
        """Play a move, or raise `Foul` and change nothing."""

    def forfeit(self) -> None:
        """Apply the game's rule for a fault."""

    def record(self) -> Record: ...

    def recorded(self, record: Record) -> Move:
        """The move that a record makes at this point."""

    def outcome(self) -> Json:
        """The finished game as a replay holds it: `deal`, `scores` and the moves."""


class Batch(NamedTuple):
    """Games of one setting for the compiled loop, one row each."""

    deals: NDArray[np.int64]
    builtins: NDArray[np.int8]  # [game, seat]
    copies: NDArray[np.bool_]  # one player fills the table, which may change the ceiling
    records: NDArray[np.int16]  # [game, :length]; filled in where the length is 0
    lengths: NDArray[np.int64]  # more than 0 for a game that only needs scoring


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    package: str  # import path; hosted players load its `adapter` module and nothing compiled
    builtins: Mapping[str, str]  # name and description, weakest first; the index is its number
    max_size: int
    defaults: Mapping[str, Any]  # the game's own options
    deals: int  # a tournament's default
    sizes: Sequence[int]  # a tournament's default
    size: int  # the usual one, where only one is wanted
    baseline: str  # the usual company
    demo: Json  # the options of a tournament that takes a few seconds
    awkward: Sequence[Json]  # the settings that `helpings check` tries
    shares_score: bool  # whether a seat's score counts its tablemates' points
    columns: Sequence[str]  # what `play_batch` gives for each seat: score, blind, ceiling, ...

    make_setting: Callable[..., Setting]  # (size, **options)
    deal: Callable[[Setting, NDArray[np.uint64], int], Json]  # (setting, keys, number)
    table: Callable[[Any, NDArray[np.uint64], int], Table]  # (deal to check, keys, number)
    read_record: Callable[[Json], Record]  # from a replay
    longest_record: Callable[[int], int]  # (size)
    score_range: Callable[[Setting], float]  # no two scores of a seat can differ by more
    play_batch: Callable[[Setting, NDArray[np.uint64], Batch], NDArray[np.float64]]

    @property
    def folder(self) -> Path:
        """Holds `starter.py`, `drawing/`, and `java/` if the course's players are in Java."""
        return Path(import_module(self.package).__path__[0])

    @property
    def methods(self) -> Sequence[str]:
        """A class with one of these methods is a player."""
        return tuple(import_module(f"{self.package}.adapter").METHODS)

    def setting(self, size: int, **options: Any) -> Setting:
        """Check a size and options. An option that is None takes its default."""
        given = {key: value for key, value in options.items() if value is not None}
        for key in given:
            if key not in self.defaults:
                raise unknown(f"{self.title} option", key, self.defaults)
        size = whole(f"The size of a table of {self.title}", size, 1, self.max_size)
        return self.make_setting(size, **{**self.defaults, **given})

    def grid(self, sizes: Sequence[int], options: Mapping[str, Sequence[Any]]) -> list[Setting]:
        """Every combination, once."""
        names = {key: self._told_apart(key, values) for key, values in options.items()}
        settings: dict[str, Setting] = {}
        for size, *values in itertools.product(sizes, *options.values()):
            chosen = dict(zip(options, values, strict=True))
            setting = self.setting(size, **chosen)
            for key, value in chosen.items():
                setting.labels[key] = names[key].get(str(value), setting.labels[key])
            if settings.setdefault(str(setting.labels), setting) != setting:
                raise UsageError(f"Two settings share the name {setting.labels}. Rename one.")
        return list(settings.values())

    def _told_apart(self, option: str, values: Sequence[Any]) -> dict[str, str]:
        """Longer names for an option's files, where one would share its name with another value."""
        settings = [self.setting(1, **{option: value}) for value in values]
        names = {}
        for value, setting in zip(values, settings, strict=True):
            clashing = [
                str(other)
                for other, its in zip(values, settings, strict=True)
                if its.labels == setting.labels and its != setting
            ]
            if clashing and os.path.isfile(str(value)):
                names[str(value)] = distinct_name(str(value), clashing)
        return names

    def dealt(self, setting: Setting, keys: NDArray[np.uint64], number: int) -> Table:
        """A table with one of a setting's deals on it, before its first move."""
        return self.table(self.deal(setting, keys, number), keys, number)

    def builtin(self, name: str) -> int:
        if name not in self.builtins:
            raise unknown(f"built-in {self.title} player", name, self.builtins)
        return list(self.builtins).index(name)


def walk(table: Table, record: Record) -> Iterator[Move]:
    """Replay a record. Each move is yielded while the table still stands before it."""
    while table.seat >= 0:
        move = table.recorded(record)
        yield move
        table.play(move)
