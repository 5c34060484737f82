"""A hosted player in its seat."""

import sys
from collections.abc import Collection, Hashable

from helpings.core.engine import Engine
from helpings.core.faults import Foul
from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json, Move
from helpings.players.hints import hinted
from helpings.sandbox.connection import Broken
from helpings.sandbox.limits import STRIKES, Limits
from helpings.sandbox.pool import Process
from helpings.sandbox.replays import FAULT, Transcript
from helpings.sandbox.sandbox import Sandbox


class HostedMover(Mover):
    """A seat's process for one game. After a time-out or a death, a new one takes over."""

    def __init__(
        self,
        sandbox: Sandbox,
        start: Json,
        deal: Hashable,
        game: Game,
        beside: Collection[str],
        limits: Limits | None = None,
    ) -> None:
        self._sandbox, self._start, self._deal, self._beside = sandbox, start, deal, beside
        self._to_line, self._limits = game.adapter.to_line, limits or sandbox.limits
        self._process: Process | None = None
        self._transcript: Transcript | None = None
        self._told = self._strikes = 0
        self.spent = 0.0

    @property
    def scratch(self) -> str | None:
        return self._process.scratch.path if self._process else None

    def begin(self) -> None:
        """Take a process. A player that cannot start would only fail again, so it is out."""
        sandbox, self._told = self._sandbox, 0
        if (used := sandbox.waiting(self._deal)) and sandbox.restart(used, self._start):
            self._process = used
            self._transcript = [(self._start, None)] if sandbox.replays.wants_next() else None
            return
        self._process, self.out = sandbox.start(), True
        self._ask(self._start, self._limits.to_start)
        self.out, self.spent = False, 0.0

    def move(self, engine: Engine, row: int) -> Move:
        if self._process is None:
            self.begin()
        seen, self._told = engine.observe(row, self._told)
        return self._ask({"id": 0, "type": "act", **self._to_line(seen)}, self._limits.seconds)

    def _ask(self, request: Json, limit: float) -> Move:
        process, move = self._process, FAULT
        assert process
        try:
            return (move := process.ask(request, limit))
        except Broken as broken:
            self._process = self._transcript = None
            self._strikes += 1
            self.out |= self._strikes >= STRIKES
            raise self._sandbox.kill(process, broken) from None
        except Foul as foul:
            raise hinted(self._sandbox.tidied(foul), self._beside) from None
        finally:
            self.seconds = process.seconds
            self.spent += process.seconds
            if process.log:
                self.log += self._sandbox.tidy(process.log.decode(errors="replace"))
                process.log = b""
            if self._transcript:
                self._transcript.append((request, move))

    def leave(self) -> None:
        if self._process:
            self._sandbox.release(self._process, self._deal, self.spent)
            self._process = None
        if self._transcript and not sys.exception():
            self._sandbox.replays.add(self._transcript)

    def dismiss(self) -> None:
        """Leave, and let the process play no more."""
        if self._process:
            self._sandbox.stop(self._process)
            self._process = None
