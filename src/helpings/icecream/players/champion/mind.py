"""What the champion remembers. All of it can be worked out again from the view."""

import numpy as np

from helpings.icecream.players.champion.weights import W
from helpings.icecream.shape import DEPTH, LENGTH, MAX_FLAVORS, PASS, TURNS, WIDTH

# The search's board is flat and has a wall around it, so that every column has eight neighbours.
ROW = WIDTH + 2
BOARD = (LENGTH + 6) * ROW
ORIGIN = 3 * ROW + 1  # where column (0, 0) lies
WALL = 2 * DEPTH + 1  # its height
COVERED = MAX_FLAVORS  # stands for the flavor of a cell not yet seen

HABITS, SIGNS = 7, 18  # the first signs are means over the turns watched

_SEATS = (TURNS + 1, MAX_FLAVORS)  # one more for the ice cream that nobody will eat
MIND = np.dtype(
    [
        ("seen", np.int64),  # turns learned from; -1 in a new game
        ("planned", np.int64),  # the turn that the prices and terrain are for
        ("weights", np.float64, len(W)),
        # Belief: public, so it covers the champion's own seat too.
        ("stock", np.float64, MAX_FLAVORS),  # a guess at the surface, from the history alone
        ("offer", np.float64, MAX_FLAVORS),  # scratch
        ("taken", np.float32, _SEATS),  # cells, counted as evidence
        ("offered", np.float32, _SEATS),  # likewise, had the seat no tastes
        ("pull", np.float32, _SEATS),  # the rate at which a seat takes what it is offered
        ("taste", np.float32, _SEATS),  # its expected points
        ("odds", np.float64, (MAX_FLAVORS, MAX_FLAVORS)),  # [flavor, points - 1]
        ("rate", np.float64, MAX_FLAVORS),  # [points - 1]
        # Trust
        ("watched", np.int64),  # turns of other seats
        ("signs", np.float64, SIGNS),
        ("doubt", np.float64),  # as planned for
        ("tally", np.int64, (2, MAX_FLAVORS)),  # cells that show, and spoons that take one alone
        # Prices
        ("left", np.float64, MAX_FLAVORS),  # in the container when the turn began
        ("need", np.float64, TURNS + 1),  # cells that each seat has yet to take
        ("liking", np.float32, _SEATS),
        ("lure", np.float64, MAX_FLAVORS),  # points that the others' tastes add to a flavor
        ("supply", np.float64, MAX_FLAVORS),
        ("demand", np.float64, MAX_FLAVORS),
        ("public", np.float64, MAX_FLAVORS),  # discounts, as anyone can work them out
        ("private", np.float64, MAX_FLAVORS),  # and knowing its own points
        ("discount", np.float64, MAX_FLAVORS),
        ("price", np.float64, MAX_FLAVORS),
        ("value", np.float64, MAX_FLAVORS + 1),  # of a cell, to the champion, now
        # Clashes
        ("regret", np.float64, MAX_FLAVORS),
        ("clash", np.float32, (MAX_FLAVORS + 1, MAX_FLAVORS + 1)),
        ("wanted", np.float32, MAX_FLAVORS + 1),  # by the champion, from 0 to 1
        ("stake", np.float32, MAX_FLAVORS + 1),  # how much its reach matters, around 1
        # Terrain. The first two go by DEPTH + how far a neighbour stands above a cell.
        ("block", np.float32, (WALL + DEPTH + 1, 2)),  # a fixed cost, and one for a clash
        ("relief", np.float32, (WALL + DEPTH + 1, 3)),  # the worth of lowering the cell, by ring
        ("height", np.uint8, BOARD),
        ("top", np.uint8, BOARD),
        ("reach", np.float32, BOARD),
        ("showing", np.float64, MAX_FLAVORS + 1),  # cells on the surface
        ("within", np.float64, MAX_FLAVORS + 1),  # and their reach
        # Search: one entry for each place of the spoon
        ("takes", np.uint8, (BOARD, 4)),  # each corner's flavor, or COVERED if it stays
        ("cells", np.uint8, BOARD),
        ("known", np.uint8, BOARD),  # whether the next two are up to date
        ("for_all", np.float32, BOARD),
        ("for_me", np.float32, BOARD),
        ("plain", np.float32, PASS),  # mean value, terrain aside
    ],
    align=True,
)
