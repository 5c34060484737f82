"""The geometry of the report's charts. The templates draw them."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from helpings.analysis.results import Results
from helpings.core.seat import Json

_MOST_POINTS = 40  # on a line; a larger table's neighbouring seats are pooled
_MOST_SIZES = 12


@dataclass(frozen=True)
class Axis:
    ticks: list[float]

    @classmethod
    def over(cls, values: Iterable[float], steps: int = 5) -> "Axis":
        """Round ticks, from the last at or below the values to the first at or above."""
        low, *_, high = sorted([*values] * 2)
        if high - low < 1e-6:
            low, high = low - 1, high + 1
        power = 10.0 ** math.floor(math.log10((high - low) / steps))
        step = next(power * n for n in (1, 2, 5, 10) if power * n * steps >= high - low - 1e-9)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        return cls([round(step * i, 9) for i in range(first, last + 1)])

    def at(self, value: float) -> float:
        """In percent of the axis. What lies beyond an end is drawn at that end."""
        low, high = self.ticks[0], self.ticks[-1]
        return round(100 * min(max((value - low) / (high - low), 0), 1), 2)


def share_axis(rows: Sequence[Json]) -> Axis:
    """From blind to the ceiling at least. A wild interval may not squeeze the rest."""
    shares = [row["share"] for row in rows if row["share"] is not None]
    ends = [row[end] for row in rows for end in ("low", "high") if row[end] is not None]
    return Axis.over([0, 1, *shares, *(min(max(end, -0.5), 1) for end in ends)], steps=7)


def heat_map(results: Results, players: Sequence[str]) -> Json:
    """Each player's row of the standings in each setting, under headings that span columns."""
    keys = list(results.plan.settings[0].labels)
    cells = {(row["player"], *map(row.get, keys)): row for row in results.standings(keys)}
    settings = sorted(tuple(setting.labels.values()) for setting in results.plan.settings)
    headings = []
    for depth, key in enumerate(keys):
        runs = itertools.groupby(setting[: depth + 1] for setting in settings)
        headings.append((key, [(prefix[-1], len(list(run))) for prefix, run in runs]))
    rows = [(name, [cells.get((name, *setting)) for setting in settings]) for name in players]
    shares = [row["share"] for row in cells.values() if row["share"] is not None]
    shades = Axis.over([max(share, -0.5) for share in shares or [0]], steps=10)
    return {"headings": headings, "rows": rows, "shades": shades}


def seat_charts(results: Results, players: Sequence[str]) -> list[Json]:
    """For each table size, a line of mean scores by seat for each player, best player first."""
    sizes = sorted({setting.size for setting in results.plan.settings if setting.size > 1})
    lines: dict[int, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    entries = results.plan.players
    for size, entry, seat, score in results.select(
        "SELECT size, entry, (min(seat) + max(seat)) / 2 AS middle, avg(score) FROM seats"
        f" WHERE ranked GROUP BY size, entry, seat * {_MOST_POINTS} // size ORDER BY middle"
    ):
        lines[size][entries[entry].name].append((seat, score))
    charts = []
    for size in sizes[:: math.ceil(len(sizes) / _MOST_SIZES) or 1]:
        if size in lines:
            scores = Axis.over((y for line in lines[size].values() for _, y in line), steps=4)
            seats = [int(x) for x in Axis.over([0, size - 1], min(size - 1, 7)).ticks if x < size]
            ordered = [(name, lines[size].get(name, [])) for name in players]
            charts.append({"size": size, "scores": scores, "seats": seats, "lines": ordered})
    return charts


def time_bars(rows: Sequence[Json], limit: float) -> list[Json]:
    """The timed players, slowest first, on a log scale from a microsecond to the limit."""
    timed = [row for row in rows if row["seconds_a_move"] is not None]
    scale = Axis([-6, math.log10(min(max(limit, 1e-3), 1e3))])
    return [
        row | {"length": scale.at(math.log10(max(row["seconds_a_move"], 1e-6)))}
        for row in sorted(timed, key=lambda row: -row["seconds_a_move"])
    ]
