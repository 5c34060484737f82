"""The geometry of the report's charts. The templates draw them."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence

from helpings.analysis.results import Results
from helpings.analysis.sweeps import Sweep
from helpings.core.review import Chart, Line
from helpings.core.seat import Json
from helpings.players import parameters
from helpings.web.axes import Axis

_MOST_POINTS = 40  # on a line; a larger table's neighbouring seats are pooled
_MOST_TICKS = 7
_STYLES = 6
_MOST_COLUMNS = 20  # of settings in one table


def share_axis(rows: Sequence[Json]) -> Axis:
    """From blind to the ceiling at least. A wild interval may not squeeze the rest."""
    shares = [row["share"] for row in rows if row["share"] is not None]
    ends = [row[end] for row in rows for end in ("low", "high") if row[end] is not None]
    return Axis.over([0, 1, *shares, *(min(max(end, -0.5), 1) for end in ends)], steps=7)


def heat_map(results: Results, players: Sequence[str]) -> Json:
    """Each player's row of the standings in each setting, in tables that fit a page."""
    keys = list(results.plan.settings[0].labels)
    cells = {(row["player"], *map(row.get, keys)): row for row in results.standings(keys)}
    settings = sorted(tuple(setting.labels.values()) for setting in results.plan.settings)
    blocks = [settings]
    if len(settings) > _MOST_COLUMNS:
        blocks = []
        for _, of_size in itertools.groupby(settings, key=lambda setting: setting[0]):
            run = list(of_size)
            width = math.ceil(len(run) / math.ceil(len(run) / _MOST_COLUMNS))
            for start in range(0, len(run), width):
                fits = blocks and len(blocks[-1]) + width <= _MOST_COLUMNS
                blocks.append((blocks.pop() if fits else []) + run[start : start + width])
    tables = []
    for block in blocks:
        headings = []
        for depth, key in enumerate(keys):
            runs = itertools.groupby(setting[: depth + 1] for setting in block)
            spans = [(prefix[-1], len(list(run))) for prefix, run in runs]
            is_fixed = len({setting[depth] for setting in settings}) == 1
            headings.append((key, [(block[0][depth], len(block))] if is_fixed else spans))
        rows = [(name, [cells.get((name, *setting)) for setting in block]) for name in players]
        tables.append({"headings": headings, "rows": rows})
    shares = [row["share"] for row in cells.values() if row["share"] is not None]
    shades = Axis.over([max(share, -0.5) for share in shares or [0]], steps=10)
    return {"tables": tables, "shades": shades}


def seat_charts(results: Results, players: Sequence[str]) -> list[Chart]:
    """For each table size, a line of mean scores by seat for each player, best player first."""
    lines: dict[int, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    entries = results.plan.players
    for size, entry, seat, score in results.select(
        "SELECT size, entry, (min(seat) + max(seat)) / 2 AS middle, avg(score) FROM seats"
        f" WHERE ranked GROUP BY size, entry, seat * {_MOST_POINTS} // size ORDER BY middle"
    ):
        lines[size][entries[entry].name].append((seat, score))
    charts = []
    for size in sorted(lines.keys() - {1}):
        seats = Axis.over([0, size - 1], min(size - 1, _MOST_TICKS)).ticks
        drawn = [
            Line(name, lines[size][name], place if place < _STYLES else None)
            for place, name in enumerate(players)
        ]
        ticks = {seat: f"{seat:g}" for seat in seats if seat < size}
        charts.append(Chart(f"Tables of {size:,}", ticks, drawn, "seat"))
    return charts


def sweep_charts(sweep: Sweep) -> list[Chart]:
    """Share against each parameter, with a line for each choice of the others."""

    def order(text: str) -> tuple[bool, float]:
        value = parameters.value_of(text)
        return (False, value) if isinstance(value, int | float) else (True, 0)

    charts = []
    for name in sweep.varied:
        values = sorted(dict.fromkeys(v.get(name, "default") for v, _ in sweep.rows), key=order)
        groups = defaultdict[str, dict[int, Json]](dict)
        for typed, row in sweep.rows:
            others = ", ".join(f"{key}={value}" for key, value in typed.items() if key != name)
            groups[others][values.index(typed.get(name, "default"))] = row
        lines = [
            Line(others, [(x, rows[x]["share"]) for x in sorted(rows)])
            for others, rows in groups.items()
        ]
        best = groups[lines[0].name]
        bars = [(x, row["low"], row["high"]) for x, row in best.items() if row["low"] is not None]
        lines[0] = lines[0]._replace(style=0, bars=bars)
        ticks = list(enumerate(values))[:: math.ceil(len(values) / _MOST_TICKS)]
        title = f"With {lines[0].name}" if lines[0].name else "Share"
        charts.append(Chart(title, dict(ticks), lines, name))
    return charts


def time_bars(rows: Sequence[Json], limit: float) -> list[Json]:
    """The timed players, slowest first, on a log scale from a microsecond to the limit."""
    timed = [row for row in rows if row["seconds_a_move"] is not None]
    scale = Axis([-6, math.log10(min(max(limit, 1e-3), 1e3))])
    return [
        row | {"length": scale.at(math.log10(max(row["seconds_a_move"], 1e-6)))}
        for row in sorted(timed, key=lambda row: -row["seconds_a_move"])
    ]
