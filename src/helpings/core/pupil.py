"""A Python player at work, in whichever process. Imports nothing compiled."""

import bdb
import contextlib
import traceback
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from helpings.core.errors import Foul
from helpings.core.game import Json, Move
from helpings.core.seat import Log, Seat, private

_OURS = str(Path(__file__).parents[1])


@contextlib.contextmanager
def blamed(folder: str) -> Iterator[None]:
    """Turn what a player's code raises into a crash that points at its own lines in `folder`."""
    try:
        yield
    except (Foul, KeyboardInterrupt, bdb.BdbQuit):
        raise
    except BaseException as error:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if not frame.filename.startswith((_OURS, "<frozen", contextlib.__file__))
        ]
        own = [frame for frame in frames if frame.filename.startswith(folder)] or frames
        place = f"{Path(own[-1].filename).name}:{own[-1].lineno}" if own else ""
        if isinstance(error, SyntaxError):
            place = f"{Path(error.filename or '').name}:{error.lineno}"
        lines = traceback.format_exception_only(error)
        message = next((line for line in lines if not line.startswith(" ")), "").strip()
        if isinstance(error, SystemExit):
            message = f"{message}. Return a move instead of exiting."
        if isinstance(error, MemoryError):
            message = f"{message}. The player ran past its memory limit."
        trace = "".join(traceback.format_list(frames[-20:]) + lines)
        raise Foul("crash", message[:500], place, trace[-4000:]) from error


class Pupil:
    """Builds a player from a `start` message, then answers `act` messages."""

    def __init__(
        self,
        package: str,
        player: type,
        start: Json,
        write: Callable[[str], Any],
        folder: str,
        writable: bool,
    ) -> None:
        points, rng = private(start["points"], writable), np.random.default_rng(start["seed"])
        seat = Seat(start["seat"], start["size"], points, rng, Log(write))
        self._folder = folder
        with blamed(folder):
            self._adapter = import_module(f"{package}.adapter").Adapter(player, seat, writable)

    def move(self, message: Json) -> Move:
        try:
            return self._adapter.move(message)
        except BaseException:
            with blamed(self._folder):  # entered only when needed: this runs for every move
                raise
