"""The built-in players. Each is handed the public sight, its own points and its own mind."""

import numpy as np

from helpings.core.kernels import Struct, kernel
from helpings.core.streams import SEATS, STREAM, Keys, address
from helpings.icecream.players import baselines, champion
from helpings.icecream.players.champion.compiling import pasted
from helpings.icecream.players.champion.mind import MIND as CHAMPION_MIND
from helpings.icecream.players.champion.network import NETWORKS
from helpings.icecream.players.champion.trust import JUDGE
from helpings.icecream.players.champion.weights import FITTED

BUILTINS = {
    "random": "a random legal spoonful, or a random pass one time in twenty",
    "greedy": "the legal spoonful with the best mean points, until none fits",
    "champion": "infers tastes, prices the flavors, and gives way to those who give way",
}
RANDOM, GREEDY, CHAMPION = range(len(BUILTINS))

# What a seat keeps between moves. Apart from the stream it is only a cache of the seat's view.
MIND = np.dtype(
    [("stream", STREAM), ("greedy", baselines.NOTES), ("champion", CHAMPION_MIND)], align=True
)


@kernel
def wake(mind: Struct, keys: Keys, deal: int, seat: int) -> None:
    """Ready a mind for a new game."""
    address(mind.stream, keys[SEATS], deal, seat)
    mind.greedy.blank = 1
    mind.champion.seen = -1


@pasted
def act(builtin: int, table: Struct, mind: Struct) -> int:
    sight = table.sight
    if builtin == RANDOM:
        return baselines.random(sight, mind.stream)
    if builtin == GREEDY:
        return baselines.greedy(sight, table.points[sight.seat], mind.greedy, mind.stream)
    return champion.act(sight, table.points[sight.seat], mind.champion, FITTED, JUDGE, NETWORKS)
