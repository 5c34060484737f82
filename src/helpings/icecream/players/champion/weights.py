"""The fitted numbers. `benchmarks/icecream_champion_fit.py` writes them."""

import json
import math
from pathlib import Path

import numpy as np

from helpings.core.kernels import Struct, kernel
from helpings.icecream.players.champion.compiling import keep_small

FILE = Path(__file__).with_name("weights.json")
_SAVED = json.loads(FILE.read_text())
NAMES = list(_SAVED)

# [weight, company, term]. The company is strangers or givers. The terms are the weight's value
# at 6 flavors and 6 seats, and the powers by which it grows with each.
FITTED = np.array(list(_SAVED.values()), float)

# The weights in force, by name and also as one array.
WEIGHTS = np.dtype(
    {
        "names": [*NAMES, "all"],
        "formats": [*[np.float64] * len(NAMES), (np.float64, len(NAMES))],
        "offsets": [*range(0, 8 * len(NAMES), 8), 0],
    },
    align=True,
)
_LARGE = 24  # larger families are treated alike


@kernel
def blend(weights: Struct, fitted: Struct, sight: Struct, trust: float) -> None:
    """The weights for this table, `trust` of the way from strangers to givers."""
    keep_small()
    flavors, size = math.log(sight.flavors / 6), math.log(min(sight.size, _LARGE) / 6)
    for i in range(len(fitted)):
        weights.all[i] = 0
        for company in range(2):
            power = fitted[i, company, 1] * flavors + fitted[i, company, 2] * size
            share = trust if company else 1 - trust
            weights.all[i] += share * fitted[i, company, 0] * math.exp(power)
