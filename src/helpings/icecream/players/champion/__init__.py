"""The champion: it prices the flavors, picks cells singly, and gives way to those who do too."""

import math

import numpy as np

from helpings.core.kernels import Struct
from helpings.icecream.players.champion import belief, passing, prices, search, terrain, weights
from helpings.icecream.players.champion.compiling import pasted
from helpings.icecream.shape import PASS


@pasted
def act(sight: Struct, points: Struct, mind: Struct, fitted: Struct) -> int:
    if mind.ready != sight.turn + 1:
        if not 0 < mind.ready <= sight.turn:
            mind.ready, mind.trust = 1, 1.0
            weights.blend(mind.weights, fitted, sight, mind.trust)
            belief.begin(mind, sight)
        for turn in range(mind.ready - 1, sight.turn):
            prices.post(mind, sight)
            belief.observe(mind, sight, turn)
        mind.ready = sight.turn + 1
        for flavor in range(sight.flavors):
            mind.own[flavor] = math.exp((points[flavor] - sight.flavors) / mind.weights.heat)
            mind.private[flavor] = mind.public[flavor]
        prices.appraise(mind, sight, points, np.bool_(False))
        for flavor in range(sight.flavors):
            mind.private[flavor] = mind.discount[flavor]
        terrain.survey(mind, sight)
    terrain.look(mind, sight)
    prices.appraise(mind, sight, points, np.bool_(True))
    move = search.best_spoonful(mind, sight)
    return move if move >= 0 else PASS + passing.best_seat(mind, sight, points)
