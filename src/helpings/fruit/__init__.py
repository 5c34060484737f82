"""Fruit Salad: keep this bowl, or wait for a better one?"""

import numpy as np
from numpy.typing import ArrayLike

from helpings.core.seat import Ints
from helpings.fruit.constants import NAMES
from helpings.fruit.view import View

__all__ = ["NAMES", "View", "dish"]


def dish(weights: ArrayLike, diners: int, bowl: int, rng: np.random.Generator) -> Ints:
    """[n, fruit]: one helping's bowls, dished as the game does from a market of these weights."""
    from helpings.fruit import dishing  # only now, as it brings in Numba

    return dishing.dish(weights, diners, bowl, rng)
