"""A hosted player in its seat."""

from collections.abc import Collection, Hashable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from helpings.core.engine import OUTSIDER, RELAYED, Engine
from helpings.core.faults import Foul
from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json, Move
from helpings.players.hints import hinted
from helpings.sandbox.connection import Broken, Request
from helpings.sandbox.limits import STRIKES, Limits
from helpings.sandbox.pool import Process
from helpings.sandbox.replays import FAULT, Transcript
from helpings.sandbox.sandbox import Sandbox

if TYPE_CHECKING:  # it brings in Numba
    from helpings.core.relay import Relay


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
        self._place: tuple[Relay, NDArray[np.int8], int] | None = None  # with lineup and seat
        self._has_started = False  # the process knows of this game
        self.spent = 0.0

    @property
    def scratch(self) -> str | None:
        return self._process.scratch.path if self._process else None

    def join(self, engine: Engine, row: int, seat: int) -> None:
        """Only a used process is relayed, as a new one's folder is looked at after each move."""
        if engine.relay and self._sandbox.takes_bytes and self._take_used():
            self._place = engine.relay, engine.lineups[row], seat
            self._lend()

    def _take_used(self) -> Process | None:
        self._process = self._sandbox.waiting(self._deal)
        is_replayed = self._process and self._sandbox.replays.wants_next()
        self._transcript = [(self._start, None)] if is_replayed else None
        return self._process

    def _lend(self) -> None:
        if self._place and (process := self._process) and process.deals:
            relay, lineup, seat = self._place
            start, keeps = None if self._has_started else self._start, bool(self._transcript)
            if line := process.lend(start, self._limits.seconds, self._told, keeps):
                relay.connect(seat, line)
                lineup[seat] = RELAYED

    def _take_back(self) -> None:
        if self._place and self._process:
            relay, lineup, seat = self._place
            if lineup.item(seat) == RELAYED:
                line, sent, heard = relay.disconnect(seat)
                started = not (self._has_started or line.start)
                self.spent += self._process.take_back(line, sent, heard, started)
                self._has_started |= started
                self._told, lineup[seat] = line.told, OUTSIDER

    def begin(self) -> None:
        """Tell a process of the game. One that cannot start would only fail again, so it is out."""
        used, self._process, self._told = self._process or self._take_used(), None, 0
        transcript, self._transcript = self._transcript, None
        if used and self._sandbox.restart(used, self._start):
            self._process, self._transcript = used, transcript
        else:
            self._process, self.out = self._sandbox.start(), True
            self._ask(self._start, self._limits.to_start)
            self.out, self.spent = False, 0.0
        self._has_started = True

    def can_start(self, start: Json, seconds: float) -> bool:
        """Whether its process, which has begun, begins another game in so much time."""
        try:
            self._ask(start, seconds)
        except Foul:
            return False
        return True

    def move(self, engine: Engine, row: int) -> int:
        self._take_back()
        if not (self._process and self._has_started):
            self.begin()
        seen, self._told = engine.observe(row, self._told)
        try:
            if self._sandbox.takes_bytes:
                return engine.action_of(row, self._ask(seen, self._limits.seconds))
            request = {"id": 0, "type": "act", **self._to_line(seen)}
            return engine.check(row, self._ask(request, self._limits.seconds))
        finally:
            self._lend()

    def relayed(self, observation: bytes, action: int, printed: bytes) -> str:
        if self._transcript:
            self._transcript.append((observation, action))
        return self._sandbox.tidy(printed.decode(errors="replace"))

    def _ask(self, request: Request, limit: float) -> Move:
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
        except KeyboardInterrupt:  # its answer would be taken for that to the next request
            self.dismiss()
            raise
        finally:
            self.seconds = process.seconds
            self.spent += process.seconds
            # What a start prints waits for the first move, as it does in a used process.
            if process.log and (request is not self._start or move is FAULT):
                self.log += self._sandbox.tidy(process.log.decode(errors="replace"))
                process.log = b""
            if self._transcript:
                self._transcript.append((request, move))

    def leave(self) -> None:
        self._take_back()
        if self._process:
            self._sandbox.release(self._process, self._deal, self.spent)
            self._process = None
        if self._transcript and self._has_started:
            self._sandbox.replays.add(self._transcript)

    def dismiss(self) -> None:
        """Its process plays no more, as a request may be under way."""
        self._take_back()
        if self._process:
            self._sandbox.stop(self._process)
        self._process = self._transcript = None
