"""The posterior over the market: a mixture of Dirichlets, by concentration and fruits on sale."""

import math

import numpy as np

from helpings.core.kernels import Struct, inlined, kernel
from helpings.fruit.shape import FRUITS

CONCENTRATIONS = np.array([0.3, 1.0, 5.0, 30.0, 1e6])  # the last is as good as equal weights
KINDS = len(CONCENTRATIONS)

# [kind, fruits on sale]. Half is the game's `random` market. The rest has any number of fruits,
# as likely in equal amounts as not.
PRIOR = np.zeros((KINDS, FRUITS + 1))
PRIOR[:3, 6:] += 0.5 / (3 * 7)
PRIOR[:-1, 1:] += 0.25 / ((KINDS - 1) * FRUITS)
PRIOR[-1, 1:] += 0.25 / FRUITS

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


@inlined
def _log_gamma(x: float) -> float:
    """Stirling's series two steps up: within 0.001, at a third of the price of `math.lgamma`."""
    y = x + 2
    return (y - 0.5) * math.log(y) - y + 1 / (12 * y) - math.log(x * (x + 1)) + 0.9189385332046727


def _log_priors() -> Struct:
    """[fruits met, kind, on sale]: every term of the log posterior that the counts leave alone."""
    table = np.zeros((FRUITS + 1, *PRIOR.shape))
    for met in range(1, FRUITS + 1):
        for kind, alpha in enumerate(CONCENTRATIONS):
            for sale in range(met, FRUITS + 1):
                chance = PRIOR[kind, sale] * math.perm(sale, met)
                dirichlet = math.lgamma(sale * alpha) - met * math.lgamma(alpha)
                table[met, kind, sale] = math.log(chance) + dirichlet
    return table


_LOG_PRIORS = _log_priors()


@kernel
def infer(market: Struct) -> None:
    """Fill in a market from its `draws`."""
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
            odds = _LOG_PRIORS[met, kind, sale] + fit - _log_gamma(sale * alpha + total)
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
