"""Several tournaments side by side, such as a class's from week to week."""

from collections.abc import Callable, Sequence
from typing import Any

from helpings.analysis.results import Results
from helpings.core.seat import Json
from helpings.tournaments.plan import Plan, code_of

# All that moves a share besides the player's own code and the luck of the deals.
_CONDITIONS: dict[str, Callable[[Plan], object]] = {
    "game": lambda plan: plan.game,
    "seating": lambda plan: plan.tables,
    "settings": lambda plan: sorted(map(code_of, plan.settings)),
    "company": lambda plan: [entry.version for entry in plan.company],
    "limits": lambda plan: (plan.time_limit, plan.memory_limit),
    "who shares the tables": lambda plan: plan.tables == "mixed" and sorted(plan.names),
}


def differences(weeks: Sequence[Results]) -> list[str]:
    return [
        name
        for name, of in _CONDITIONS.items()
        if any(of(week.plan) != of(weeks[0].plan) for week in weeks)
    ]


def side_by_side(weeks: Sequence[Results], by: Sequence[str]) -> list[Json]:
    """A row a player, in the last week's order. `change` is from its first share to its last."""
    found: dict[tuple[Any, ...], Json] = {}
    for number, week in reversed(list(enumerate(weeks))):
        for row in week.standings(by):
            known = {key: row[key] for key in [*by, "player"]}
            blank = {"shares": [None] * len(weeks), "margins": [None] * len(weeks)}
            own = found.setdefault(tuple(known.values()), known | blank)
            own["shares"][number] = row["share"]
            own["margins"][number] = None if row["high"] is None else row["high"] - row["share"]
    for row in found.values():
        shares = [share for share in row["shares"] if share is not None]
        row["change"] = shares[-1] - shares[0] if shares[1:] else None
    return sorted(found.values(), key=lambda row: [row[key] for key in by])
