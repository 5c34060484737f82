"""The fitted weights. `training/icecream/fit.py` writes them.

Each is a sum over the `STAGES` of the game, or the exponential of one. A stage has three numbers:
one counts alone, one times log(flavors / 6) and one times log(size / 6).
"""

import json
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpings.core.jit import Struct, kernel
from helpings.icecream.constants import TURNS
from helpings.icecream.players.champion.compiling import keep_small


class _Places(NamedTuple):
    """Where each weight lies. Not an IntEnum, which Numba 0.62 cannot use as an index."""

    # Belief
    choosy: int  # log of how much faster a flavor goes for one more point
    heeded: int  # how far others heed prices
    handy: int  # the power by which a flavor goes faster when more of it shows
    settle: int  # how fast the guess at the surface returns to even
    telling: int  # the evidence in one cell
    steady: int  # how closely a seat keeps to its expected rates
    # Prices
    heat: int  # points by which a flavor can fall short and still be bought
    giving: int  # the share of the price that the champion pays
    # Search
    margin: int  # how far behind the best a spoonful may seem, and still be weighed
    haste: int  # how much the points in hand count against the worth of the surface
    # Passing
    wanted: int  # how many of the surface's cells a seat is judged by

    # From here on a weight may be negative.
    again: int  # for passing to itself
    rival_first: int  # and for passing to a seat that eats what the champion likes
    picky_first: int  # or that has few good buys
    as_seen: int  # how far its prices go by the points that others think it has, not its own


W = _Places(*range(len(_Places._fields)))
STAGES = (
    "base",
    "opening",  # falls from 1 to 0 over the first OPENING turns
    "ending",  # rises from 0 to 1 over the last ENDING turns
    "last_turns",  # the same over the last eight
    "last_round",  # `ending`, once the seat has no helping to come
    # Among the selfish these replace all of the above.
    "doubt",
    "doubt_pair",  # at a table of two, where the other's points count in full
)
OPENING, ENDING, LARGE = 24, 32, 24  # families above LARGE are treated alike
_DOUBT = STAGES.index("doubt")

FILE = Path(__file__).with_name("weights.json")


def read(file: Path) -> NDArray[np.float64]:
    """[weight, stage, 3]. The file leaves out the stages that are all 0."""
    saved = json.loads(file.read_text())
    rows = [[saved[name].get(stage, [0, 0, 0]) for stage in STAGES] for name in W._fields]
    return np.array(rows, float)


FITTED = read(FILE)


@kernel
def blend(weights: Struct, fitted: Struct, sight: Struct, turn: int, doubt: float) -> None:
    """Set the weights in force at a turn."""
    keep_small()
    flavors, size = math.log(sight.flavors / 6), math.log(min(sight.size, LARGE) / 6)
    to_come = TURNS // sight.size * sight.size - 1 - turn
    opening, ending = max(0.0, 1 - turn / OPENING) ** 2, max(0.0, 1 - to_come / ENDING) ** 2
    last_turns, last_round = max(0.0, 1 - to_come / 8), ending * (to_come < sight.size)
    stages = (1.0, opening, ending, last_turns, last_round, 1.0, 1.0 * (sight.size == 2))
    for i in range(len(fitted)):
        total = 0.0
        for j in range(_DOUBT, len(stages)) if doubt else range(_DOUBT):
            total += (
                fitted[i, j, 0] + fitted[i, j, 1] * flavors + fitted[i, j, 2] * size
            ) * stages[j]
        weights[i] = math.exp(total) if i < W.again else total
