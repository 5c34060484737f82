"""Seats any kind of player in a game, and keeps the hosted ones' sandboxes between games."""

import contextlib
import functools
import inspect
import logging
import math
import os
import threading
from collections.abc import Callable, Collection, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Self

import loky

from helpings import games
from helpings.core import streams
from helpings.core.engine import OUTSIDER, Engine
from helpings.core.errors import MachineError, UsageError
from helpings.core.game import Game
from helpings.core.referee import Mover, Notes, referee
from helpings.core.seat import Json
from helpings.players import generators, sources
from helpings.sandbox import machine
from helpings.sandbox.limits import Limits
from helpings.sandbox.pool import Pool
from helpings.sandbox.program import python_libraries
from helpings.sandbox.sandbox import Sandbox

if TYPE_CHECKING:
    from helpings.players.entrant import Entrant
    from helpings.players.hosted import HostedPlayer

PROTOCOL = 1


class Host:
    """With `debug`, Python files run in this process and nothing is timed.

    `isolated` has the versions whose games each need a new process. `code` is a folder that has
    the players' files already, by version.
    """

    def __init__(
        self,
        game: Game,
        limits: Limits,
        debug: bool = False,
        isolated: Collection[str] = (),
        code: Path | None = None,
    ) -> None:
        self.game, self.debug = game, debug
        self.limits = Limits(math.inf, limits.gigabytes) if debug else limits
        self.deal: Hashable = None  # of the game that is being seated
        self.private: list[Path] = []  # folders that no player may be able to read
        self.sandboxes: dict[str, Sandbox] = {}  # by version
        self._isolated, self._code = isolated, code
        self._pool: Pool | None = None
        self._lock, self._warned = threading.Lock(), False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        pool, self._pool, self.sandboxes = self._pool, None, {}
        if pool:
            pool.close()

    def play(self, engine: Engine, seated: Sequence[Entrant]) -> Notes:
        """Play the game in an engine's first row."""
        engine.lineups[0] = [entrant.builtin for entrant in seated]
        seats = [seat for seat, entrant in enumerate(seated) if entrant.builtin == OUTSIDER]
        movers = {seat: self.sit(seated[seat], engine, seat) for seat in seats}
        local = [seat for seat in seats if seated[seat].local]
        with (
            self._pool.on_one_core() if self._pool else contextlib.nullcontext(),
            generators.OwnGenerators() if local else contextlib.nullcontext(),
        ):
            if local:  # classes share them, as a swap at each move would cost more than the move
                generators.seed(self.start_message(engine, local[0])["seed"])
            return referee(engine, 0, movers)

    def sit(self, entrant: Entrant, engine: Engine, seat: int, row: int = 0) -> Mover:
        self.deal = engine.keys.item(row, streams.DEALER), engine.deals.item(row)
        return entrant.sit(self, self.start_message(engine, seat, row))

    def start_message(self, engine: Engine, seat: int, row: int = 0) -> Json:
        return {
            "id": 0,
            "type": "start",
            "protocol": PROTOCOL,
            "game": self.game.name,
            "seat": seat,
            "size": engine.size,
            "points": engine.points(row, seat),
            "seed": streams.player_seed(engine.keys[row], engine.deals.item(row), seat),
        }

    def _the_pool(self) -> Pool:
        with self._lock:
            self._pool = self._pool or Pool()
            return self._pool

    def unpacked(self, player: HostedPlayer) -> Path:
        """A folder with a copy of the player's files."""
        root = self._the_pool().root
        code = (self._code or root) / player.version
        if not code.exists():
            sources.write(player.files, code, root.parent.glob(f"helpings-*/{player.version}"))
        return code

    def sandbox(self, player: HostedPlayer) -> Sandbox:
        if player.version not in self.sandboxes:
            if player.needs_guards:  # on a cluster, each worker must have them
                machine.require_guards()
            program = player.program(self.game, self.limits, self.unpacked(player))
            program.hidden = _builtins_code()
            if self.private:
                machine.require_private([*self.private, self._the_pool().root], program)
            alone = player.version in self._isolated
            self.sandboxes[player.version] = Sandbox(self._the_pool(), program, self.limits, alone)
        return self.sandboxes[player.version]

    def failed_replays(self, at_end: bool = False) -> list[str]:
        """The versions that have failed one. `at_end` first plays any replays that are waiting."""
        for sandbox in self.sandboxes.values() if at_end else ():
            sandbox.replays.check()
        return [version for version, sandbox in self.sandboxes.items() if sandbox.replays.failed]

    def try_each[T](
        self, entrants: Sequence[Entrant], attempt: Callable[[Entrant], T]
    ) -> list[T | UsageError]:
        """For each entrant, what an attempt returns or why it fails. One serves for all copies."""
        if not self._warned and any(e.hosted for e in entrants) and (gaps := machine.unenforced()):
            self._warned = True
            logging.getLogger("helpings").warning(
                "Not enforced on this system: players can reach %s.", ", ".join(gaps)
            )

        def outcome(entrant: Entrant) -> T | UsageError:
            try:
                return attempt(entrant)
            except MachineError:
                raise
            except UsageError as error:
                return error

        distinct = {entrant.version: entrant for entrant in entrants}
        with ThreadPoolExecutor(loky.cpu_count()) as pool:
            outcomes = (map if self.debug else pool.map)(outcome, distinct.values())
            by_version = dict(zip(distinct, outcomes, strict=True))
        return [by_version[entrant.version] for entrant in entrants]


@functools.cache
def _builtins_code() -> list[str]:
    """No player may read it, here or in another installed copy, or it could be the champion."""
    paths = {
        game.builtins_code.resolve()
        for game in games.every()
        if not Path(inspect.getfile(game.adapter)).is_relative_to(game.builtins_code)
    }
    ours = Path(games.__file__).resolve().parents[1]
    sites = [site for lib in python_libraries() for site in Path(lib).glob("python*/*-packages")]
    sites += map(Path, python_libraries())
    copies = {s / p.relative_to(ours) for s in sites for p in paths if p.is_relative_to(ours)}
    return sorted({str(path.resolve()) for path in paths | copies if os.path.exists(path)})
