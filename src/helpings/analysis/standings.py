"""From stored rows to standings."""

import collections
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import duckdb
import numpy as np

from helpings.analysis.statistics import Moments, Shares, estimate
from helpings.core.errors import unknown
from helpings.core.game import Game, Setting
from helpings.core.seat import Floats, Json
from helpings.tournaments import parquet
from helpings.tournaments.plan import Plan, code_of
from helpings.tournaments.store import Part, whole_deals

_ROWS_AT_ONCE = 2_000_000


@dataclass
class Tally:
    """One setting, or one seat of it."""

    labels: Json
    deals: tuple[float, ...]  # two markets with the same weights have the very same deals
    sums: dict[str, Floats]  # each indexed by player
    shares: Shares | None


def check_keys(plan: Plan, by: Sequence[str]) -> None:
    for key in by:
        if key not in (keys := [*plan.settings[0].labels, "seat"]):
            raise unknown(f"way to split {plan.title} standings", key, keys)


def tallies(
    connection: duckdb.DuckDBPyConnection,
    game: Game,
    plan: Plan,
    parts: dict[str, list[Part]],
    by_seat: bool,
) -> list[Tally]:
    found = []
    for setting in plan.settings:
        for tally in _tally(connection, plan, setting, parts.get(code_of(setting), []), by_seat):
            for column in game.columns:
                if (
                    column.derive
                    and (sums := column.derive(tally.sums, plan.tables, setting)) is not None
                ):
                    tally.sums[column.name] = sums
            found.append(tally)
    return found


def _stretches(parts: list[Part], at_once: int) -> Iterator[tuple[int, int]]:
    for deals in whole_deals(parts):
        for first in deals[::at_once]:
            yield first, min(first + at_once, deals.stop)


def _tally(
    connection: duckdb.DuckDBPyConnection,
    plan: Plan,
    setting: Setting,
    parts: list[Part],
    by_seat: bool,
) -> list[Tally]:
    players, cells = len(plan.players), setting.size if by_seat else 1
    summed = ["score", *plan.columns[3:], "faults", "moves", "seconds"]
    moments = [Moments(players) for _ in range(cells)]
    sums, deals, seat = np.zeros((len(summed), cells, players)), 0, "seat" if by_seat else "0"
    at_once = (_ROWS_AT_ONCE // (4 if by_seat else 1)) // (
        plan.lineups_a_deal(setting) * setting.size
    )
    for first, end in _stretches(parts, max(at_once, 1)):
        paths, count = [part.path for part in parts if part.touches(first, end - 1)], end - first
        rows = f"{parquet.scan(paths)} WHERE entry < {players} AND deal >= {first} AND deal < {end}"
        sums += _sums(connection, rows, summed, f"{seat} * {players} + entry", (cells, players))
        spot = f"({seat} * {count} + deal - {first}) * {players} + entry"
        differences = ["score - blind", "ceiling - blind"]
        gains, rooms = _sums(connection, rows, differences, spot, (cells, count, players))
        for moment, gain, room in zip(moments, gains, rooms, strict=True):
            moment.add(gain, room)
        deals += count
    # In every schedule each player has each seat once a deal.
    seats = setting.size // cells
    games = {"self": 1, "mixed": min(seats, setting.teams, players), "company": seats}[plan.tables]
    counts = {"seats": np.full(players, seats * deals), "games": np.full(players, games * deals)}
    found = []
    for cell in range(cells if deals else 0):
        totals = dict(zip(summed, sums[:, cell], strict=True)) | counts
        labels = {**setting.labels, "seat": cell}
        found.append(Tally(labels, (*setting.spec, cell), totals, moments[cell].shares()))
    return found


def _sums(
    connection: duckdb.DuckDBPyConnection,
    rows: str,
    terms: list[str],
    spot: str,
    shape: tuple[int, ...],
) -> Floats:
    """For each term an array of `shape`, with every row added in at its flat index `spot`."""
    totals = ", ".join(f"coalesce(sum({term}), 0)::DOUBLE" for term in terms)
    query = f"SELECT ({spot})::INT, {totals} FROM {rows} GROUP BY 1"
    spots, *found = map(np.asarray, connection.execute(query).fetchnumpy().values())
    dense = np.zeros((len(terms), math.prod(shape)))
    dense[:, spots] = found
    return dense.reshape(-1, *shape)


def rank(game: Game, plan: Plan, found: Sequence[Tally], by: Sequence[str]) -> list[Json]:
    groups: dict[tuple[Any, ...], list[Tally]] = collections.defaultdict(list)
    for tally in found:
        groups[tuple(tally.labels[key] for key in by)].append(tally)
    return [
        {**dict(zip(by, values, strict=True)), **row}
        for values in sorted(groups)
        for row in _rank(game, plan, groups[values])
    ]


def _rank(game: Game, plan: Plan, group: list[Tally]) -> list[Json]:
    sums = {name: np.sum([tally.sums[name] for tally in group], axis=0) for name in group[0].sums}
    repeats = collections.Counter(tally.deals for tally in group)
    shares = [
        tally.shares._replace(covariance=repeats[tally.deals] * tally.shares.covariance)
        for tally in group
        if tally.shares
    ]
    only = np.eye(len(plan.players))
    extras = [column.name for column in game.columns]
    rows: list[Json] = []
    for i, entry in enumerate(plan.players):
        share, margin = estimate(shares, only[i]) if shares else (None, None)
        row = {
            "player": entry.name,
            "games": int(sums["games"][i]),
            "score": _tidy(sums["score"][i] / sums["seats"][i]),
            "share": _tidy(share),
            "low": None if share is None or margin is None else _tidy(share - margin),
            "high": None if share is None or margin is None else _tidy(share + margin),
            **dict.fromkeys(("lead", "lead_low", "lead_high")),
            "too_close": False,
            "tied_for_first": False,
            "faults": int(sums["faults"][i]),
            "seconds_a_move": _tidy(sums["seconds"][i] / moves)
            if (moves := sums["moves"][i])
            else None,
        }
        rows.append(
            row | {n: _tidy(sums[n][i] / sums["seats"][i]) if n in sums else None for n in extras}
        )
    order = sorted(range(len(rows)), key=lambda i: (-(rows[i]["share"] or 0), -rows[i]["score"]))
    for ahead, behind in itertools.pairwise(order):
        lead, margin = estimate(shares, only[ahead] - only[behind]) if shares else (0.0, None)
        rows[ahead]["lead"] = _tidy(lead) if shares else None
        if margin is not None:
            rows[ahead] |= {"lead_low": _tidy(lead - margin), "lead_high": _tidy(lead + margin)}
        unsure = rows[ahead]["low"] is None or rows[behind]["low"] is None
        rows[ahead]["too_close"] = unsure or margin is None or lead <= margin
    for i in order if shares and rows[order[0]]["too_close"] else ():
        lead, margin = estimate(shares, only[order[0]] - only[i])
        rows[i]["tied_for_first"] = margin is None or lead <= margin or i == order[1]
    return [rows[i] for i in order]


def _tidy(value: float | None) -> float | None:
    """Rounded past any meaning, so that the order of adding leaves no trace."""
    return None if value is None else round(float(value), 8) + 0.0
