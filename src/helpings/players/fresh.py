"""Making a player's process as good as new, between two games."""

import _thread
import builtins
import functools
import gc
import logging
import os
import re
import signal
import sys
import weakref
from collections.abc import Callable
from types import ModuleType
from typing import Any

_ENVIRONMENT = vars(os.environ)["_data"]  # the plain dict within, which is far quicker to compare
_PUBLIC = re.compile(r"[^_.][^.]*(\.[^_.][^.]*)?")  # such as numpy or numpy.random


class Libraries:
    """The modules that are not the player's, and how many names each of the public ones has."""

    def __init__(self) -> None:
        self.names: dict[str, None] = {}
        self._public: list[str] = []
        self._namespaces: list[dict[str, Any]] = []
        self._sizes: list[int] = []

    def note_new(self) -> None:
        if len(sys.modules) != len(self.names):
            is_new = not self.names  # the process, which has no garbage worth the search
            for name in [name for name in sys.modules if name not in self.names]:
                self.names[name] = None
                if _PUBLIC.fullmatch(name):
                    self._public.append(name)
                    self._namespaces.append(_namespace(name))
                    self._sizes.append(len(self._namespaces[-1]))
            if not is_new:
                gc.collect()
            gc.freeze()  # so that later collections look only at the player's objects

    def unchanged(self) -> bool:
        """Apart from parts of themselves that are loaded on first use."""
        sizes, before = list(map(len, self._namespaces)), self._sizes
        self._sizes = sizes
        return sizes == before or all(
            _is_part_of(library, name, value)
            for library, namespace, old in zip(self._public, self._namespaces, before, strict=True)
            if len(namespace) > old
            for name, value in list(namespace.items())[old:]
        )


def _is_part_of(library: str, name: str, value: object) -> bool:
    home = str(getattr(value, "__module__", "")).split(".")[0]
    defined_there = callable(value) and home == library.split(".")[0]
    return defined_there or isinstance(value, ModuleType) or name == "__warningregistry__"


libraries = Libraries()


class Fresh:
    """How the process was before the player's code ran."""

    def __init__(self, folder: str) -> None:
        self._folder, self._place, self._path = folder, os.getcwd(), list(sys.path)
        self._environment, self._threads = dict(_ENVIRONMENT), _thread._count()
        self._print = builtins.print
        found = os.walk(os.path.relpath(folder))
        self._files = [os.path.join(at, name) for at, _, names in found for name in ["", *names]]
        self._dates = self._file_dates()
        self._class: Callable[[], object] = lambda: None  # the last game's, until it is freed
        self._is_held = False  # a library has kept a class, and may let it go at any time
        libraries.note_new()

    def note(self, player: Any) -> None:
        """This game's class, which may come with parameters."""
        self._class = weakref.ref(player.func if type(player) is functools.partial else player)

    def restore(self) -> bool:
        """Drop what is left of the player's modules. False if it has left other traces."""
        os.chdir(self._place)
        builtins.print = self._print  # replays compare only moves, so they would miss a wrapper
        for logger in (logging.root, *logging.root.manager.loggerDict.values()):
            if isinstance(logger, logging.Logger) and logger.handlers:  # or each game adds its own
                logger.handlers = [h for h in logger.handlers if type(h) is logging.NullHandler]
        if len(sys.modules) != len(libraries.names):
            new = [name for name in sys.modules if name not in libraries.names]
            for name in list(filter(self._is_own, new)):
                del sys.modules[name]
            libraries.note_new()
        self._free_old_games()
        sys.path[:] = self._path
        if hasattr(signal, "alarm"):
            signal.alarm(0)
        return (
            _thread._count() == self._threads
            and self._environment == _ENVIRONMENT
            and libraries.unchanged()
            and self._dates == self._file_dates()  # the run looked before those were freed
        )

    def _free_old_games(self) -> None:
        """Now, and not in the next game: objects take memory, and may write as they are freed.

        A full collection would add a tenth to a quick game. It is needed only if the class has
        outlived a young one, as it does whenever anything that the game made has grown old.
        """
        gc.collect(0)
        if self._is_held or self._class():
            gc.collect()
            self._is_held |= self._class() is not None

    def _file_dates(self) -> list[float]:
        try:
            return [os.stat(path).st_mtime for path in self._files]
        except OSError:
            return []

    def _is_own(self, name: str) -> bool:
        namespace = _namespace(name)
        places = [namespace.get("__file__"), *(namespace.get("__path__") or ())]
        return any(
            os.path.exists(p) and os.path.abspath(p).startswith(self._folder)
            for p in map(str, places)
        )


def _namespace(module: str) -> dict[str, Any]:
    return getattr(sys.modules.get(module), "__dict__", {})
