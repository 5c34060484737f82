"""Players that run in a sandbox and speak the line protocol."""

import sys
from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from helpings.core.engine import Engine
from helpings.core.errors import UsageError
from helpings.core.faults import Foul
from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json, Move
from helpings.players import sources
from helpings.players.entrant import Entrant
from helpings.players.host import Host
from helpings.sandbox.connection import Broken
from helpings.sandbox.limits import STRIKES, Limits
from helpings.sandbox.pool import Process
from helpings.sandbox.program import Program
from helpings.sandbox.replays import FAULT, Transcript
from helpings.sandbox.sandbox import Sandbox


@dataclass(frozen=True, eq=False)
class HostedPlayer(Entrant):
    entry: Sequence[str] = ()  # the Python files to run, the Java class, or the command's words
    hosted = True

    @classmethod
    def of_folder(cls, folder: Path, entry: Sequence[str]) -> Self:
        files = sources.whole_folder(folder)
        version = sources.digest(files, entry)
        return cls(folder.name, str(folder), version, str(folder), files, entry=entry)

    @property
    def home(self) -> Path:
        """Where its files go within the sandbox's folder."""
        return Path(Path(self.folder).name)

    @abstractmethod
    def program(self, game: Game, limits: Limits, code: Path) -> Program: ...

    def sit(self, host: Host, start: Json) -> Mover:
        return HostedMover(host.sandbox(self), start, host.deal, host.game.adapter.to_line)

    def load(self, host: Host) -> None:
        mover = HostedMover(host.sandbox(self), {"type": "load", "seed": 0}, None, dict)
        try:
            mover.begin()
        finally:
            mover.leave()

    def load_error(self, host: Host) -> str | None:
        try:
            self.load(host)
        except Foul as foul:
            reason = f"It does not load{f' ({foul.place})' if foul.place else ''}: {foul.message}"
            missing = foul.message.partition("No module named '")[2].rstrip("'").split(".")[-1]
            if missing and Path(self.folder, f"{missing}.py").is_file():
                reason += ". A player may not import a rival; move shared code to a third file."
            return reason
        except UsageError as error:
            return str(error)
        return None


class HostedMover(Mover):
    """A seat's process for one game. After a time-out or a death, a new one takes over."""

    def __init__(
        self, sandbox: Sandbox, start: Json, deal: Hashable, to_line: Callable[[Json], Json]
    ) -> None:
        self._sandbox, self._start, self._deal, self._to_line = sandbox, start, deal, to_line
        self._process: Process | None = None
        self._transcript: Transcript | None = None
        self._told = self._strikes = 0
        self._spent = 0.0

    def begin(self) -> None:
        """Take a process. A player that cannot start would only fail again, so it is out."""
        sandbox, self._told = self._sandbox, 0
        if (used := sandbox.waiting(self._deal)) and sandbox.restart(used, self._start):
            self._process = used
            self._transcript = [(self._start, None)] if sandbox.replays.wants_next() else None
            return
        self._process, self.out = sandbox.start(), True
        self._ask(self._start, sandbox.limits.to_start)
        self.out, self._spent = False, 0.0

    def move(self, engine: Engine, row: int) -> Move:
        if self._process is None:
            self.begin()
        seen, self._told = engine.observe(row, self._told)
        return self._ask(
            {"id": 0, "type": "act", **self._to_line(seen)}, self._sandbox.limits.seconds
        )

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
            raise self._sandbox.tidied(foul) from None
        finally:
            self.seconds = process.seconds
            self._spent += process.seconds
            if process.log:
                self.log += self._sandbox.tidy(process.log.decode(errors="replace"))
                process.log = b""
            if self._transcript:
                self._transcript.append((request, move))

    def leave(self) -> None:
        if self._process:
            self._sandbox.release(self._process, self._deal, self._spent)
            self._process = None
        if self._transcript and not sys.exception():
            self._sandbox.replays.add(self._transcript)
