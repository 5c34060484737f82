"""The built-in players. Each is handed the public sight, its own points and its own mind."""

import numpy as np

from helpings.core.engine import Keys
from helpings.core.jit import Struct, kernel
from helpings.core.streams import SEATS, STREAM, address
from helpings.icecream.game import GAME
from helpings.icecream.players import baselines, champion, strangers
from helpings.icecream.players.champion.mind import MIND as CHAMPION_MIND
from helpings.icecream.players.champion.network import NETWORKS
from helpings.icecream.players.champion.trust import JUDGE
from helpings.icecream.players.champion.weights import FITTED

RANDOM, GREEDY, CHAMPION, STRANGERS, UNSEEN = range(len(GAME.builtins))

# What a seat keeps between moves. Its stream and habits aside, it is only a cache of its view.
MIND = np.dtype(
    [
        ("stream", STREAM),
        ("habits", strangers.HABITS),
        ("greedy", baselines.NOTES),
        ("champion", CHAMPION_MIND),
    ],
    align=True,
)


@kernel
def forget(mind: Struct, keys: Keys, deal: int, seat: int) -> None:
    """Ready a mind for a new game."""
    address(mind.stream, keys[SEATS], deal, seat)
    mind.habits.drawn, mind.greedy.blank = 0, 1
    mind.champion.seen = -1


@kernel
def act(builtin: int, table: Struct, mind: Struct) -> int:
    sight = table.sight
    if builtin == RANDOM:
        return baselines.random(sight, mind.stream)
    if builtin == GREEDY:
        return baselines.greedy(sight, table.points[sight.seat], mind.greedy, mind.stream)
    if builtin != CHAMPION:
        if not mind.habits.drawn:
            strangers.draw(mind.habits, mind.stream, builtin == UNSEEN)
        return strangers.act(sight, table.points[sight.seat], mind.habits, mind.stream)
    return champion.act(sight, table.points[sight.seat], mind.champion, FITTED, JUDGE, NETWORKS)
