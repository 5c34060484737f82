"""A Python player at work, in whichever process. Imports nothing compiled."""

import bdb
import contextlib
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from helpings.core.faults import Foul
from helpings.core.seat import Adapter, Json, Log, Move, Seat, private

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


def build(
    adapter: type[Adapter],
    player: type,
    start: Json,
    log: Callable[[str], Any],
    folder: str,
    writable: bool,
) -> Callable[[Json], Move]:
    """Construct a player from a `start` message. Returns what turns an observation into a move."""
    points, rng = private(start["points"], writable), np.random.default_rng(start["seed"])
    with blamed(folder):
        built = adapter(player, Seat(start["seat"], start["size"], points, rng, Log(log)), writable)

    def move(observation: Json) -> Move:
        try:
            return built.move(observation)
        except BaseException:
            with blamed(folder):  # entered only when needed: this runs for every move
                raise

    return move
