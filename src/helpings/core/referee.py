"""The referee's loop, for any game and any kind of player."""

from collections.abc import Sequence
from typing import Protocol

import msgspec

from helpings.core.errors import Foul
from helpings.core.game import Move, Table

LOG_LIMIT = 32_000  # characters kept for each seat of a game


class Fault(msgspec.Struct, frozen=True):
    seat: int
    kind: str  # illegal, malformed, crash, timeout, died or forfeit
    message: str
    move: int  # counted over the whole game, from 0
    place: str = ""  # the player's own file and line
    trace: str = ""


class LogEntry(msgspec.Struct, frozen=True):
    seat: int
    move: int
    text: str


class Notes(msgspec.Struct, omit_defaults=True):
    """What the referee saw that the moves do not show."""

    faults: list[Fault] = []
    logs: list[LogEntry] = []
    moves: list[int] = []  # for each seat
    seconds: list[float] = []
    slowest: list[float] = []


class Mover(Protocol):
    """A player in its seat for one game."""

    seconds: float  # what its last move took
    out: bool  # it has forfeited the rest of the game

    def move(self, table: Table) -> Move:
        """Its move, or raise `Foul`."""

    def said(self) -> str:
        """What it has printed or logged since it was last asked."""

    def leave(self) -> None: ...


def referee(table: Table, movers: Sequence[Mover]) -> Notes:
    """Play the table to its end."""
    size = len(movers)
    notes = Notes(moves=[0] * size, seconds=[0.0] * size, slowest=[0.0] * size)
    logged = [0] * size
    number = -1
    try:
        while (seat := table.seat) >= 0:
            number += 1
            mover = movers[seat]
            if mover.out:
                table.forfeit()
                continue
            try:
                table.play(mover.move(table))
            except Foul as foul:
                notes.faults += _faults(seat, number, foul, mover.out)
                table.forfeit()
            notes.moves[seat] += 1
            notes.seconds[seat] += mover.seconds
            notes.slowest[seat] = max(notes.slowest[seat], mover.seconds)
            if (text := mover.said()) and (room := LOG_LIMIT - logged[seat]) > 0:
                logged[seat] += len(text)
                cut = "" if len(text) < room else "\n[the rest of this seat's log is not kept]"
                notes.logs.append(LogEntry(seat, number, text[:room] + cut))
    finally:
        for mover in movers:
            mover.leave()
    return notes


def _faults(seat: int, number: int, foul: Foul, out: bool) -> list[Fault]:
    faults = [Fault(seat, foul.kind, foul.message, number, foul.place, foul.trace)]
    if out:
        message = "The seat forfeits the rest of this game. Mend the faults before this one."
        faults.append(Fault(seat, "forfeit", message, number))
    return faults
