"""Seats any kind of player in a game, and keeps the hosted ones' sandboxes between games."""

import contextlib
import logging
import math
import threading
from collections.abc import Collection, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Self

import loky

from helpings.core import streams
from helpings.core.engine import OUTSIDER, Engine
from helpings.core.game import Game
from helpings.core.referee import Mover, Notes, referee
from helpings.players import sources
from helpings.sandbox import launch
from helpings.sandbox.limits import Limits
from helpings.sandbox.pool import Pool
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

    def play(self, engine: Engine, seated: Sequence["Entrant"]) -> Notes:
        """Play the game in an engine's first row."""
        engine.lineups[0] = [entrant.builtin for entrant in seated]
        seats = [seat for seat, entrant in enumerate(seated) if entrant.builtin == OUTSIDER]
        movers = {seat: self.sit(seated[seat], engine, seat) for seat in seats}
        with self._pool.on_one_core() if self._pool else contextlib.nullcontext():
            return referee(engine, 0, movers)

    def sit(self, entrant: "Entrant", engine: Engine, seat: int) -> Mover:
        start = {
            "id": 0,
            "type": "start",
            "protocol": PROTOCOL,
            "game": self.game.name,
            "seat": seat,
            "size": engine.size,
            "points": engine.points(0, seat),
            "seed": streams.player_seed(engine.keys[0], engine.deals.item(0), seat),
        }
        self.deal = engine.keys.item(0, streams.DEALER), engine.deals.item(0)
        return entrant.sit(self, start)

    def sandbox(self, player: "HostedPlayer") -> Sandbox:
        if player.version not in self.sandboxes:
            with self._lock:
                pool = self._pool = self._pool or Pool()
            code = (self._code or pool.root) / player.version
            if not self._code:
                others = pool.root.parent.glob(f"helpings-*/{player.version}")
                sources.write(player.files, code / player.home, (c / player.home for c in others))
            program = player.program(self.game, self.limits, code)
            isolated = player.version in self._isolated
            self.sandboxes[player.version] = Sandbox(pool, program, self.limits, isolated)
        return self.sandboxes[player.version]

    def failed_replays(self, at_end: bool = False) -> list[str]:
        """The versions that have failed one. `at_end` first plays any replays that are waiting."""
        for sandbox in self.sandboxes.values() if at_end else ():
            sandbox.replays.check()
        return [version for version, sandbox in self.sandboxes.items() if sandbox.replays.failed]

    def load_errors(self, entrants: Sequence["Entrant"]) -> list[str | None]:
        """For each entrant, why it cannot play, if it cannot."""
        hosted = {entrant.version: entrant for entrant in entrants if entrant.hosted}
        if hosted and not self._warned and (gaps := launch.unenforced()):
            self._warned = True
            logging.getLogger("helpings").warning(
                "Not enforced on this system: players can reach %s.", ", ".join(gaps)
            )
        with ThreadPoolExecutor(loky.cpu_count()) as pool:
            each = map if self.debug else pool.map
            errors = each(lambda entrant: entrant.load_error(self), hosted.values())
            by_version = dict(zip(hosted, errors, strict=True))
        return [by_version.get(entrant.version) for entrant in entrants]
