"""Python players that run in the referee's own process, with no guard and no limit."""

import inspect
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from helpings.core.engine import Engine
from helpings.core.errors import UsageError, storable
from helpings.core.faults import Foul
from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json, Move
from helpings.players.entrant import Entrant
from helpings.players.host import Host
from helpings.players.instance import build


@dataclass(frozen=True, eq=False)
class ClassPlayer(Entrant):
    player: type = object
    portable = False

    @classmethod
    def find(cls, game: Game, player: type) -> Self:
        if not any(hasattr(player, method) for method in game.adapter.methods):
            raise UsageError(f"The class {player.__name__} has no method act(self, view).")
        # A class can depend on anything in the caller's memory, so its games are never reused.
        return cls(player.__name__, player.__name__, secrets.token_hex(8), player=player)

    def sit(self, host: Host, start: Json) -> Mover:
        file = getattr(inspect.getmodule(self.player), "__file__", None) or ""
        return LocalMover(
            lambda log: build(host.game.adapter, self.player, start, log, file, False)
        )


class LocalMover(Mover):
    """`make` takes a function that writes to the seat's log, and builds what makes its moves."""

    def __init__(self, make: Callable[[Callable[[str], Any]], Callable[[Json], Move]]) -> None:
        self._make = make
        self._answer: Callable[[Json], Move] | None = None
        self._told = 0
        self._lines: list[str] = []

    def move(self, engine: Engine, row: int) -> Move:
        seen, self._told = engine.observe(row, self._told)
        try:
            self._answer = self._answer or self._make(self._lines.append)
        except Foul:
            self.out = True
            raise
        began = time.thread_time()
        try:
            return self._answer(seen)
        finally:
            self.seconds = time.thread_time() - began

    def said(self) -> str:
        text = storable("".join(self._lines))
        self._lines.clear()
        return text
