"""What the champion remembers. All of it can be worked out again from the view."""

import numpy as np

from helpings.icecream.constants import DEPTH, LENGTH, MAX_FLAVORS, TURNS, WIDTH
from helpings.icecream.players.champion.weights import W

# The board is flat and has a wall around it, so that every column has eight neighbours.
ROW = WIDTH + 2
BOARD = (LENGTH + 2) * ROW + 2
ORIGIN = ROW + 1  # where column (0, 0) lies
WALL = DEPTH + 1  # its height
COVERED = MAX_FLAVORS  # stands for the flavor of a cell not yet seen

HABITS, SIGNS = 10, 33  # the first signs are means over the turns watched
FACTS, WIDE = 36, 64  # the network's inputs for each flavor, and the width of its layers

# A flavor's table has SLOTS runs of UNITS numbers. These say where each part starts.
UNITS = 32  # a multiple of the widest vector, or LLVM leaves its loops scalar
KINDS = 8  # of neighbour, by how it stands to a cell
LAYERS = 8  # that the networks tell apart, whatever the depth of the tub
SIDE, CORNER, LEVEL, WORTH, STOCK, SLOTS = np.cumsum([0, KINDS, KINDS, LAYERS, 2, 1]).tolist()

GROUND = np.dtype(
    [
        ("tables", np.float32, (MAX_FLAVORS + 1, SLOTS * UNITS)),
        ("clashing", np.float32, 2 * KINDS * UNITS),  # what a neighbour adds for each unit of clash
        ("clash", np.float32, (MAX_FLAVORS + 1, MAX_FLAVORS + 1)),
        ("height", np.uint8, BOARD),
        ("top", np.uint8, BOARD),
    ],
    align=True,
)

_SEATS = (TURNS + 1, MAX_FLAVORS)  # one more for the ice cream that nobody will eat
MIND = np.dtype(
    [
        ("seen", np.int64),  # turns learned from; -1 in a new game
        ("planned", np.int64),  # the turn that the prices and terrain are for
        ("weights", np.float64, len(W)),
        # Belief: public, so it covers the champion's own seat too.
        ("stock", np.float64, MAX_FLAVORS),  # a guess at the surface, from the history alone
        ("offer", np.float64, MAX_FLAVORS + 1),  # scratch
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
        ("supply", np.float64, MAX_FLAVORS),
        ("demand", np.float64, MAX_FLAVORS),
        ("public", np.float64, MAX_FLAVORS),  # discounts, as anyone can work them out
        ("posted", np.float64, MAX_FLAVORS),  # and their prices
        ("private", np.float64, MAX_FLAVORS),  # discounts, knowing own points
        ("discount", np.float64, MAX_FLAVORS),
        ("price", np.float64, MAX_FLAVORS),
        # The outlook, and the network's layers
        ("regret", np.float64, MAX_FLAVORS),  # scratch
        ("sums", np.float64, (MAX_FLAVORS, 10)),  # likewise
        ("facts", np.float32, (MAX_FLAVORS, FACTS)),
        ("hidden", np.float32, (MAX_FLAVORS + 1, WIDE)),
        ("common", np.float32, WIDE),
        ("step", np.float32, WIDE),
        # Terrain
        ("ground", GROUND),
        ("showing", np.float64, MAX_FLAVORS + 1),  # cells on the surface
        ("worth", np.float32, BOARD),  # of each of them
        ("value", np.float32, MAX_FLAVORS + 1),  # of taking a cell, terrain aside
        # One entry for each place of the spoon
        ("takes", np.uint8, (BOARD, 4)),  # each corner's flavor, or COVERED if it stays
        ("mask", np.uint8, BOARD),  # the corners taken
        ("lost", np.float32, BOARD),  # their worth
        ("rough", np.float32, BOARD),  # the gain a cell, at a glance
        ("known", np.uint8, BOARD),  # whether the next is up to date
        ("change", np.float32, BOARD),  # in the worth of the surface
        # Passing
        ("best", np.float32, BOARD),  # the least regret at which each cell can be had
        ("bins", np.float32, 64),
    ],
    align=True,
)
