"""Trying one player on a game's awkward settings."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from helpings.core import streams
from helpings.core.engine import Keys
from helpings.core.faults import Fault
from helpings.core.game import Game, Setting
from helpings.core.seat import Json
from helpings.players import roster
from helpings.players.entrant import Entrant
from helpings.players.find import Player, find
from helpings.players.host import Host
from helpings.sandbox import replays
from helpings.sandbox.limits import Limits


@dataclass
class Trial:
    player: str
    labels: Json
    games: int
    score: float
    builtins: dict[str, float]  # their scores in the same seats
    slowest: float
    faults: list[Fault]


def run_trials(game: Game, player: Player, limits: Limits, seed: int) -> Iterator[Trial]:
    with Host(game, limits) as host:
        [entrant], settings = roster.seated(host, [player]), game.awkward or [{}]
        for number, options in enumerate(settings, 1):
            logging.getLogger("helpings").info("Setting %d of %d...", number, len(settings))
            yield _trial(host, entrant, game.setting(**options), streams.choose_seed(seed))
        if host.failed_replays(at_end=True):
            logging.getLogger("helpings").warning("%s %s", entrant.name, replays.FAILED)


def _seats(game: Game, setting: Setting, keys: Keys) -> Iterator[tuple[int, int]]:
    """Some deals, each with the seats that move first and last among baseline players."""
    for deal in range(max(min(game.deals // 20, 1000 // setting.size), 1)):
        engine, order = game.dealt(setting, keys, deal), []
        while (seat := engine.movers.item(0)) >= 0:
            order.append(seat)
            engine.play(0, engine.advice(0, game.builtin(game.baseline)))
        yield from ((deal, seat) for seat in sorted({*order[:1], *order[-1:]} or {0}))


def _trial(host: Host, entrant: Entrant, setting: Setting, seed: int) -> Trial:
    game, keys = host.game, streams.keys(seed, setting.spec)
    tried = [entrant, *(find(game, name) for name in game.regulars)]
    company = [find(game, game.baseline)] * setting.size
    scores, slowest, faults = [], 0.0, list[Fault]()
    for deal, seat in _seats(game, setting, keys):
        for guest in tried:
            engine = game.dealt(setting, keys, deal)
            notes = host.play(engine, [*company[:seat], guest, *company[seat + 1 :]])
            scores.append(engine.outcome(0)["scores"][seat])
            slowest = max(slowest, notes.slowest[seat])
            faults += notes.faults
        if any(fault.kind == "timeout" for fault in faults):  # more would only be slow
            break
    score, *others = np.reshape(scores, (-1, len(tried))).mean(axis=0).tolist()
    builtins = dict(zip(game.regulars, others, strict=True))
    count = len(scores) // len(tried)
    return Trial(entrant.name, dict(setting.labels), count, score, builtins, slowest, faults)
