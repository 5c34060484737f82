"""Seats any kind of player in a game, and keeps the hosted ones' sandboxes between games."""

import functools
import logging
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Self

import loky

from helpings.core import streams
from helpings.core.engine import OUTSIDER, Engine
from helpings.core.game import Game
from helpings.core.referee import Mover, Notes, referee
from helpings.sandbox import launch
from helpings.sandbox.limits import Limits
from helpings.sandbox.sandbox import Sandbox

if TYPE_CHECKING:
    from helpings.players.entrant import Entrant
    from helpings.players.hosted import HostedPlayer

PROTOCOL = 1


class Host:
    """With `debug`, Python files run in this process and nothing is timed."""

    def __init__(self, game: Game, limits: Limits, debug: bool = False) -> None:
        self.game, self.debug = game, debug
        self.limits = Limits(math.inf, limits.gigabytes) if debug else limits
        self._sandboxes: dict[str, Sandbox] = {}
        self._warned = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._sandboxes:
            self._sandboxes.popitem()[1].close()

    def play(self, engine: Engine, seated: Sequence["Entrant"]) -> Notes:
        """Play the game in an engine's first row."""
        engine.lineups[0] = [entrant.builtin for entrant in seated]
        seats = [seat for seat, entrant in enumerate(seated) if entrant.builtin == OUTSIDER]
        return referee(engine, 0, {seat: self.sit(seated[seat], engine, seat) for seat in seats})

    def sit(self, entrant: "Entrant", engine: Engine, seat: int) -> Mover:
        start = {
            "type": "start",
            "protocol": PROTOCOL,
            "game": self.game.name,
            "seat": seat,
            "size": engine.size,
            "points": engine.points(0, seat),
            "seed": streams.player_seed(engine.keys[0], engine.deals.item(0), seat),
        }
        return entrant.sit(self, start)

    def sandbox(self, player: "HostedPlayer") -> Sandbox:
        if player.version not in self._sandboxes:
            program = functools.partial(player.program, self.game, self.limits)
            sandbox = Sandbox(player.files, player.home, program, self.limits)
            self._sandboxes[player.version] = sandbox
        return self._sandboxes[player.version]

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
