"""The referee's end of the line protocol: one request, one answer, within the limits."""

import selectors
import time
from typing import Any

import msgspec

from helpings.core.errors import brief
from helpings.core.faults import LOG_LIMIT, Foul
from helpings.core.seat import Json
from helpings.sandbox.launch import Child
from helpings.sandbox.limits import BACKSTOP, MAX_LINE_BYTES, MAX_PROCESSES
from helpings.sandbox.meter import Meter
from helpings.sandbox.program import Program

_GLANCE = 0.05  # seconds between looks at a player that is still thinking
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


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
    error: _Error | None = None


_ANSWER = msgspec.json.Decoder(_Answer)


class Connection:
    def __init__(self, child: Child, program: Program) -> None:
        self.child = child
        self.seconds = 0.0  # the CPU time of the last answer
        self._memory = program.memory
        self._meter = Meter(child.pid, program.may_fork)
        self._charged = 0.0
        self._id = -1
        self._unsent = self._unread = self._log = b""
        self._selector = _Selector()
        self._selector.register(child.answers, selectors.EVENT_READ)
        self._selector.register(child.log, selectors.EVENT_READ)

    def ask(self, request: Json, limit: float) -> Any:
        """Send a request and return the answer's move, or raise `Foul`."""
        self._id += 1
        self._unsent += msgspec.json.encode({"id": self._id, **request}) + b"\n"
        began = glanced = time.monotonic()
        queued = None
        answer = None
        while answer is None:
            self._send()
            answer = self._receive(0.001 if self._unsent else _GLANCE)
            if answer is None and (now := time.monotonic()) - glanced >= _GLANCE:
                glanced, queued = now, self._meter.queued() if queued is None else queued
                self._count_processes()
                self._check_time(limit)
                patience = max(BACKSTOP * limit, 0.5)
                if (
                    now - began > patience
                    and now - began - self._meter.queued() + queued > patience
                ):
                    doubt = "Is it asleep, or is its output not flushed?"
                    raise Broken("timeout", f"No answer after {patience:g} s. {doubt}")
        if self._id == 0:
            self._count_processes()
        self._check_time(limit)
        self._charged += self.seconds
        if error := answer.error:
            kind = "malformed" if error.kind == "malformed" else "crash"
            raise Foul(kind, error.message[:600], error.place[:200], error.trace[-4000:])
        return answer.move

    def _check_time(self, limit: float) -> None:
        """Time is counted from the last answer, so thinking between moves is not free."""
        self.seconds = self._meter.cpu() - self._charged
        if self.seconds > limit:
            raise Broken(
                "timeout", f"It used more than its {limit:g} s of CPU time. Do less a move."
            )

    def _count_processes(self) -> None:
        processes, memory = self._meter.census()
        if processes > MAX_PROCESSES:
            raise Broken("died", f"It was killed for starting more than {MAX_PROCESSES} processes.")
        if memory > self._memory:
            raise Broken("died", "It was killed for passing its memory limit.")

    def _send(self) -> None:
        if self._unsent:
            try:
                self._unsent = self._unsent[self.child.requests.write(self._unsent) or 0 :]
            except OSError:  # it has stopped reading; its answers will show why
                self._unsent = b""

    def _receive(self, timeout: float) -> _Answer | None:
        ready = [key.fileobj for key, _ in self._selector.select(timeout)]
        if self.child.log in ready:
            text = self.child.log.read(MAX_LINE_BYTES)
            if text == b"":
                self._selector.unregister(self.child.log)
            self._keep(text or b"")
        if self.child.answers not in ready:
            return None
        text = self.child.answers.read(MAX_LINE_BYTES)
        if text == b"":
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
        try:
            answer = _ANSWER.decode(line)
        except (ValueError, RecursionError, msgspec.DecodeError):
            if line.startswith((b'{"id"', b'{"move"')):
                expected = f'{{"id": {self._id}, "move": ...}}'
                shown = brief(line.decode(errors="replace"))
                return _Answer(
                    self._id, None, _Error(f"Expected {expected}, not {shown}.", "malformed")
                )
            self._keep(line + b"\n")
            return None
        return answer if answer.id == self._id else None

    def _keep(self, text: bytes) -> None:
        if len(self._log) <= LOG_LIMIT:
            self._log += text

    def said(self) -> str:
        text, self._log = self._log, b""
        return text.decode(errors="replace")

    def last_words(self, wait: float) -> str:
        """What a broken process has printed since its last answer, and still prints."""
        text = self._log[-4000:]
        while len(text) < 4 * MAX_LINE_BYTES and self._selector.select(wait):
            if not (more := self.child.log.read(MAX_LINE_BYTES)):
                break
            text += more
        return text.decode(errors="replace")

    def close(self) -> None:
        self._selector.close()
        for stream in self.child[1:]:
            stream.close()
