"""The referee's loop, for any game and any kind of player."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import msgspec

from helpings.core.engine import FORFEIT, NO_ACTION, Engine
from helpings.core.faults import LOG_LIMIT, Fault, Foul
from helpings.core.seat import Move

_FORFEITS = "The seat forfeits the rest of this game. Mend the faults before this one."


class LogEntry(msgspec.Struct, frozen=True, gc=False):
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


class Mover(ABC):
    """A player that is not built in, in its seat for one game."""

    seconds = 0.0  # what its last move took
    log = ""  # what it has printed or logged since the referee last took this
    out = False  # it has forfeited the rest of the game

    @abstractmethod
    def move(self, engine: Engine, row: int) -> Move:
        """Its move, or raise `Foul`."""

    def leave(self) -> None:  # noqa: B027
        """The game is over, or has been abandoned."""


def ask(mover: Mover, engine: Engine, row: int) -> int:
    """A mover's action, or FORFEIT once its fault has been recorded."""
    try:
        return engine.check(row, mover.move(engine, row))
    except Foul as foul:
        engine.add_fault(row, foul)
        if mover.out:
            engine.add_fault(row, Foul("forfeit", _FORFEITS))
        return FORFEIT


def referee(engine: Engine, row: int, movers: Mapping[int, Mover]) -> Notes:
    """Play a row's game to its end. `movers` has the seats that the engine does not play."""
    times: list[list[float]] = [[] for _ in range(engine.size)]
    logs, logged = list[LogEntry](), [0] * engine.size
    try:
        engine.play(row, NO_ACTION)
        while (seat := engine.movers.item(row)) >= 0:
            mover, action = movers[seat], FORFEIT
            if not mover.out:
                action = ask(mover, engine, row)
                times[seat].append(mover.seconds)
                if (text := mover.log) and (room := LOG_LIMIT - logged[seat]) > 0:
                    logged[seat] += len(text)
                    cut = "" if len(text) < room else "\n[the rest of this seat's log is not kept]"
                    logs.append(LogEntry(seat, engine.moves.item(row), text[:room] + cut))
                mover.log = ""
            engine.play(row, action)
    finally:
        for mover in movers.values():
            mover.leave()
    seconds, slowest = [sum(t, 0.0) for t in times], [max(t, default=0.0) for t in times]
    return Notes(engine.faults.get(row, []), logs, list(map(len, times)), seconds, slowest)
