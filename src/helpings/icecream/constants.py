"""The game's fixed numbers."""

LENGTH, WIDTH, DEPTH = 24, 15, 8  # of the container
COLUMNS = LENGTH * WIDTH
CELLS = COLUMNS * DEPTH
MAX_FLAVORS = 12
FLAVOR_COUNTS = tuple(count for count in range(2, MAX_FLAVORS + 1) if CELLS % count == 0)
HELPING = 24  # the most cells in one turn
TURNS = CELLS // HELPING  # shared out evenly, so also the largest family
LETTERS = "ABCDEFGHIJKL"

# The columns under a spoon at (x, y). Corner i is bit i of a spoon's mask.
CORNERS = ((0, 0), (0, 1), (1, 0), (1, 1))

# An action: x * SPOON_YS + y for a spoonful, PASS + seat for a pass.
SPOON_XS, SPOON_YS = LENGTH - 1, WIDTH - 1
PASS = SPOON_XS * SPOON_YS
MAX_MOVES = CELLS + TURNS
