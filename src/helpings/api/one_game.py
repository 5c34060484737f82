"""One game."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from helpings import games
from helpings.core import deals, replay, streams
from helpings.core.errors import UsageError
from helpings.core.faults import Fault
from helpings.core.game import Game
from helpings.core.referee import Notes
from helpings.core.seat import Json
from helpings.players import roster
from helpings.players.find import Player
from helpings.players.host import Host
from helpings.sandbox.limits import Limits


@dataclass(frozen=True)
class Result:
    players: list[str]
    scores: list[float]
    faults: list[Fault]
    seed: int
    replay: Json = field(repr=False)
    notes: Notes = field(repr=False)  # logs and timings

    def __getattr__(self, column: str) -> Any:
        """A game's own figure for each seat. None in a game that does not have it."""
        if column not in [each.name for game in games.every() for each in game.columns]:
            raise AttributeError(f"A Result has no attribute {column!r}.")
        return self.replay.get(column)

    def _repr_html_(self) -> str:
        from helpings.web.viewer import view

        return view(self.replay)._repr_html_()


def play(
    game: str,
    players: Sequence[Player],
    *,
    seed: int | None = None,
    deal: Mapping[str, Any] | str | os.PathLike[str] | None = None,
    time_limit: float = Limits.seconds,
    memory_limit: float = Limits.gigabytes,
    debug: bool = False,
    **options: Any,
) -> Result:
    """Play one game, with a player for each seat.

    `options` are the game's own: `flavors`, or `bowl` and `market`. `deal` is a deal or a replay,
    or the path of one. With `debug`, Python files run in this process and nothing is timed.
    """
    chosen, players = games.load(game), roster.as_list(players)
    seed, setting = streams.choose_seed(seed), chosen.setting(len(players), **options)
    keys = streams.keys(seed, setting.spec)
    with Host(chosen, Limits(time_limit, memory_limit), debug) as host:
        entrants = roster.seated(host, players)  # first, as a wrong name should not wait to compile
        if deal is None:
            engine = chosen.dealt(setting, keys, 0)
        else:
            engine = chosen.engine().with_deal(_given(chosen, deal, options), keys)
        if engine.size != len(players):
            raise UsageError(f"The deal has {engine.size} seats, so name that many players.")
        notes = host.play(engine, entrants)
    names = [entrant.name for entrant in entrants]
    played = replay.write(engine, names, notes)
    return Result(names, played["scores"], notes.faults, seed, played, notes)


def _given(game: Game, deal: Mapping[str, Any] | str | os.PathLike[str], options: Json) -> Any:
    given = deals.given(deal)
    for name, value in options.items():
        if value is not None and not (isinstance(given, dict) and given.get(name) == value):
            raise UsageError(f"A deal fixes the whole game of {game.title}. Leave out {name}.")
    return given
