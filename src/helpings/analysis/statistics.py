"""Shares of the ceiling with their uncertainty. The deal is the sampling unit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from helpings.core.seat import Floats

RISK = 0.05
# Scores seldom differ by more than a small part of what they could, so big stakes get the most.
_STAKES, _SPLIT = (0.99, 0.5, 0.2, 0.05), (0.6, 0.2, 0.1, 0.1)


class Shares(NamedTuple):
    """Every player's share in one setting."""

    values: Floats
    covariance: Floats
    deals: int


class Moments:
    """All that a setting's shares need of its deals, in memory that does not grow with them."""

    def __init__(self, players: int) -> None:
        self._deals = 0
        self._sums, self._products = np.zeros(2 * players), np.zeros((2 * players, 2 * players))

    def add(self, gains: Floats, rooms: Floats) -> None:
        """Both are [deal, player]: score less blind, and ceiling less blind."""
        both = np.hstack([gains, rooms])
        self._deals += len(both)
        self._sums += both.sum(axis=0)
        self._products += both.T @ both

    def shares(self) -> Shares | None:
        """A ratio of sums, with its covariance by the delta method. None if there is no room."""
        gains, rooms = np.split(self._sums, 2)
        if not (rooms > 1e-6).all():
            return None
        values = gains / rooms
        residual = np.hstack([np.diag(1 / rooms), np.diag(-values / rooms)])
        correction = self._deals / (self._deals - 1) if self._deals > 1 else math.nan
        return Shares(values, correction * residual @ self._products @ residual.T, self._deals)


def estimate(settings: Sequence[Shares], weights: Floats) -> tuple[float, float | None]:
    """A weighted sum of players' shares, averaged over settings, and its 95% margin.

    There is no margin from one deal, nor from deals that all came out alike.
    """
    from scipy.special import stdtrit

    mean = float(np.mean([weights @ shares.values for shares in settings]))
    variances = np.array([weights @ shares.covariance @ weights for shares in settings]).clip(0)
    a_deal = variances @ [shares.deals for shares in settings]
    if np.isnan(a_deal) or a_deal < 1e-12:  # below this it is rounding error
        return mean, None
    spread = variances**2 / [shares.deals - 1 for shares in settings]
    freedom = variances.sum() ** 2 / spread.sum()  # Welch and Satterthwaite's
    return mean, float(stdtrit(freedom, 1 - RISK / 2) * math.sqrt(variances.sum()) / len(settings))


def evidence(draws: Floats, mean: float = 0) -> Floats:
    """After each draw from -1 to 1, the evidence that their true mean is above `mean`.

    It is the wealth of a gambler who bets on that at fair odds, spread over several stakes
    (Waudby-Smith and Ramdas, 2024), as a logarithm less the bar that it must clear. If the true
    mean is no higher, it ever passes 0 with chance RISK / 2 at most, whatever the distribution.
    """
    wealth = np.cumsum(np.log1p(np.outer(_STAKES, (draws - mean) / (1 + mean))), axis=1)
    spread: Floats = np.logaddexp.reduce(wealth + np.log(_SPLIT)[:, None])
    return spread + math.log(RISK / 2)


def lower_bound(draws: Floats) -> float:
    """The lowest mean that the evidence has not ruled out."""
    low, high = -1.0, float(draws.mean())
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if evidence(draws, middle)[-1] > 0 else (low, middle)
    return low
