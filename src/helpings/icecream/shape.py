"""The game's fixed numbers."""

LENGTH, WIDTH, DEPTH = 24, 15, 8  # of the container
CELLS = LENGTH * WIDTH * DEPTH
FLAVOR_COUNTS = (2, 3, 4, 5, 6, 8, 9, 10, 12)
MAX_FLAVORS = 12
HELPING = 24  # the most cells in one turn
TURNS = 120  # shared out evenly, so also the largest family
LETTERS = "ABCDEFGHIJKL"

# The columns under a spoon at (x, y). Corner i is bit i of a spoon's mask.
CORNERS = ((0, 0), (0, 1), (1, 0), (1, 1))

# A move as one number: x * SPOON_YS + y for a spoonful, PASS + seat for a pass.
SPOON_XS, SPOON_YS = LENGTH - 1, WIDTH - 1
PASS = SPOON_XS * SPOON_YS
MAX_MOVES = CELLS + TURNS
