"""Python players that run in the referee's own process, with no guard and no limit."""

import functools
import inspect
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

from helpings.core.engine import Engine
from helpings.core.errors import UsageError, storable
from helpings.core.faults import LOG_LIMIT, Foul
from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json, Move
from helpings.players import parameters
from helpings.players.entrant import Entrant
from helpings.players.host import Host
from helpings.players.instance import build


@dataclass(frozen=True, eq=False)
class ClassPlayer(Entrant):
    player: type = object
    local = True

    @classmethod
    def find(cls, game: Game, given: type | functools.partial[Any]) -> Self:
        partial = given if isinstance(given, functools.partial) else functools.partial(given)
        kind, values, methods = partial.func, partial.keywords, game.adapter.methods
        if not isinstance(kind, type) or partial.args:
            raise UsageError("A partial must be of a player's class, with named parameters only.")
        if not any(hasattr(kind, method) for method in methods):
            raise UsageError(f"The class {kind.__name__} has no method act(self, view).")
        try:
            player = parameters.applied(kind, values, methods)
        except Foul as foul:
            raise UsageError(foul.message) from None
        plain = {key: value for key, value in values.items() if isinstance(value, Real | str)}
        name = parameters.without_folders(kind.__name__ + parameters.spelt(plain))
        file = getattr(inspect.getmodule(kind), "__file__", None) or ""
        # A class can depend on anything in the caller's memory, so its games are never reused.
        return cls(name, name, secrets.token_hex(8), file, player=player)

    def sit(self, host: Host, start: Json) -> Mover:
        return LocalMover(
            lambda log: build(host.game.adapter, self.player, start, log, self.folder, False)
        )


class LocalMover(Mover):
    """`make` takes a function that writes to the seat's log, and builds what makes its moves."""

    def __init__(self, make: Callable[[Callable[[str], Any]], Callable[[bytes], Move]]) -> None:
        self._make = make
        self._answer: Callable[[bytes], Move] | None = None
        self._told = 0

    def move(self, engine: Engine, row: int) -> int:
        seen, self._told = engine.observe(row, self._told)
        try:
            self._answer = self._answer or self._make(self._write)
        except Foul:
            self.out = True
            raise
        began = time.perf_counter()  # asking for CPU time would add a sixth to a quick move
        try:
            return engine.action_of(row, self._answer(seen))
        finally:
            self.seconds = time.perf_counter() - began

    def _write(self, text: str) -> None:
        if len(self.log) <= LOG_LIMIT:
            self.log += storable(text)
