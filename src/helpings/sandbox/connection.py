"""The referee's end of the line protocol: one request, one answer, within the limits."""

import select
import selectors
import time
from io import RawIOBase
from typing import Any

import msgspec

from helpings.core.errors import brief
from helpings.core.faults import LOG_LIMIT, Foul
from helpings.core.line import LENGTH_BYTES, MAX_LINE_BYTES, MAX_START_BYTES, QUICK, Line
from helpings.core.seat import Json
from helpings.sandbox.launch import Child
from helpings.sandbox.limits import BACKSTOP, MAX_PROCESSES
from helpings.sandbox.meter import Meter
from helpings.sandbox.program import Program

_GLANCE = 0.05  # seconds between looks at a player that is still thinking
_ANSWERS = "An answer is JSON, on a line of its own."
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)

type Request = Json | bytes  # bytes are an observation, for a Python player


class Broken(Foul):
    """A fault after which the process cannot be trusted, and is killed."""


class _Error(msgspec.Struct):
    message: str
    kind: str = "crash"
    place: str = ""
    trace: str = ""


class _Answer(msgspec.Struct):
    id: Any
    move: Any = None
    type: Any = None  # only a request has one
    error: _Error | None = None
    reusable: Any = False


_decode, _encode = msgspec.json.Decoder(_Answer).decode, msgspec.json.Encoder().encode


def _poller(stream: RawIOBase) -> Any:
    """Quicker than a selector. None on Windows."""
    if poller := hasattr(select, "poll") and select.poll():
        poller.register(stream, select.POLLIN)
    return poller


