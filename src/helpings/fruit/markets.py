"""Markets by name, inline or in a file."""

import csv
import math
import numbers
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from helpings.core.errors import UsageError
from helpings.core.files import read_text
from helpings.fruit import market_file
from helpings.fruit.constants import FRUITS, NAMES


def resolve(market: Any) -> tuple[str, list[float]]:
    """A market's name and its normalised weights. The `random` market has none.

    Inline, a market is twelve weights, a mapping from fruits to weights, or a mapping that holds
    either of those as `weights` beside a `name`.
    """
    if isinstance(market, str) and market in ("random", "uniform"):
        return market, [] if market == "random" else _normalised([1] * FRUITS)
    if isinstance(market, str | os.PathLike):
        if not Path(market).is_file():
            raise UsageError(
                f"Unknown market {str(market)!r}. Choose random, uniform or a file of weights."
            )
        name, weights = Path(market).stem, None
    elif isinstance(market, Mapping) and "weights" in market:
        if extra := set(market) - {"name", "weights"}:
            raise UsageError(f"An inline market has a name and weights, not {min(extra)!r}.")
        name, weights = str(market.get("name", "inline")), market["weights"]
    else:
        name, weights = "inline", market
    try:
        if weights is None:
            weights = market_file.parse(read_text(market, "market"))
        elif isinstance(weights, Mapping):
            weights = market_file.by_name(weights.items())
        return name, _normalised(weights)
    except (UsageError, csv.Error) as error:
        raise UsageError(f"Market {name!r}: {error}") from None


def _normalised(weights: Sequence[Any]) -> list[float]:
    count = len(weights) if hasattr(weights, "__len__") else 1
    if count != FRUITS:
        raise UsageError(f"It has {count} weights. Give all {FRUITS}, or name the fruits.")
    for fruit, weight in zip(NAMES, weights, strict=True):
        if not isinstance(weight, numbers.Real) or not math.isfinite(weight):
            raise UsageError(f"The weight of {fruit} is {weight!r}, which is not a number.")
        if weight < 0:
            raise UsageError(f"The weight of {fruit} is negative: {weight}.")
    if not any(weights):
        raise UsageError("All its weights are zero.")
    scaled = [float(weight) / float(max(weights)) for weight in weights]
    # Rounded, so that 50 and 50 name the same deals as 0.5 and 0.5.
    return [round(weight / math.fsum(scaled), 12) + 0.0 for weight in scaled]
