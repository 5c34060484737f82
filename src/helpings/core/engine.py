"""What a game's engine must do, and the part of it that is the same for every game."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from helpings.core.faults import Fault, Foul
from helpings.core.seat import Floats, Ints, Json, Move

if TYPE_CHECKING:
    from helpings.core.relay import Relay

type Record = NDArray[np.int16]  # all of a game's moves, packed
type Keys = NDArray[np.uint64]  # of a setting's random streams

# In a lineup, in place of a built-in's number: a seat whose moves are handed to the engine, a seat
# that follows the row's script, and an outsider that the engine may ask through its relay.
OUTSIDER, RECORDED, RELAYED = -1, -2, -3
# An action is a move as one number. These two stand in its place.
NO_ACTION, FORFEIT = -(2**15), 1 - 2**15


class Engine(ABC):
    """Plays `count` games of one setting side by side. Every array is indexed by the game's row.

    It is all that drives a game: for the referee, for tables of built-ins, for the RL
    environments and for the viewer.
    """

    relay: Relay | None = None  # an engine that is compiled may have one

    def __init__(self, spec: Sequence[float], count: int = 1) -> None:
        self.spec, self.size = np.array(spec, float), int(spec[0])
        self.rows = np.arange(count)
        # The caller sets these.
        self.keys, self.deals = np.zeros((count, 3), np.uint64), np.zeros(count, np.int64)
        self.same_deal = np.zeros(count, bool)  # as the last one dealt, so it need not be drawn
        self.lineups = np.full((count, self.size), OUTSIDER, np.int8)
        self.copies = np.zeros(count, bool)  # one player has every seat, which may move the ceiling
        self.scripts = np.zeros((count, self.longest_record(self.size)), np.int16)
        self.actions = np.full(count, NO_ACTION)
        # The engine sets these.
        self.movers = np.full(count, -1)  # the seat that must move, or -1 when the game is over
        self.moves = np.zeros(count, np.int64)  # played so far
        self.faults: dict[int, list[Fault]] = {}  # by row
        self._arrays = self.lineups, self.scripts, self.actions, self.movers, self.moves
        self._seats = np.tile(np.arange(self.size), (count, 1))

    def reset(self, rows: Ints) -> None:
        """Begin new games, on the deals that `keys` and `deals` name."""
        self.moves[rows] = 0
        self.faults = {row: faults for row, faults in self.faults.items() if row not in rows}
        self._begin(rows)

    def step(self, rows: Ints) -> None:
        """Play any `actions`, then let built-ins move. An illegal action, anyone's, is a fault."""
        while self._advance(rows, False):
            rows = rows[self.actions[rows] != NO_ACTION]
            self._blame(rows)
            self.actions[rows] = FORFEIT

    def play(self, row: int, action: int) -> None:
        """`step` for one game."""
        self.actions[row] = action
        if self._advance(rows := self.rows[row : row + 1], False):
            self.step(rows)

    def advice(self, row: int, builtin: int) -> int:
        """The action of a built-in, or of RECORDED, in the mover's place."""
        seat = self.movers.item(row)
        own, self.lineups[row, seat] = self.lineups.item(row, seat), builtin
        self._advance(self.rows[row : row + 1], True)
        action, self.actions[row], self.lineups[row, seat] = self.actions.item(row), NO_ACTION, own
        return int(action)

    def action_of(self, row: int, answer: Move) -> int:
        """From an adapter: a move, or to save time its action, which is judged as it is played."""
        return answer if type(answer) is int and 0 <= answer < 2**15 else self.check(row, answer)

    def allowed(self, row: int, action: int) -> int:
        """The same action. Raises `Foul` unless it is legal."""
        return self.check(row, self.spell(action))

    def _blame(self, rows: Ints) -> None:
        for row in rows.tolist():
            try:
                self.allowed(row, self.actions.item(row))
                raise Foul("illegal", f"There is no action {self.actions[row]}.")
            except Foul as foul:
                self.add_fault(row, foul)

    def add_fault(self, row: int, foul: Foul) -> None:
        """Record a fault of the seat that must move."""
        seat, move = self.movers.item(row), self.moves.item(row)
        fault = Fault(seat, foul.kind, foul.message, move, foul.place, foul.trace)
        self.faults.setdefault(row, []).append(fault)

    def follow(self, row: int, record: Record) -> None:
        """Have every seat play a record's moves at the next `step`."""
        self.lineups[row], self.scripts[row, len(record) :] = RECORDED, FORFEIT
        self.scripts[row, : len(record)] = record

    def walk(self, record: Record, seats: Collection[int] | None = None) -> Iterator[int]:
        """Play a record in row 0, yielding each action while the game still stands before it.

        With `seats`, it stops only for theirs.
        """
        self.follow(0, record)
        self.lineups[0, slice(None) if seats is None else list(seats)] = OUTSIDER
        self.play(0, NO_ACTION)
        while self.movers[0] >= 0:
            yield (action := self.advice(0, RECORDED))
            self.play(0, action)

    @classmethod
    def with_deal(cls, deal: object, keys: Keys) -> Self:
        """One game, before its first move, on a deal from a file."""
        engine = cls._read_deal(deal)
        engine.keys[0], engine.same_deal[0] = keys, True
        engine.reset(engine.rows)
        return engine

    def scores(self, rows: Ints, seats: Ints | None = None) -> Floats:
        """[column, row, seat]: score, blind, ceiling, then the game's own. `seats` picks some."""
        return self._scores(rows, self._seats if seats is None else seats)

    def record(self, row: int) -> Record:
        records, lengths = self.records(self.rows[row : row + 1])
        return records[0, : lengths[0]]

    # A game writes the rest.

    @abstractmethod
    def _begin(self, rows: Ints) -> None:
        """Lay out each row's deal, and set `movers`."""

    @abstractmethod
    def _advance(self, rows: Ints, advising: bool) -> int:
        """Play each row's action and its built-ins' moves, and update `movers` and `moves`.

        FORFEIT applies the game's rule for a fault. An action that is not played, because it is
        illegal or only `advising`, is left in `actions`. Returns how many are left.
        """

    @abstractmethod
    def points(self, row: int, seat: int) -> list[int]:
        """What a seat is told before the game."""

    @abstractmethod
    def observe(self, row: int, told: int) -> tuple[bytes, int]:
        """All that the mover may know, less `told` items of history. Also the new count.

        It is packed for the game's adapter, since building JSON would cost more than most moves.
        """

    @abstractmethod
    def check(self, row: int, move: Move) -> int:
        """A move's action. Raises `Foul` unless it is well formed and legal."""

    @abstractmethod
    def spell(self, action: int) -> Move:
        """An action as the line protocol spells it."""

    @abstractmethod
    def _scores(self, rows: Ints, seats: Ints) -> Floats: ...

    @staticmethod
    @abstractmethod
    def longest_record(size: int) -> int: ...

    @abstractmethod
    def records(self, rows: Ints) -> tuple[Record, Ints]:
        """The finished games' records [i, :length], and their lengths."""

    @abstractmethod
    def outcome(self, row: int) -> Json:
        """A finished game as a replay holds it: `deal`, `scores` and the moves."""

    @abstractmethod
    def read_record(self, replay: Json) -> Record:
        """The inverse of `outcome`, for its moves."""

    @classmethod
    @abstractmethod
    def _read_deal(cls, given: object) -> Self:
        """Check a deal against the rules. Returns an engine that has it as the last one dealt."""
