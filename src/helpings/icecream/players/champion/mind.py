"""What the champion remembers. All of it can be worked out again from the view."""

import numpy as np

from helpings.icecream.players.champion.weights import WEIGHTS
from helpings.icecream.shape import DEPTH, LENGTH, MAX_FLAVORS, PASS, TURNS, WIDTH

# The search's board is flat and has a wall around it, so that every column has eight neighbours.
ROW = WIDTH + 2
BOARD = (LENGTH + 2) * ROW
WALL = 2 * DEPTH + 1  # its height
COVERED = MAX_FLAVORS  # stands for the flavor of a cell not yet seen

_SEATS = (TURNS + 1, MAX_FLAVORS)  # one more for the ice cream that nobody will eat
MIND = np.dtype(
    [
        ("ready", np.int64),  # 1 + the turn that it has prepared for; 0 in a new game
        ("weights", WEIGHTS),
        # Belief: public, so it covers the champion's own seat too.
        ("stock", np.float64, MAX_FLAVORS),  # a guess at the surface, from the history alone
        ("offer", np.float64, MAX_FLAVORS),
        ("taken", np.float32, _SEATS),
        ("offered", np.float32, _SEATS),
        ("pull", np.float32, _SEATS),  # the rate at which a seat takes what it is offered
        ("taste", np.float32, _SEATS),  # its expected points
        ("odds", np.float64, (MAX_FLAVORS, MAX_FLAVORS)),  # [flavor, points - 1]
        ("rate", np.float64, MAX_FLAVORS),  # [points - 1]
        ("trust", np.float64),
        # Prices
        ("left", np.float64, MAX_FLAVORS),  # in the container when the turn began
        ("need", np.float64, TURNS + 1),  # cells that each seat has yet to take
        ("liking", np.float32, _SEATS),
        ("own", np.float32, MAX_FLAVORS),  # its own liking
        ("supply", np.float64, MAX_FLAVORS),
        ("demand", np.float64, MAX_FLAVORS),
        ("public", np.float64, MAX_FLAVORS),  # discounts, as anyone can work them out
        ("private", np.float64, MAX_FLAVORS),  # and knowing its own points
        ("discount", np.float64, MAX_FLAVORS),
        ("price", np.float64, MAX_FLAVORS),
        ("value", np.float64, MAX_FLAVORS + 1),  # of a cell, to the champion, now
        # Terrain
        ("regret", np.float64, MAX_FLAVORS),
        ("clash", np.float32, (MAX_FLAVORS + 1, MAX_FLAVORS + 1)),
        ("wanted", np.float32, MAX_FLAVORS + 1),
        ("block", np.float32, (WALL + DEPTH + 1, 2)),
        ("height", np.uint8, BOARD),
        ("top", np.uint8, BOARD),
        ("reach", np.float32, BOARD),
        ("showing", np.float64, MAX_FLAVORS + 1),
        ("within", np.float64, MAX_FLAVORS + 1),
        # Search: one entry for each place of the spoon
        ("takes", np.uint8, (BOARD, 4)),
        ("cells", np.uint8, BOARD),
        ("known", np.uint8, BOARD),
        ("for_all", np.float32, BOARD),
        ("for_me", np.float32, BOARD),
        ("plain", np.float32, PASS),
    ],
    align=True,
)
