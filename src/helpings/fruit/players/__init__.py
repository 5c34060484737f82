"""The built-in players. Each is handed what its own seat has seen, and its own mind."""

import numpy as np

from helpings.core.engine import Keys
from helpings.core.jit import Struct, inlined
from helpings.core.streams import SEATS, address
from helpings.fruit.game import GAME
from helpings.fruit.players import baselines, champion, strangers
from helpings.fruit.sight import SIGHT, catch_up

BLIND, SECRETARY, THRESHOLD, CHAMPION, STRANGERS, UNSEEN = range(len(GAME.builtins))

# What a seat keeps between moves. Its habits aside, it is only a cache of its view.
MIND = np.dtype(
    [
        ("sight", SIGHT),
        ("habits", strangers.HABITS),
        ("secretary", baselines.SECRETARY),
        ("champion", champion.CHAMPION),
    ],
    align=True,
)


@inlined
def forget(mind: Struct, keys: Keys, deal: int, seat: int) -> None:
    """Ready a mind for a new game."""
    address(mind.habits.stream, keys[SEATS], deal, seat)
    mind.sight.count = mind.habits.count = 0
    mind.secretary.helping = -1
    mind.champion.tally.count = 0


@inlined
def act(builtin: int, table: Struct, mind: Struct, seen: Struct) -> bool:
    """Whether to keep the bowl. `seen` is indexed by seat."""
    if builtin == BLIND:
        return True
    if builtin == THRESHOLD:
        bowl = table.bowls[table.helping, table.number]
        return baselines.threshold(bowl, table.points[table.seat])
    catch_up(table, mind.sight, seen[table.seat])
    if builtin == CHAMPION:
        return champion.keeps(mind.sight, seen[table.seat], mind.champion)
    if builtin != SECRETARY:
        return strangers.keeps(mind.sight, seen[table.seat], mind.habits, builtin == UNSEEN)
    return baselines.secretary(mind.sight, seen[table.seat], mind.secretary)
