"""pdb inside a player's confined process. What is typed reaches it over the line protocol."""

import bdb
import pdb
import signal
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import IO, Any

from helpings.core.faults import QUIT, Foul


class _Pdb(pdb.Pdb):
    def do_interact(self, arg: str) -> Any:
        """Its console reads the standard input, which for a player is empty."""
        usual, sys.stdin = sys.stdin, self.stdin
        try:
            return super().do_interact(arg)
        finally:
            sys.stdin = usual


class Debugger:
    def __init__(self, read_line: Callable[[], str], output: IO[str]) -> None:
        self._streams: Any = {"stdin": SimpleNamespace(readline=read_line), "stdout": output}
        self._crash: BaseException | None = None
        sys.breakpointhook = lambda *_, **__: self._pdb().set_trace(sys._getframe(1))
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def _pdb(self) -> pdb.Pdb:
        return _Pdb(**self._streams, nosigint=True, readrc=False)

    def caught(self, error: BaseException) -> Foul:
        self._crash = error.__cause__ if isinstance(error, Foul) else error
        if isinstance(error, KeyboardInterrupt):  # the way into an endless loop
            self.post_mortem()
        return error if isinstance(error, Foul) else Foul("crash", "", QUIT)

    def post_mortem(self) -> None:
        if self._crash and not isinstance(self._crash, bdb.BdbQuit):
            (session := self._pdb()).reset()
            session.interaction(None, self._crash.__traceback__)
