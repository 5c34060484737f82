"""A player's mistake is a result of the game, and stops nothing."""

from collections.abc import Iterable

import msgspec

from helpings.core.errors import storable

PROMPT, QUIT = "(prompt)", "(quit)"  # as a fault's place: the debugger wants a line, or has quit
LOG_LIMIT = 32_000  # characters kept of what a seat prints in one game


class Fault(msgspec.Struct, frozen=True):
    seat: int
    kind: str  # illegal, malformed, crash, timeout, died or forfeit
    message: str
    move: int  # counted over the whole game, from 0
    place: str = ""  # the player's own file and line
    trace: str = ""


class Foul(Exception):
    """Raised in place of a move. The engine records it as a `Fault`."""

    def __init__(self, kind: str, message: str, place: str = "", trace: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.message, self.place, self.trace = map(storable, (message, place, trace))


def by_referee(faults: Iterable[Fault], seat: int, move: int) -> bool:
    """Whether the referee made a seat's move for it: after a fault, or any time after a forfeit."""
    own = (fault for fault in faults if fault.seat == seat)
    return any(f.move == move or (f.kind == "forfeit" and f.move < move) for f in own)
