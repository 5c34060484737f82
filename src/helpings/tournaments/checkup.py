"""Trying one player on a game's awkward settings."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from helpings import games
from helpings.core import streams
from helpings.core.game import Json, Setting, walk
from helpings.core.referee import Fault
from helpings.hosting import roster
from helpings.hosting.entrants import Entrant, Player, find
from helpings.hosting.limits import Limits
from helpings.hosting.lobby import Lobby


@dataclass
class Trial:
    player: str
    labels: Json
    games: int
    score: float
    builtins: dict[str, float]  # their scores in the same seats
    slowest: float
    faults: list[Fault]


def check(game: str, player: Player, limits: Limits, seed: int) -> Iterator[Trial]:
    rules = games.load(game)
    with Lobby(rules, limits) as lobby:
        [entrant] = roster.seated(lobby, [player])
        for number, options in enumerate(rules.awkward, 1):
            logging.getLogger("helpings").info("Setting %d of %d...", number, len(rules.awkward))
            yield _trial(lobby, entrant, rules.setting(**options), streams.choose_seed(seed))


def _seats(lobby: Lobby, setting: Setting, keys: streams.Keys) -> Iterator[tuple[int, int]]:
    """Some deals, each with the seats that move first and last among baseline players."""
    rules = lobby.game
    company = [find(rules, rules.baseline)] * setting.size
    for deal in range(min(rules.deals // 20, 1000 // setting.size)):
        table, again = rules.dealt(setting, keys, deal), rules.dealt(setting, keys, deal)
        lobby.play(table, company, keys, deal)
        order = [again.seat for _ in walk(again, table.record())] or [0]
        yield from ((deal, seat) for seat in sorted({order[0], order[-1]}))


def _trial(lobby: Lobby, entrant: Entrant, setting: Setting, seed: int) -> Trial:
    rules, keys = lobby.game, streams.keys(seed, setting.spec)
    tried = [entrant, *(find(rules, name) for name in rules.builtins)]
    company = [find(rules, rules.baseline)] * setting.size
    scores, slowest, faults = [], 0.0, list[Fault]()
    for deal, seat in _seats(lobby, setting, keys):
        for guest in tried:
            table = rules.dealt(setting, keys, deal)
            notes = lobby.play(table, [*company[:seat], guest, *company[seat + 1 :]], keys, deal)
            scores.append(table.outcome()["scores"][seat])
            slowest = max(slowest, notes.slowest[seat])
            faults += notes.faults
        if any(fault.kind == "timeout" for fault in faults):  # more would only be slow
            break
    score, *others = np.reshape(scores, (-1, len(tried))).mean(axis=0).tolist()
    builtins = dict(zip(rules.builtins, others, strict=True))
    count = len(scores) // len(tried)
    return Trial(entrant.name, dict(setting.labels), count, score, builtins, slowest, faults)
