"""The posterior over the market: a mixture of Dirichlets, by concentration and fruits on sale."""

import math

import numpy as np
from numpy.typing import NDArray

from helpings.core.jit import Struct, inlined, kernel
from helpings.fruit.constants import FRUITS

CONCENTRATIONS = np.array([0.3, 1.0, 5.0, 30.0, 1e6])  # the last is as good as equal weights
KINDS = len(CONCENTRATIONS)


MARKET = np.dtype(
    [
        ("draws", np.float64, FRUITS),  # the evidence, as independent pieces from the market
        ("mean", np.float64, FRUITS),  # each fruit's expected weight
        ("odds", np.float64, (KINDS, FRUITS + 1)),
        ("kinds", np.float64, KINDS),  # the chance of each concentration
        ("met", np.int64),  # how many fruits have been seen
        ("unmet", np.float64),  # the expected weight of all the others
        ("trust", np.float64),  # how much of the mean comes from the evidence, 0 to 1
        ("doubt", np.float64),  # the variance of a weight w is about doubt × w × (1 − w)
    ],
    align=True,
)


def prior(random: float = 0.75) -> NDArray[np.float64]:
    """The chance of each [kind, number of fruits on sale].

    A market is the game's `random` one with the chance given. Any other has 1 to 12 fruits, as
    likely in equal amounts as not.
    """
    chances = np.zeros((KINDS, FRUITS + 1))
    chances[:3, 6:] += random / (3 * 7)
    chances[:-1, 1:] += (1 - random) / (2 * (KINDS - 1) * FRUITS)
    chances[-1, 1:] += (1 - random) / (2 * FRUITS)
    return chances


def log_odds(chances: NDArray[np.float64]) -> NDArray[np.float64]:
    """[fruits met, kind, on sale]: every term of the log posterior that the counts leave alone."""
    odds = np.full((FRUITS + 1, *chances.shape), -math.inf)
    for kind, sale in zip(*chances.nonzero(), strict=True):
        alpha = CONCENTRATIONS[kind]
        for met in range(1, sale + 1):
            dirichlet = math.lgamma(sale * alpha) - met * math.lgamma(alpha)
            odds[met, kind, sale] = math.log(chances[kind, sale] * math.perm(sale, met)) + dirichlet
    return odds


@inlined
def _log_gamma(x: float) -> float:
    """Stirling's series, at a third of the price of `math.lgamma`. Within 0.002 above 1.3."""
    return (x - 0.5) * math.log(x) - x + 1 / (12 * x) + 0.5 * math.log(2 * math.pi)


@kernel
def infer(market: Struct, prior_odds: Struct) -> None:
    """Fill in a market from its `draws`, each of which is 0 or at least 1."""
    met, total, top = 0, 0.0, -math.inf
    for fruit in range(FRUITS):
        met += market.draws[fruit] > 0
        total += market.draws[fruit]
    for kind in range(KINDS):
        alpha, fit = CONCENTRATIONS[kind], 0.0
        for fruit in range(FRUITS):
            if market.draws[fruit] > 0:
                fit += _log_gamma(alpha + market.draws[fruit])
        for sale in range(met, FRUITS + 1):
            odds = prior_odds[met, kind, sale] + fit - _log_gamma(sale * alpha + total)
            market.odds[kind, sale] = odds
            top = max(top, odds)

    mass = per_draw = per_fruit = unmet = doubt = 0.0
    for kind in range(KINDS):
        alpha, market.kinds[kind] = CONCENTRATIONS[kind], 0.0
        for sale in range(met, FRUITS + 1):
            if market.odds[kind, sale] > top - 12:
                chance = math.exp(market.odds[kind, sale] - top)
                share = chance / (sale * alpha + total)
                market.kinds[kind] += chance
                mass += chance
                per_draw += share
                per_fruit += share * alpha
                unmet += share * alpha * (sale - met)
                doubt += chance / (sale * alpha + total + 1)
    for kind in range(KINDS):
        market.kinds[kind] /= mass
    market.met, market.unmet = met, unmet / mass
    market.trust, market.doubt = per_draw * total / mass, doubt / mass
    for fruit in range(FRUITS):
        if market.draws[fruit] > 0:
            market.mean[fruit] = (per_fruit + per_draw * market.draws[fruit]) / mass
        else:
            market.mean[fruit] = market.unmet / (FRUITS - met)
