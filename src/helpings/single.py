"""One game."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from helpings import games
from helpings.core import replay, streams
from helpings.core.errors import UsageError
from helpings.core.files import read_json
from helpings.core.game import Game, Json
from helpings.core.referee import Fault, Notes
from helpings.hosting import roster
from helpings.hosting.entrants import Player
from helpings.hosting.limits import Limits
from helpings.hosting.lobby import Lobby


@dataclass(frozen=True)
class Result:
    players: list[str]
    scores: list[float]
    individual: list[int] | None  # each seat's own points, where its score counts others' too
    faults: list[Fault]
    seed: int
    replay: Json = field(repr=False)
    notes: Notes = field(repr=False)  # logs and timings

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
    rules, players = games.load(game), roster.as_list(players)
    seed = streams.choose_seed(seed)
    setting = rules.setting(len(players), **options)
    keys = streams.keys(seed, setting.spec)
    cards = rules.deal(setting, keys, 0) if deal is None else _given(rules, deal, options)
    table = rules.table(cards, keys, 0)
    if table.size != len(players):
        raise UsageError(f"The deal has {table.size} seats, so name that many players.")
    with Lobby(rules, Limits(time_limit, memory_limit), debug) as lobby:
        entrants = roster.seated(lobby, players)
        notes = lobby.play(table, entrants, keys, 0)
    names = [entrant.name for entrant in entrants]
    record = replay.write(table, names, notes)
    individual = record.get("individual")
    return Result(names, record["scores"], individual, notes.faults, seed, record, notes)


def _given(rules: Game, deal: Mapping[str, Any] | str | os.PathLike[str], options: Json) -> Any:
    cards = dict(deal) if isinstance(deal, Mapping) else read_json(deal, "deal")
    cards = cards.get("deal", cards) if isinstance(cards, dict) else cards
    for name, value in options.items():
        if value is not None and not (isinstance(cards, dict) and cards.get(name) == value):
            raise UsageError(f"A deal fixes the whole game of {rules.title}. Leave out {name}.")
    return cards