class Connection:
    def __init__(self, child: Child, program: Program) -> None:
        self.child = child
        self.seconds = 0.0  # the CPU time of the last answer
        self.reusable = False  # it has said that it can play another game
        self.start_seconds = 0.0  # from its launch to its first answer
        self.meter = Meter(child.pid, program.may_fork)
        self._memory, self._launched, self._charged = program.memory, time.monotonic(), 0.0
        self._id, self._sent, self._takes_bytes = -1, 0, bool(program.module)
        self._unsent = self._unread = self.log = b""
        self._stray = b""  # the last line since the request that was no answer
        self._files = [stream.fileno() for stream in child[1:]]
        self._selector = _Selector()
        self._selector.register(child.answers, selectors.EVENT_READ)
        self._selector.register(child.log, selectors.EVENT_READ)
        self._answered, self._logged = _poller(child.answers), _poller(child.log)

    def ask(self, request: Request, limit: float) -> Any:
        """Send a request and return the answer's move, or raise `Foul`."""
        if isinstance(request, bytes):
            kind, line = "act", len(request).to_bytes(LENGTH_BYTES) + request
        else:
            kind, line = request["type"], self._numbered(request)
            self._id += 1
        self._send(line[self._sent :])
        self._sent, self._stray = 0, b""
        quick = self._unread or (self._answered and self._answered.poll(QUICK))
        answer = (quick and self._read_answers()) or self._wait(limit, kind)
        if not self._logged or self._logged.poll(0):
            self._read_log()
        self._check_time(limit, kind)
        self._charged += self.seconds
        self.check_answer()
        if kind not in ("act", "line"):
            self.reusable = kind == "start" and answer.reusable is True
            answer.move = None
            if self._id == 0:
                self.start_seconds = time.monotonic() - self._launched
                self._count_processes()
        if error := answer.error:
            kind = "malformed" if error.kind == "malformed" else "crash"
            raise Foul(kind, error.message[:600], error.place[:200], error.trace[-4000:])
        return answer.move

    def _numbered(self, request: Json) -> bytes:
        return _encode(request | {"id": self._id + 1}) + b"\n"

    def lend(self, start: Json | None, limit: float, told: int, keeps: bool) -> Line | None:
        """For a relay to ask through, after any `start`, unless something is still under way."""
        clock, first = self.meter.clock, self._numbered(start) if start else b""
        if clock is None or self._unsent or self._unread or self.log or first[MAX_START_BYTES:]:
            return None
        return Line._make((first, *self._files, clock, self._charged, limit, told, keeps))

    def take_back(self, line: Line, sent: int, heard: bytes, started: bool) -> float:
        """Returns the CPU time of what was relayed. `sent` bytes of the next request have gone."""
        seconds, self._charged = line.charged - self._charged, line.charged
        self._sent, self._unread = sent, heard
        self._id += started
        return seconds

    def check_answer(self) -> None:
        """Raise `Broken` if the process has done what it may not."""

    def _wait(self, limit: float, kind: str) -> _Answer:
        glanced, waited = time.monotonic(), 0.0
        queued, patience = None, max(BACKSTOP * limit, 0.5)
        while True:
            self._send()
            self._selector.select(0.001 if self._unsent else _GLANCE)
            if self._read_log() == b"" and self.child.log in self._selector.get_map():
                self._selector.unregister(self.child.log)
            if answer := self._read_answers():
                return answer
            if (now := time.monotonic()) - glanced >= _GLANCE:
                # A long gap means that the run was suspended, or that the machine slept.
                waited += now - glanced if now - glanced < 4 * _GLANCE else _GLANCE / 10
                glanced, queued = now, self.meter.queued() if queued is None else queued
                self._count_processes()
                self._check_time(limit, kind)
                if waited > patience and waited - self.meter.queued() + queued > patience:
                    doubt = "Is it asleep, or is its output not flushed?"
                    if stray := self._stray.decode(errors="replace").strip():
                        doubt = f"Its last line was not one: {brief(stray)}. {_ANSWERS}"
                    raise Broken("timeout", f"No answer after {patience:g} s. {doubt}")

    def _check_time(self, limit: float, kind: str) -> None:
        """Time is counted from the last answer, so thinking between moves is not free."""
        self.seconds = self.meter.cpu() - self._charged
        if self.seconds > limit:
            cure = "Do less a move." if kind == "act" else "Do less before the first move."
            raise Broken("timeout", f"It used more than its {limit:g} s of CPU time. {cure}")

    def _count_processes(self) -> None:
        processes, memory = self.meter.census()
        if processes > MAX_PROCESSES:
            raise Broken("died", f"It was killed for starting more than {MAX_PROCESSES} processes.")
        if memory > self._memory:
            raise Broken("died", "It was killed for passing its memory limit.")

    def _send(self, more: bytes = b"") -> None:
        if unsent := self._unsent + more:
            try:
                self._unsent = unsent[self.child.requests.write(unsent) or 0 :]
            except OSError:  # it has stopped reading; its answers will show why
                self._unsent = b""

    def _read_log(self) -> bytes | None:
        if text := self.child.log.read(MAX_LINE_BYTES):
            self._keep(text)
        return text

    def _read_answers(self) -> _Answer | None:
        text = self.child.answers.read(MAX_LINE_BYTES)
        if text == b"":
            self._read_log()
            raise Broken("died", "")
        *lines, self._unread = (self._unread + (text or b"")).split(b"\n")
        if len(self._unread) > MAX_LINE_BYTES:
            message = f"Expected one short line of JSON, not more than {MAX_LINE_BYTES:,} bytes."
            raise Broken("malformed", message)
        answer = None
        for line in lines:
            answer = self._answer_in(line) or answer
        return answer

    def _answer_in(self, line: bytes) -> _Answer | None:
        """Other lines are the player's own printing, and an answer with an old id is ignored."""
        if self._takes_bytes and line.isdigit():
            return _Answer(self._id, int(line[:9]), reusable=True)
        try:
            answer = _decode(line)
        except ValueError, RecursionError, msgspec.DecodeError:
            if line.startswith((b'{"id"', b'{"move"')):
                expected = f'{{"id": {self._id}, "move": ...}}'
                shown = brief(line.decode(errors="replace"))
                return _Answer(
                    self._id, None, _Error(f"Expected {expected}, not {shown}.", "malformed")
                )
            answer = None
        if not answer or (answer.type == "act" and answer.move is None and not answer.error):
            self._keep(line + b"\n")
            self._stray = line
            return None
        is_like_the_first = answer.id == 0 and answer.reusable is True  # to a later `start`
        return answer if answer.id == self._id or is_like_the_first else None

    def _keep(self, text: bytes) -> None:
        if len(self.log) <= 4 * LOG_LIMIT:  # a character may take four bytes
            self.log += text

    def last_words(self, wait: float) -> str:
        """What a broken process has printed since its last answer, and still prints."""
        text = self.log[-4000:]
        while len(text) < 4 * MAX_LINE_BYTES and self._selector.select(wait):
            if not (more := self.child.log.read(MAX_LINE_BYTES)):
                break
            text += more
        return text.decode(errors="replace")

    def close(self) -> None:
        self._selector.close()
        for stream in self.child[1:]:
            stream.close()
