"""The champion: it prices the flavors, picks cells singly, and gives way to those who do too."""

from helpings.core.jit import Struct
from helpings.icecream.constants import PASS
from helpings.icecream.players.champion import (
    belief,
    network,
    outlook,
    passing,
    prices,
    search,
    terrain,
    trust,
)
from helpings.icecream.players.champion.compiling import pasted
from helpings.icecream.players.champion.weights import blend


@pasted
def catch_up(sight: Struct, mind: Struct, fitted: Struct) -> None:
    """Go through the finished turns that the mind has not seen."""
    if not 0 <= mind.seen <= sight.turn:
        mind.seen = mind.watched = 0
        mind.planned = -1
        belief.begin(mind, sight)
    for turn in range(mind.seen, sight.turn):
        blend(mind.weights, fitted, sight, turn, 0.0)
        prices.post(mind, sight)
        belief.observe(mind, sight, turn)
        if sight.order[turn] != sight.seat:
            trust.watch(mind, sight, turn)
    mind.seen = sight.turn


@pasted
def act(
    sight: Struct, points: Struct, mind: Struct, fitted: Struct, judge: Struct, networks: Struct
) -> int:
    catch_up(sight, mind, fitted)
    # A fresh mind in mid-turn cannot know how the surface was, so each move judges it anew.
    return choose(sight, points, mind, fitted, networks, trust.judged(mind, sight, points, judge))


@pasted
def choose(
    sight: Struct, points: Struct, mind: Struct, fitted: Struct, networks: Struct, stance: float
) -> int:
    doubt = 1.0 * (stance != trust.TRUSTING)
    if mind.planned != sight.turn or mind.doubt != doubt:
        blend(mind.weights, fitted, sight, sight.turn, doubt)
        prices.plan(mind, sight, points)
        outlook.describe(mind, sight, points, doubt)
        network.tabulate(mind, sight.flavors, networks[int(doubt)])
        terrain.clear(mind.ground)
        mind.planned, mind.doubt = sight.turn, doubt
    terrain.look(mind, sight)
    if not doubt:
        prices.revise(mind, sight)
    move = search.best_spoonful(mind, sight, points)
    if move >= 0:
        return move
    if stance == trust.WARY:
        blend(mind.weights, fitted, sight, sight.turn, 0.0)
        mind.planned = -1
    return PASS + passing.best_seat(mind, sight, points)
