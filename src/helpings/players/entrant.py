"""What every kind of player is, once it has been found. And the built-in kind."""

import functools
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Self

from helpings.core.engine import OUTSIDER, Engine
from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json, Move
from helpings.players import sources
from helpings.players.host import Host


@dataclass(frozen=True, eq=False)
class Entrant(ABC):
    name: str
    source: str  # a PLAYER that finds it again
    version: str  # a hash of its code
    folder: str = "player"  # where its files came from
    files: sources.Files = field(default_factory=dict, repr=False)
    builtin: int = OUTSIDER  # its number in the engine

    hosted: ClassVar[bool] = False  # it runs in a sandbox, under limits
    local: ClassVar[bool] = False  # it is an object in the caller's own memory

    @abstractmethod
    def sit(self, host: Host, start: Json) -> Mover:
        """Take a seat for one game."""

    def load_error(self, host: Host) -> str | None:
        """Why it cannot play, if it cannot."""
        return None

    def code(self) -> object:
        """Equal for two entrants that must play alike."""
        return self.version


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

    def move(self, engine: Engine, row: int) -> Move:
        return engine.spell(engine.advice(row, self.builtin))


@functools.cache
def _read(path: Path) -> sources.Files:
    return sources.whole_folder(path) if path.is_dir() else {path.name: path.read_bytes()}
