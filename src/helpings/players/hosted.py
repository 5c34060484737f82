"""Players that run in a sandbox and speak the line protocol."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json
from helpings.players import tryout
from helpings.players.entrant import Entrant
from helpings.players.host import Host
from helpings.players.mover import HostedMover
from helpings.sandbox.limits import Limits
from helpings.sandbox.program import Program


@dataclass(frozen=True, eq=False)
class HostedPlayer(Entrant):
    entry: Sequence[str] = ()  # the Python files to run, the Java class, or the command's words
    beside: Sequence[str] = ()  # the names of what lay next to its file, and is not its own
    hosted = True

    @abstractmethod
    def program(self, game: Game, limits: Limits, code: Path) -> Program: ...

    def blank(self) -> Self | None:
        """A player of its kind with none of its code, if there is such a thing."""
        return None

    def sit(self, host: Host, start: Json) -> Mover:
        return HostedMover(host.sandbox(self), start, host.deal, host.game, self.beside)

    def constructed(self, host: Host, starts: Sequence[Json]) -> Self:
        loaded = self.loaded(host)
        tryout.construct(self, host, starts)
        return loaded
