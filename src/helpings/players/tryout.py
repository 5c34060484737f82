"""Trying a hosted player before the games, on a deal that no game has."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from helpings.core import streams
from helpings.core.engine import Engine
from helpings.core.errors import MachineError, UsageError
from helpings.core.faults import Foul
from helpings.core.game import Setting
from helpings.core.seat import Json
from helpings.players import sources, tree
from helpings.players.host import Host
from helpings.players.mover import HostedMover
from helpings.sandbox.limits import Limits
from helpings.sandbox.scratch import LARGE_FILE

if TYPE_CHECKING:
    from helpings.players.hosted import HostedPlayer
    from helpings.players.python import PythonPlayer

LOAD = {"type": "load", "seed": 0, "caching": True}
_TO_COMPILE, _AT_ONCE = 60, 0.1  # CPU seconds
_KEYS = streams.keys(0)  # a game's keys depend on its setting too


@contextlib.contextmanager
def refusing(what: str) -> Iterator[None]:
    try:
        yield
    except Foul as foul:
        place = f" ({foul.place})" if foul.place else ""
        said = foul.trace.strip().splitlines()[-1:] if foul.kind == "died" else []
        words = "".join(f" It last printed: {line[:300]}" for line in said)
        raise UsageError(f"{what}{place}: {foul.message}{words}") from None


@contextlib.contextmanager
def begun(
    player: HostedPlayer, host: Host, start: Json, limits: Limits | None = None
) -> Iterator[HostedMover]:
    """A process that has answered its first request. It plays no game afterwards."""
    mover = HostedMover(host.sandbox(player), dict(start), None, host.game, player.beside, limits)
    try:
        try:
            mover.begin()
        except Foul as foul:
            if foul.kind != "crash":
                _check_machine(player, host)
            raise
        yield mover
    finally:
        mover.dismiss()


def _check_machine(player: HostedPlayer, host: Host) -> None:
    """A process that never answered is its player's fault only if one with no such code answers."""
    if blank := player.blank():
        mover = HostedMover(host.sandbox(blank), dict(LOAD), None, host.game, ())
        try:
            mover.begin()
        except Foul as foul:
            if foul.kind != "crash":
                said = " ".join([foul.message, *foul.trace.strip().splitlines()[-2:]])
                raise MachineError(
                    f"This machine cannot start even a sound player. {said}"
                ) from None
        finally:
            mover.dismiss()


def starts(host: Host, grid: Sequence[Setting]) -> list[Json]:
    """For the first and last seats of the first and last settings."""
    found = []
    for deal, (setting, seat) in enumerate((s, i) for i in (0, -1) for s in (grid[0], grid[-1])):
        engine = host.game.dealt(setting, _KEYS, deal)
        found.append(host.start_message(engine, seat % setting.size))
    return found


def construct(player: HostedPlayer, host: Host, starts: Sequence[Json]) -> None:
    """Refuse a player that fails every one of the starts. Any less is a matter for the games."""
    with refusing("It cannot be constructed"):
        for start in starts:
            try:
                with begun(player, host, start):
                    return
            except Foul as foul:
                if start is starts[-1] or (foul.kind == "timeout" and start is not starts[0]):
                    raise


def compile_once(player: PythonPlayer, host: Host, starts: Sequence[Json]) -> sources.Files:
    """Load a Python player, and construct it for any `starts`.

    Returns its compiled code, which every game's folder then has.
    """
    uses_numba, caches = "numba" in player.libraries, sources.Files()
    is_slow = uses_numba or any(
        path.endswith(".py") and len(text) > LARGE_FILE for path, text in player.files.items()
    )
    patient = Limits(max(host.limits.seconds, _TO_COMPILE / 5), host.limits.gigabytes)

    def keep(mover: HostedMover) -> None:
        new = {path: text for path, text in _caches(player, mover).items() if path not in caches}
        sources.write(new, host.unpacked(player))
        caches.update(new)

    with refusing("It does not load"):
        with begun(player, host, LOAD, patient if is_slow else None) as mover:
            if not uses_numba:
                keep(mover)
            if starts and not is_slow and mover.can_start(starts[0], _AT_ONCE):
                return caches  # which spares most players a second process
        if uses_numba:
            engine = host.game.dealt(host.game.setting(), _KEYS, 0)
            start = host.start_message(engine, 0) | {"caching": True}
            patient = Limits(patient.to_start, patient.gigabytes)
            with contextlib.suppress(Foul), begun(player, host, start, patient) as mover:
                _practise(host, engine, mover)
                keep(mover)
        if is_slow:
            with begun(player, host, LOAD):
                pass
    construct(player, host, starts)
    return caches


def _practise(host: Host, engine: Engine, mover: HostedMover) -> None:
    """Numba compiles a function when it is first called, so play a game in the first seat."""
    baseline = host.game.builtin(host.game.baseline)
    while (seat := engine.movers.item(0)) >= 0 and mover.spent < _TO_COMPILE:
        action = engine.advice(0, baseline)
        if seat == 0:
            with contextlib.suppress(Foul):
                action = engine.allowed(0, mover.move(engine, 0))
            if not mover.scratch:
                raise Foul("died", "")
        engine.play(0, action)


def _caches(player: PythonPlayer, mover: HostedMover) -> sources.Files:
    folders = {os.path.dirname(path) for path in player.files if path.endswith(".py")}
    scratch = Path(mover.scratch or "")
    paths = [
        path
        for folder in sorted(folders)
        for path in sorted((scratch / folder / "__pycache__").glob("*"))
        if path.suffix in (".pyc", ".nbi", ".nbc") and path.is_file()
    ]
    tree.check_size(sum(path.stat().st_size for path in paths), len(paths))
    try:
        return {path.relative_to(scratch).as_posix(): path.read_bytes() for path in paths}
    except OSError:  # its own doing
        return {}
