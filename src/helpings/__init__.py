"""Fruit Salad and Ice Cream: simulators, players, tournaments and RL environments."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpings.core.errors import UsageError
    from helpings.core.seat import Seat
    from helpings.single import Result, play
    from helpings.tournaments.duel import compare
    from helpings.tournaments.results import Results
    from helpings.tournaments.run import tournament
    from helpings.web.viewer import view

__all__ = ["Result", "Results", "Seat", "UsageError", "compare", "play", "tournament", "view"]

# Imported on first use, so that `helpings --help` and hosted players never wait for Numba.
_HOMES = {
    "Result": "single",
    "Results": "tournaments.results",
    "Seat": "core.seat",
    "UsageError": "core.errors",
    "compare": "tournaments.duel",
    "play": "single",
    "tournament": "tournaments.run",
    "view": "web.viewer",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"helpings.{_HOMES[name]}"), name)
    if name in ("fruit", "icecream", "rl"):
        return import_module(f"helpings.{name}")
    raise AttributeError(f"module 'helpings' has no attribute {name!r}")
