"""Players that run in a sandbox and speak the line protocol."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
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
from helpings.sandbox.connection import Broken, Connection
from helpings.sandbox.limits import STRIKES, Limits
from helpings.sandbox.program import Program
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
        return HostedMover(host.sandbox(self), start, host.game.adapter.to_line)

    def load(self, host: Host) -> None:
        mover = HostedMover(host.sandbox(self), {"type": "load", "seed": 0}, dict)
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

    def __init__(self, sandbox: Sandbox, start: Json, to_line: Callable[[Json], Json]) -> None:
        self._sandbox, self._start, self._to_line = sandbox, start, to_line
        self._process: Connection | None = None
        self._told = self._strikes = 0
        self._log = ""

    def begin(self) -> None:
        """Start the process. A player that cannot start would only fail again, so it is out."""
        self._process, self._told, self.out = self._sandbox.open(), 0, True
        self._ask(self._start, self._sandbox.limits.to_start)
        self.out = False

    def move(self, engine: Engine, row: int) -> Move:
        if self._process is None:
            self.begin()
        seen, self._told = engine.observe(row, self._told)
        return self._ask({"type": "act", **self._to_line(seen)}, self._sandbox.limits.seconds)

    def _ask(self, request: Json, limit: float) -> Move:
        process = self._process
        assert process
        try:
            return process.ask(request, limit)
        except Broken as broken:
            self._process = None
            self._strikes += 1
            self.out |= self._strikes >= STRIKES
            raise self._sandbox.kill(process, broken) from None
        except Foul as foul:
            raise self._sandbox.tidied(foul) from None
        finally:
            self.seconds = process.seconds
            self._log += process.said()

    def said(self) -> str:
        text, self._log = self._log, ""
        return self._sandbox.tidy(text) if text else ""

    def leave(self) -> None:
        if self._process:
            self._sandbox.release(self._process)
            self._process = None
