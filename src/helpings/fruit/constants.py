"""The game's fixed numbers."""

NAMES = (
    "Apples",
    "Bananas",
    "Cherries",
    "Dates",
    "Elderberries",
    "Figs",
    "Grapes",
    "Honeydew",
    "Ilama",
    "Jackfruit",
    "Kiwi",
    "Lychee",
)
FRUITS = len(NAMES)
MAX_DINERS = 1_000
MAX_PIECES = 10_000  # in one bowl
PASS, KEEP = range(2)  # the two actions
