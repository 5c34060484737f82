"""Fruit Salad and Ice Cream: simulators, players, tournaments and RL environments."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpings.analysis.compare import compare
    from helpings.analysis.results import Results
    from helpings.api.one_game import Result, play
    from helpings.api.tournament import tournament
    from helpings.core.errors import UsageError
    from helpings.core.seat import Seat
    from helpings.web.viewer import view

__all__ = ["Result", "Results", "Seat", "UsageError", "compare", "play", "tournament", "view"]

# Imported on first use, so that `helpings --help` and hosted players never wait for Numba.
_HOMES = {
    "Result": "api.one_game",
    "Results": "analysis.results",
    "Seat": "core.seat",
    "UsageError": "core.errors",
    "compare": "analysis.compare",
    "play": "api.one_game",
    "tournament": "api.tournament",
    "view": "web.viewer",
}


def __getattr__(name: str) -> Any:
    if name in ("fruit", "icecream", "rl"):
        return import_module(f"helpings.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'helpings' has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(f"helpings.{_HOMES[name]}"), name)
    return found
