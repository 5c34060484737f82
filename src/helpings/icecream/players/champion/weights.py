"""The fitted weights. `benchmarks/icecream_champion_fit.py` writes them.

Each is a linear function of the circumstances in `TERMS`, or the exponential of one.
"""

import json
import math
from enum import IntEnum, auto
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from helpings.core.kernels import Struct, kernel
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.shape import TURNS


class W(IntEnum):
    # Belief
    choosy = 0  # log of how much faster a flavor goes for one more point
    heeded = auto()  # how far others heed prices
    handy = auto()  # the power by which a flavor goes faster when more of it shows
    settle = auto()  # how fast the guess at the surface returns to even
    telling = auto()  # the evidence in one cell
    forget = auto()  # how fast evidence fades
    stray = auto()  # the share of cells taken for no reason of taste
    steady = auto()  # how closely a seat keeps to its expected rates
    # Prices
    heat = auto()  # points by which a flavor can fall short and still be bought
    glut = auto()  # extra supply for each cell that shows
    giving = auto()  # the share of the price that the champion pays
    plenty = auto()  # points for the log of the cells that show
    few = auto()  # added to that count
    # Terrain
    fussy = auto()  # how fast a seat's regret grows as a flavor falls short of its best buy
    keen = auto()  # the same for the champion
    mine = auto()  # how far a flavor that it wants is judged by its own regrets
    hope = auto()  # how much it wants a covered cell, next to an average one
    level = auto()  # how much a neighbour at the same height is in the way
    level_clash = auto()  # and more, if their flavors clash
    above = auto()  # the same for a neighbour that stands higher
    above_clash = auto()
    deeper = auto()  # for each further layer
    spare = auto()  # the worth of a second way to reach a cell
    # Search
    terrain = auto()  # points for bringing any cell within reach
    follow = auto()  # and more for one that the champion can take this turn
    soon = auto()  # the room at which that counts half
    # Passing
    within = auto()  # cells to be had for each unit of reach
    pass_price = auto()  # the share of the price charged to the next seat
    usual = auto()  # the heat of a seat's usual helping

    # From here on a weight may be negative.
    again = auto()  # points a cell for passing to itself
    rival_first = auto()  # and for passing to a seat that eats what the champion likes
    race = auto()  # points for the log of how fast the others eat a flavor
    rivals = auto()  # points for each point that the others give a flavor
    steep = auto()  # how much more reach matters for a flavor that few will eat
    kept = auto()  # the share of a taken cell's reach that is not counted as lost
    single = auto()  # for a spoonful of one cell
    pair = auto()
    triple = auto()
    four = auto()
    high = auto()  # for each layer under a taken cell
    floor = auto()  # for taking a column's last cell
    side_step = auto()  # for widening the drop to a column at the side to 1
    side_wall = auto()  # to 2
    side_cliff = auto()  # to 3 or more
    corner_step = auto()  # the same for a column at the corner
    corner_wall = auto()
    corner_cliff = auto()
    far_step = auto()  # and for one that is two away
    far_wall = auto()
    far_cliff = auto()


TERMS = (
    "base",
    "flavors",  # log(flavors / 6)
    "size",  # log(size / 6), with families above LARGE treated alike
    "opening",  # falls from 1 to 0 over the first OPENING turns
    "ending",  # rises from 0 to 1 over the last ENDING turns
    "last_turns",  # the same over the last eight
    "last_round",  # `ending`, once the seat has no helping to come
    "doubt",  # 0 among those who give way, 1 among the selfish
    "doubt_flavors",
    "doubt_size",
    "doubt_pair",  # at a table of two, where the other's points count in full
)
OPENING, ENDING, LARGE = 24, 32, 24

FILE = Path(__file__).with_name("weights.json")


def read(file: Path) -> NDArray[np.float64]:
    """The coefficients by weight and term. The file leaves out those that are 0."""
    saved = json.loads(file.read_text())
    return np.array([[saved[weight.name].get(term, 0) for term in TERMS] for weight in W], float)


FITTED = read(FILE)


@kernel
def blend(weights: Struct, fitted: Struct, sight: Struct, turn: int, doubt: float) -> None:
    """Set the weights in force at a turn."""
    keep_small()
    flavors, size = math.log(sight.flavors / 6), math.log(min(sight.size, LARGE) / 6)
    to_come = TURNS // sight.size * sight.size - 1 - turn
    opening, ending = max(0.0, 1 - turn / OPENING) ** 2, max(0.0, 1 - to_come / ENDING) ** 2
    last_turns, last_round = max(0.0, 1 - to_come / 8), ending * (to_come < sight.size)
    stage = (1.0, flavors, size, opening, ending, last_turns, last_round)
    terms = (*stage, doubt, doubt * flavors, doubt * size, doubt * (sight.size == 2))
    for i in range(len(fitted)):
        total = 0.0
        for j in range(len(terms)):
            total += fitted[i, j] * terms[j]
        weights[i] = math.exp(total) if i < W.again else total
