"""Players that move inside the referee's own process."""

import time
from collections.abc import Callable
from typing import Any

from helpings.core.errors import Foul, storable
from helpings.core.game import Json, Move, Table


class BuiltinMover:
    seconds = 0.0
    out = False

    def __init__(self, builtin: int) -> None:
        self._builtin = builtin

    def move(self, table: Table) -> Move:
        return table.advice(self._builtin)

    def said(self) -> str:
        return ""

    def leave(self) -> None:
        pass


class LocalMover:
    """A Python player with no guard and no limit: a class, or a file under the debugger.

    `make` takes a function that writes to the seat's log, and builds what answers its messages.
    """

    def __init__(self, make: Callable[[Callable[[str], Any]], Callable[[Json], Move]]) -> None:
        self.seconds, self.out = 0.0, False
        self._make = make
        self._answer: Callable[[Json], Move] | None = None
        self._told = 0
        self._lines: list[str] = []

    def move(self, table: Table) -> Move:
        message, self._told = table.message(self._told)
        try:
            self._answer = self._answer or self._make(self._lines.append)
        except Foul:
            self.out = True
            raise
        began = time.thread_time()
        try:
            return self._answer(message)
        finally:
            self.seconds = time.thread_time() - began

    def said(self) -> str:
        text = storable("".join(self._lines))
        self._lines.clear()
        return text

    def leave(self) -> None:
        pass
