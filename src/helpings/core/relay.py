"""Asking hosted Python players for their moves from within an engine's compiled loop, on Linux.

A referee in Python costs more than a quick player does. The relay takes only the plain case: an
action that comes at once, within the limit. Anything else it leaves to the seat's mover, as far as
it has got.
"""

import sys
from collections.abc import Iterator

import numpy as np
from numba.types import ExternalFunction, int32, intp

from helpings.core.engine import NO_ACTION
from helpings.core.jit import Struct, kernel
from helpings.core.line import LENGTH_BYTES, MAX_LINE_BYTES, MAX_START_BYTES, QUICK, Line

_MOST_MOVES = 512  # until Python has a turn, in which it may see a Ctrl-C
_ANSWER = 5  # bytes: up to four digits, and the end of the line
_ZERO, _NEW_LINE = b"0\n"
_READABLE = 1  # POLLIN
_LINE = np.dtype(
    [
        *(Line.__annotations__ | {"start": f"S{MAX_START_BYTES}"}).items(),
        *((name, int) for name in ("start_bytes", "sent", "heard")),
    ],
    align=True,
)
_MOVE = np.dtype(
    [("seconds", float), *((name, int) for name in ("seat", "move", "action", "kept", "logged"))]
)
_NOTES = np.dtype(
    [
        ("count", int),
        ("moves", _MOVE, _MOST_MOVES),
        ("kept", int),  # bytes of `requests`
        ("logged", int),  # and of `log`
        ("poll", np.int32, 2),
        ("time", np.int64, 2),
        ("answer", np.uint8, _ANSWER),
        ("requests", np.uint8, 2 * MAX_LINE_BYTES),
        ("log", np.uint8, 2 * MAX_LINE_BYTES),
    ],
    align=True,
)


class Relay:
    def __init__(self, size: int) -> None:
        self.in_use = False
        self.arrays = np.zeros(size, _LINE), np.zeros(0, _NOTES)

    def connect(self, seat: int, line: Line) -> None:
        if not self.in_use:
            self.in_use, self.arrays = True, (self.arrays[0], np.zeros(1, _NOTES))
        self.arrays[0][seat] = (*line, len(line.start), 0, 0)

    def disconnect(self, seat: int) -> tuple[Line, int, bytes]:
        """The line as it is now, how much of a new request it has sent, and what it has heard."""
        lines, notes = self.arrays
        start, *line, start_bytes, sent, heard = lines.item(seat)
        answer = notes["answer"][0, :heard].tobytes() if heard else b""
        return Line(bytes(start)[:start_bytes], *line), sent, answer

    def moves(self) -> Iterator[tuple[int, int, float, bytes, int, bytes]]:
        """The new ones, each with its seat, number, time, observation if kept, action and log."""
        notes = self.arrays[1][0]
        made = notes["moves"][: notes["count"]].tolist()
        requests = notes["requests"][: notes["kept"]].tobytes()
        log = notes["log"][: notes["logged"]].tobytes()
        notes["count"] = notes["kept"] = notes["logged"] = i = j = 0
        for seconds, seat, move, action, kept, logged in made:
            yield seat, move, seconds, requests[i + LENGTH_BYTES : kept], action, log[j:logged]
            i, j = kept, logged


_read, _write = (ExternalFunction(name, intp(int32, intp, intp)) for name in ("read", "write"))
_poll = ExternalFunction("poll", int32(intp, intp, int32))
_clock = ExternalFunction("clock_gettime", int32(int32, intp))


@kernel
def _exchange(line: Struct, notes: Struct, request: int, size: int) -> int:
    """Send the bytes at an address. Returns a plain answer and charges for it, or NO_ACTION."""
    answer = notes.answer
    line.sent = max(_write(line.requests, request, size), 0)
    if line.sent < size:
        return NO_ACTION
    heard = _read(line.answers, answer.ctypes.data, _ANSWER)  # on one core, it has often run by now
    notes.poll[0], notes.poll[1] = line.answers, _READABLE
    if heard < 0 and _poll(notes.poll.ctypes.data, 1, QUICK) > 0:
        heard = _read(line.answers, answer.ctypes.data, _ANSWER)
    line.heard, action = max(heard, 0), 0
    is_plain = line.heard > 1 and answer[line.heard - 1] == _NEW_LINE
    for i in range(line.heard - 1):
        digit = int(np.int64(answer[i])) - _ZERO
        is_plain, action = is_plain and 0 <= digit <= 9, 10 * action + digit
    if not is_plain or _clock(line.clock, notes.time.ctypes.data):
        return NO_ACTION
    used = notes.time[0] + notes.time[1] * 1e-9
    if used - line.charged > line.limit:
        return NO_ACTION
    line.charged, line.sent, line.heard = used, 0, 0
    return action


def _ask(relay: Struct, seat: int, move: int, observation: Struct, told: int) -> int:
    """A seat's action, or NO_ACTION. Once it has answered, it has been `told` so much."""
    line, notes = relay[0][seat], relay[1][0]
    size, request = LENGTH_BYTES + len(observation), notes.requests[notes.kept :]
    if notes.count == _MOST_MOVES or notes.logged > MAX_LINE_BYTES or size > len(request):
        return NO_ACTION
    # Only now is its game begun, so that the processor's caches still hold it for its first move.
    if line.start_bytes:
        start = relay[0][seat:].ctypes.data  # the line's first field
        if _exchange(line, notes, start, line.start_bytes) == NO_ACTION:
            return NO_ACTION
        line.start_bytes = 0
    for i in range(LENGTH_BYTES):
        request[i] = len(observation) >> 8 * (LENGTH_BYTES - 1 - i)
    body, before = request[LENGTH_BYTES:], line.charged
    for i in range(len(observation)):
        body[i] = observation[i]
    action = _exchange(line, notes, request.ctypes.data, size)
    if action == NO_ACTION:
        return NO_ACTION

    notes.kept += size * line.keeps
    notes.logged += max(_read(line.log, notes.log[notes.logged :].ctypes.data, MAX_LINE_BYTES), 0)
    made = notes.moves[notes.count]
    made.seconds, made.seat, made.move, made.action = line.charged - before, seat, move, action
    made.kept, made.logged = notes.kept, notes.logged
    notes.count += 1
    line.told = told
    return action


def _decline(relay: Struct, seat: int, move: int, observation: Struct, told: int) -> int:
    """Other systems cannot read another process's clock, or even link those calls."""
    return NO_ACTION


ask = kernel(_ask if sys.platform == "linux" else _decline)
