"""Seats any kind of entrant at a table, and keeps hosted ones warm between games."""

import contextlib
import logging
import math
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import loky

from helpings.core import streams
from helpings.core.errors import Foul, UsageError
from helpings.core.game import Game, Json, Move, Table
from helpings.core.movers import BuiltinMover, LocalMover
from helpings.core.pupil import Pupil
from helpings.core.referee import Mover, Notes, referee
from helpings.hosting import launch, runtimes
from helpings.hosting.entrants import Entrant
from helpings.hosting.host import Host, HostedMover
from helpings.hosting.limits import Limits
from helpings.hosting.loading import load

PROTOCOL = 1


def _at_home(entrant: Entrant) -> contextlib.AbstractContextManager[None]:
    """Under the debugger, a package still finds its data files by relative paths."""
    return contextlib.chdir(entrant.folder if entrant.folder == entrant.source else ".")


class Lobby:
    """With `debug`, Python files run in this process and nothing is timed."""

    def __init__(self, game: Game, limits: Limits, debug: bool = False) -> None:
        self.game, self.debug = game, debug
        self.limits = Limits(math.inf, limits.gigabytes) if debug else limits
        self._hosts: dict[str, Host] = {}
        self._warned = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._hosts:
            self._hosts.popitem()[1].close()

    def play(self, table: Table, seats: Sequence[Entrant], keys: streams.Keys, deal: int) -> Notes:
        return referee(table, [self.mover(e, table, i, keys, deal) for i, e in enumerate(seats)])

    def mover(
        self, entrant: Entrant, table: Table, seat: int, keys: streams.Keys, deal: int
    ) -> Mover:
        if entrant.kind == "builtin":
            return BuiltinMover(self.game.builtin(entrant.source))
        start = {
            "type": "start",
            "protocol": PROTOCOL,
            "game": self.game.name,
            "seat": seat,
            "size": table.size,
            "points": table.points(seat),
            "seed": streams.player_seed(keys, deal, seat),
        }
        if entrant.seat:
            return entrant.seat(start)
        if self.debug and entrant.kind == "python":
            return LocalMover(lambda write: self._debugged(entrant, start, write))
        return HostedMover(self._host(entrant), start)

    def _host(self, entrant: Entrant) -> Host:
        if entrant.version not in self._hosts:
            self._hosts[entrant.version] = Host(self.game, entrant, self.limits)
        return self._hosts[entrant.version]

    def _load_here(self, entrant: Entrant, seed: int) -> type:
        before = set(sys.modules)
        try:
            return load(self.game.package, Path(entrant.folder), entrant.entry, seed)
        finally:  # the next seat gets its own copy of the sibling modules too
            siblings = {Path(name).parts[0].removesuffix(".py") for name in entrant.files}
            for name in set(sys.modules) - before:
                if name.split(".")[0] in siblings:
                    del sys.modules[name]

    def _debugged(
        self, entrant: Entrant, start: Json, write: Callable[[str], Any]
    ) -> Callable[[Json], Move]:
        def echo(text: str) -> None:
            write(text)
            sys.stderr.write(text)

        with _at_home(entrant):
            player = self._load_here(entrant, start["seed"])
            pupil = Pupil(self.game.package, player, start, echo, entrant.folder, True)

        def move(message: Json) -> Move:
            with _at_home(entrant):
                return pupil.move(message)

        return move

    def vet(self, entrants: Sequence[Entrant]) -> list[str | None]:
        """For each entrant, why it does not load, if it does not."""
        hosted = {entrant.version: entrant for entrant in entrants if entrant.hosted}
        if hosted and not self._warned and (gaps := launch.unenforced()):
            self._warned = True
            logging.getLogger("helpings").warning(
                "Not enforced on this system: players can reach %s.", ", ".join(gaps)
            )
        if any(entrant.kind == "java" for entrant in entrants):
            runtimes.find_javac()  # the machine's fault, so no reason to leave an entry out
        with ThreadPoolExecutor(loky.cpu_count()) as pool:
            each = map if self.debug else pool.map
            reasons = dict(zip(hosted, each(self._vet, hosted.values()), strict=True))
        return [reasons.get(entrant.version) for entrant in entrants]

    def _vet(self, entrant: Entrant) -> str | None:
        try:
            if self.debug and entrant.kind == "python":
                with _at_home(entrant):
                    self._load_here(entrant, 0)
            elif entrant.kind != "command":
                mover = HostedMover(self._host(entrant), {"type": "load", "seed": 0})
                try:
                    mover.begin()
                finally:
                    mover.leave()
        except Foul as foul:
            reason = f"It does not load{f' ({foul.place})' if foul.place else ''}: {foul.message}"
            missing = foul.message.partition("No module named '")[2].rstrip("'").split(".")[-1]
            if missing and Path(entrant.folder, f"{missing}.py").is_file():
                reason += ". A player may not import a rival; move shared code to a third file."
            return reason
        except UsageError as error:
            return str(error)
        return None
