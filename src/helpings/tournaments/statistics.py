"""Shares of the ceiling with their uncertainty. The deal is the sampling unit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
RISK = 0.05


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
    """A weighted sum of players' shares, averaged over settings, and its 95% margin."""
    from scipy.special import stdtrit

    mean = float(np.mean([weights @ shares.values for shares in settings]))
    variances = np.array([weights @ shares.covariance @ weights for shares in settings]).clip(0)
    if np.isnan(variances).any():
        return mean, None
    if variances.sum() < 1e-16:
        return mean, 0.0
    spread = variances**2 / [shares.deals - 1 for shares in settings]
    freedom = variances.sum() ** 2 / spread.sum()  # Welch and Satterthwaite's
    return mean, float(stdtrit(freedom, 1 - RISK / 2) * math.sqrt(variances.sum()) / len(settings))


def anytime_margins(differences: Floats) -> Floats:
    """A 95% confidence sequence: a margin for the mean of each prefix, all valid at once.

    It is the normal-mixture boundary for self-normalised sums (de la Peña, Klass and Lai, 2004).
    For equal players each difference is as likely to have either sign, and then the 5% is exact
    whatever the sizes, which is why the scale may be taken from the first of them.
    """
    squares, count = differences**2, np.arange(1, len(differences) + 1)
    first = np.flatnonzero(squares)[:12]
    margins = np.full(len(differences), math.inf)
    if len(first) == 12:
        scale = 6 * squares[first].mean()  # tightest after about fifty deals
        spread = np.cumsum(squares) + scale
        bound = np.sqrt(spread * np.log(spread / scale / RISK**2))
        margins[first[-1] :] = (bound / count)[first[-1] :]
    return margins
