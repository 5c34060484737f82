"""Shares of the ceiling with their uncertainty. The deal is the sampling unit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from helpings.core.seat import Floats

RISK = 0.05
_TIGHTEST_AT = 300  # draws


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


def running_margins(draws: Floats) -> Floats:
    """After each draw, a margin for their mean. With 95% confidence, all hold at once.

    This is the asymptotic confidence sequence of Waudby-Smith and others (2024). Like Student's t,
    it trusts the spread that it has seen, so it needs enough draws first.
    """
    count, centred = np.arange(1, len(draws) + 1), draws - draws[:1]
    squares = np.cumsum(centred**2) - np.cumsum(centred) ** 2 / count
    variance = squares.clip(0) / np.maximum(count - 1, 1)
    bar = -2 * math.log(RISK)
    weight = count * (bar + math.log(bar + 1)) / _TIGHTEST_AT
    margins: Floats = np.sqrt(variance / count * (1 + 1 / weight) * (np.log1p(weight) + bar))
    return margins
