"""A Python player at work, in whichever process. Imports nothing compiled."""

import bdb
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from helpings.core.errors import shortened
from helpings.core.faults import Foul
from helpings.core.seat import Adapter, Json, Log, Move, Seat, private

_OURS = str(Path(__file__).parents[1])


def blame(error: BaseException, folder: str) -> NoReturn:
    """Turn what a player's code raised into a crash that points at its own lines in `folder`."""
    if isinstance(error, Foul | KeyboardInterrupt | bdb.BdbQuit):
        raise error
    every = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in every if not frame.filename.startswith((_OURS, "<frozen"))]
    own = [frame for frame in frames if frame.filename.startswith(folder)] or frames
    place = f"{Path(own[-1].filename).name}:{own[-1].lineno}" if own else ""
    if isinstance(error, SyntaxError) and error.lineno:
        place = f"{Path(error.filename or '').name}:{error.lineno}"
    if isinstance(error, SystemExit) and Path(every[-1].filename).name == "pdb.py":
        raise bdb.BdbQuit(place) from None  # that is how `breakpoint()` quits
    lines = traceback.format_exception_only(error)
    message = next((line for line in lines if not line.startswith(" ")), "").strip()
    if isinstance(error, SystemExit):
        message = f"{message}. Return a move instead of exiting."
    if isinstance(error, MemoryError):
        message = f"{message}. The player ran past its memory limit."
    if own and (name := _passed_over(error, Path(own[-1].filename).parent)):
        message = f"{message}. Python's own {name} was loaded before your {name}.py. Rename yours."
    trace = "".join(traceback.format_list(frames[-20:]) + lines)
    raise Foul("crash", shortened(message, 500), place, trace[-4000:]) from error


def _passed_over(error: BaseException, folder: Path) -> str | None:
    """The standard module that lacked a name, if the player has a file that is called the same."""
    name = error.name if isinstance(error, ImportError) else None
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        name = error.obj.__name__
    if name in sys.stdlib_module_names and (file := folder / f"{name}.py").exists():
        return name if getattr(sys.modules.get(name), "__file__", None) != str(file) else None
    return None


def build(
    adapter: type[Adapter],
    player: type,
    start: Json,
    log: Callable[[str], Any],
    folder: str,
    writable: bool,
) -> Callable[[bytes], Move]:
    """Construct a player from a `start` message. Returns what turns an observation into a move."""
    points = private(start["points"], writable)
    try:
        seat = Seat(start["seat"], start["size"], points, start["seed"], Log(log))
        built = adapter(player, seat, writable)
    except BaseException as error:
        blame(error, folder)
    return _Built(built, folder).move


@dataclass
class _Built:
    """Not a closure, so that a copy of an environment copies its company."""

    adapter: Adapter
    folder: str

    def move(self, observation: bytes) -> Move:
        try:
            return self.adapter.move(observation)
        except BaseException as error:
            blame(error, self.folder)
