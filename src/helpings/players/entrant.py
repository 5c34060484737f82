"""What every kind of player is, once it has been found. And the built-in kind."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from helpings.core.engine import OUTSIDER, Engine
from helpings.core.errors import UsageError
from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json
from helpings.players import sources
from helpings.players.host import Host


@dataclass(frozen=True, eq=False)
class Entrant(ABC):
    name: str
    source: str  # a PLAYER that finds it again
    version: str  # a hash of its code
    folder: str = ""  # where its files are, if they lie on disk as it needs them
    files: sources.Files = field(default_factory=dict, repr=False)
    builtin: int = OUTSIDER  # its number in the engine
    needs_guards: bool = False  # it came with a class, and nobody has vouched for it
    parameters: Mapping[str, str] = field(default_factory=dict)  # as they were typed

    hosted: ClassVar[bool] = False  # it runs in a sandbox, under limits
    local: ClassVar[bool] = False  # it is an object in the caller's own memory

    @abstractmethod
    def sit(self, host: Host, start: Json) -> Mover:
        """Take a seat for one game."""

    def with_parameters(self, typed: Mapping[str, str]) -> Self:
        raise UsageError(f"{self.name} takes no parameters. Only a player in Python does.")

    def loaded(self, host: Host) -> Self:
        """Itself, with whatever it has compiled. Raises `UsageError` if it cannot play."""
        return self

    def constructed(self, host: Host, starts: Sequence[Json]) -> Self:
        """As `loaded`, but it must also be able to start one of these games."""
        return self.loaded(host)

    def code(self) -> object:
        """Equal for two entrants that must play alike."""
        return self.version


@dataclass(frozen=True, eq=False)
class Unplayable(Entrant):
    """A submission in which no player was found."""

    reason: str = ""

    def sit(self, host: Host, start: Json) -> Mover:
        raise UsageError(self.reason)

    def loaded(self, host: Host) -> Self:
        raise UsageError(self.reason)


class BuiltinPlayer(Entrant):
    @classmethod
    def find(cls, game: Game, name: str) -> Self:
        version = sources.digest(_read(game.builtins_code), [name])
        return cls(name, name, version, builtin=game.builtin(name))

    def sit(self, host: Host, start: Json) -> Mover:
        return _BuiltinMover(self.builtin)


@dataclass
class _BuiltinMover(Mover):
    """For the debugger. In a game the engine makes a built-in's moves without asking."""

    builtin: int

    def move(self, engine: Engine, row: int) -> int:
        return engine.advice(row, self.builtin)


_read = functools.cache(sources.whole_folder)
