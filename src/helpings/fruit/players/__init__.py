"""The built-in players. Each is handed what its own seat has seen, and its own mind."""

import numpy as np

from helpings.core.kernels import Struct, inlined
from helpings.fruit.players import baselines, champion
from helpings.fruit.sight import SIGHT, catch_up

BUILTINS = {
    "blind": "keeps the first bowl",
    "secretary": "looks at 1/e of its bowls, then keeps the first that is as good as all of those",
    "threshold": "keeps the first bowl that is worth more than 6.5 a piece",
    "champion": "infers what is left in the serving bowl, and keeps a bowl that beats waiting",
}
BLIND, SECRETARY, THRESHOLD, CHAMPION = range(len(BUILTINS))

# What a seat keeps between moves: only a cache of its view.
MIND = np.dtype(
    [("sight", SIGHT), ("secretary", baselines.SECRETARY), ("champion", champion.CHAMPION)],
    align=True,
)


@inlined
def wake(mind: Struct) -> None:
    """Ready a mind for a new game."""
    mind.sight.count = 0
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
    return baselines.secretary(mind.sight, seen[table.seat], mind.secretary)
