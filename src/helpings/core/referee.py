"""The referee's loop, for any game and any kind of player."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import msgspec

from helpings.core.engine import FORFEIT, NO_ACTION, Engine
from helpings.core.faults import LOG_LIMIT, Fault, Foul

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

    def join(self, engine: Engine, row: int, seat: int) -> None:  # noqa: B027
        """The referee is about to begin the game."""

    def relayed(self, observation: bytes, action: int, printed: bytes) -> str:
        """Hear of a move that the engine's relay has asked for. Returns its log."""
        raise NotImplementedError

    @abstractmethod
    def move(self, engine: Engine, row: int) -> int:
        """Its action, which may yet prove illegal, or raise `Foul`."""

    def leave(self) -> None:  # noqa: B027
        """The game is over, or has been abandoned between two moves."""

    def dismiss(self) -> None:  # noqa: B027
        """An error or a Ctrl-C has ended the game, at any point."""


def penalise(mover: Mover, engine: Engine, row: int, foul: Foul) -> None:
    engine.add_fault(row, foul)
    if mover.out:
        engine.add_fault(row, Foul("forfeit", _FORFEITS))


def referee(engine: Engine, row: int, movers: Mapping[int, Mover]) -> Notes:
    """Play a row's game to its end. `movers` has the seats that the engine does not play."""
    times: list[list[float]] = [[] for _ in range(engine.size)]
    logs, logged = list[LogEntry](), [0] * engine.size

    def note_log(seat: int, move: int, text: str) -> None:
        if (room := LOG_LIMIT - logged[seat]) > 0:
            logged[seat] += len(text)
            cut = "" if len(text) < room else "\n[the rest of this seat's log is not kept]"
            logs.append(LogEntry(seat, move, text[:room] + cut))

    try:
        for seat, mover in movers.items():
            mover.join(engine, row, seat)
        action, relay = NO_ACTION, engine.relay
        while True:
            engine.play(row, action)
            if relay and relay.in_use:
                for seat, move, seconds, seen, action, printed in relay.moves():
                    times[seat].append(seconds)
                    if (seen or printed) and (text := movers[seat].relayed(seen, action, printed)):
                        note_log(seat, move, text)
            if (seat := engine.movers.item(row)) < 0:
                break
            mover, action = movers[seat], FORFEIT
            if not mover.out:
                try:
                    action = mover.move(engine, row)
                except Foul as foul:
                    penalise(mover, engine, row, foul)
                times[seat].append(mover.seconds)
                if mover.log:
                    note_log(seat, engine.moves.item(row), mover.log)
                    mover.log = ""
        for mover in movers.values():
            mover.leave()
    except BaseException:
        for mover in movers.values():
            mover.dismiss()
        raise
    totals, slowest = [sum(t, 0.0) for t in times], [max(t, default=0.0) for t in times]
    return Notes(engine.faults.get(row, []), logs, list(map(len, times)), totals, slowest)
