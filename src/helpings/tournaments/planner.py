"""From a user's options to a checked plan."""

import logging
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from helpings.core.errors import UsageError, is_whole, unknown, whole
from helpings.core.game import Game, Setting
from helpings.players.entrant import Entrant
from helpings.players.roster import as_list
from helpings.sandbox.limits import Limits
from helpings.tournaments.plan import FORMAT, Entry, Plan, Seating

MAX_DEALS = 10**8
MAX_PLAYERS = 1_000


def choose_seating(tables: str, has_company: bool) -> Seating:
    if tables not in ("mixed", "self"):
        raise unknown("way to fill tables", tables, ("mixed", "self"))
    if has_company and tables == "self":
        raise UsageError("Tables of copies have no seat for company. Choose one or the other.")
    return "company" if has_company else "self" if tables == "self" else "mixed"


def settings(game: Game, sizes: Any, options: Mapping[str, Any]) -> list[Setting]:
    lists = {name: as_list(value) for name, value in options.items() if value is not None}
    for name, values in lists.items():  # numbers for an option that takes a name are one value
        if isinstance(game.option(name).default, str) and values and isinstance(values[0], Real):
            lists[name] = [values]
    for name, values in {"size": as_list(sizes), **lists}.items():
        if not values:
            raise UsageError(f"The list for {name} is empty.")
    return game.grid(as_list(sizes), lists)


def with_copies(grid: list[Setting], copies: Any, seating: Seating) -> list[Setting]:
    """Each setting with each number of copies that divides its size."""
    counts = [whole("The number of copies", count, 1, 10**6) for count in as_list(copies)]
    if set(counts) == {1}:
        return grid
    if seating != "mixed":
        raise UsageError("Copies are for mixed tables, so not for company or tables of copies.")
    sizes = list(dict.fromkeys(setting.size for setting in grid))
    for size in sizes:
        if all(size % count for count in counts):
            raise UsageError(f"A table of {size} cannot be shared out in copies of {counts}.")
    for count in counts:
        if all(size % count for size in sizes):
            raise UsageError(f"No table can be shared out in copies of {count}: sizes are {sizes}.")
    return [
        Setting(setting.labels | {"copies": count}, setting.spec)
        for setting in grid
        for count in dict.fromkeys(counts)
        if setting.size % count == 0
    ]


def usual_sizes(game: Game, seating: Seating, players: int, copies: Any) -> Sequence[int]:
    """Where scores are shared, tables that leave someone out, so that cooperation can show."""
    counts = [count for count in as_list(copies) if is_whole(count) and count > 0]
    if game.cooperative and seating == "mixed":
        fit = [s for s in game.sizes if any(s % n == 0 and s < players * n for n in counts)]
        return fit or [game.size]
    return game.sizes or [game.size]


def make(
    game: Game,
    grid: list[Setting],
    players: list[Entrant],
    company: list[Entrant],
    seating: Seating,
    deals: int,
    seed: int,
    limits: Limits,
    unplayable: Mapping[str, str] = {},
) -> Plan:
    whole("The number of playable entrants", len(players), 1, MAX_PLAYERS)
    crowded = sorted({s.size for s in grid if 1 < len(players) <= s.teams})
    if game.cooperative and seating == "mixed" and crowded:
        logging.getLogger("helpings").warning(
            "At size %s all %d players sit at every table, so the order follows each one's own "
            "points and cooperation cannot show. Use smaller tables, --company or --tables self.",
            " and ".join(map(str, crowded)),
            len(players),
        )

    def entry(entrant: Entrant) -> Entry:
        under = f"/{limits.seconds:g}s/{limits.gigabytes:g}GB" if entrant.hosted else ""
        return Entry(entrant.name, entrant.source, entrant.version + under)

    return Plan(
        format=FORMAT,
        game=game.name,
        title=game.title,
        seed=seed,
        deals=whole("The number of deals", deals, 1, MAX_DEALS),
        tables=seating,
        settings=grid,
        players=list(map(entry, players)),
        company=list(map(entry, company)),
        columns=game.stored_columns,
        time_limit=min(limits.seconds, 1e9),  # JSON has no infinity
        memory_limit=limits.gigabytes,
        unplayable=dict(unplayable),
    )
