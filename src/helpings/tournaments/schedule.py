"""Who sits where.

For mixed tables the players stand in a ring, and a deal is played once from each starting point,
so everyone has each seat once. Each deal has its own ring, built by letting the players join one
at a time at the spot that best evens out who has met whom. A late entrant therefore changes only
the tables around its own spot.
"""

import functools
import hashlib

import numpy as np
from numpy.typing import NDArray

from helpings.core.game import Setting
from helpings.core.jit import Struct, kernel
from helpings.core.streams import STREAM, address, uniform
from helpings.tournaments.plan import Plan

_RINGS = 1024  # by then meetings are even, so later deals go round again

Lineups = NDArray[np.int16]  # [game, seat]: an index into the players, then the company


@kernel
def _join(rings: Struct, new: int, size: int, met: Struct, cost: Struct, stream: Struct) -> None:
    """Add player `new` to each ring. Two players `d` apart share `window - d` tables."""
    count = new + 1
    window = size if count > size else size % count
    for deal in range(len(rings)):
        ring = rings[deal]
        address(stream, np.uint64(0), deal, new)
        for gap in range(2 * count):
            cost[gap] = 0
        for i in range(new):  # the newcomer parts these pairs, if it stands between them
            for d in range(1, window):
                cost[i + 1] -= met[ring[i], ring[(i + d) % new]]
                cost[i + 1 + d] += met[ring[i], ring[(i + d) % new]]
        for gap in range(1, 2 * count):
            cost[gap] += cost[gap - 1]
        best, least = 0, np.inf
        for gap in range(new):
            total = cost[gap] + cost[gap + new] + uniform(stream)
            for d in range(1, window):
                before, after = ring[(gap - d) % new], ring[(gap + d - 1) % new]
                total += (window - d) * (met[new, before] + met[new, after])
            if total < least:
                best, least = gap, total
        for i in range(new, best, -1):
            ring[i] = ring[i - 1]
        ring[best] = new
        for i in range(count):
            for d in range(1, window):
                met[ring[i], ring[(i + d) % count]] += window - d
                met[ring[(i + d) % count], ring[i]] += window - d


@functools.lru_cache(16)
def _rings(players: int, size: int, deals: int) -> NDArray[np.int16]:
    rings, stream = np.zeros((deals, players), np.int16), np.zeros(1, STREAM)[0]
    for new in range(1, players):
        _join(rings, new, size, np.zeros((new + 1, new + 1)), np.zeros(2 * new + 2), stream)
    return rings


def lineups(
    plan: Plan, setting: Setting, deals: NDArray[np.int64], indices: NDArray[np.int64]
) -> Lineups:
    """`indices` counts the lineups of each deal."""
    players, seats = len(plan.players), np.arange(setting.size)
    if plan.company:
        (guests, spots), first = np.divmod(indices, setting.size), deals % len(plan.company)
        if plan.tables == "duel":  # one seat a deal, at random, so that deals are all alike
            rng = np.random.default_rng([plan.seed, plan.settings.index(setting)])
            draws = rng.random((deals[-1] + 1, 2))[deals]
            spots, first = (draws * (setting.size, len(plan.company))).astype(int).T
            guests = indices
        company = (np.arange(len(plan.company))[:, None] + seats) % len(plan.company)
        seated: Lineups = (players + company).astype(np.int16)[first]
        seated[np.arange(len(deals)), spots] = guests
        return seated
    if plan.tables == "self" or players == 1:
        return np.repeat(indices.astype(np.int16)[:, None], setting.size, axis=1)
    rings = _rings(players, setting.teams, min(plan.deals, _RINGS))
    spots = (np.arange(players)[:, None] + seats % setting.teams) % players
    return rings[deals[:, None] % _RINGS, spots[indices]]


def fingerprints(plan: Plan, seated: Lineups) -> NDArray[np.int64]:
    """Each lineup's code as one number. With its setting and deal, that identifies a game."""

    def hashed(text: str, count: int) -> NDArray[np.int64]:
        return np.frombuffer(hashlib.shake_128(text.encode()).digest(8 * count), "<i8")

    versions = np.concatenate([hashed(entry.version, 1) for entry in plan.players + plan.company])
    return versions[seated] @ (hashed("seats", seated.shape[1]) | 1)
