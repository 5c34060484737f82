"""Where a diner's points go: each choice beside the champion's value of waiting."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from helpings.core.engine import Record
from helpings.core.faults import Fault, by_referee
from helpings.core.jit import Struct, kernel
from helpings.core.review import Chart, Finding, Line
from helpings.core.seat import Json
from helpings.fruit import players
from helpings.fruit.constants import KEEP
from helpings.fruit.engine import FruitEngine
from helpings.fruit.players import champion

ROWS = 3000
_MOST_POINTS = 12  # on a chart's line
_CHOICE = np.dtype(
    [
        *((name, int) for name in ("seat", "helping", "number", "left", "worth")),
        ("waiting", float),
        ("move", int),
        ("kept", bool),
        ("cost", float),
    ]
)


@kernel
def _reckoning(tables: Struct, minds: Struct) -> tuple[int, int, int, int, int, float]:
    """Of the champion, which has just been asked for its advice."""
    table = tables[0]
    sight, memo = minds[0, table.seat].sight, minds[0, table.seat].champion
    lead = champion.margin(sight, memo, champion.MODEL[0]) * memo.waiting.spread
    worth = memo.waiting.offer
    return table.seat, table.helping, table.number, sight.left, worth, worth - lead


def choices(engine: FruitEngine, record: Record, seats: Collection[int] | None) -> NDArray[np.void]:
    """Play a record. A choice costs the gap between the bowl and waiting, if it took the less."""
    found = []
    for action in engine.walk(record, seats):
        engine.advice(0, players.CHAMPION)
        reckoning = _reckoning(engine.tables, engine.minds)
        found.append((*reckoning, engine.moves.item(0), action == KEEP, 0))
    made = np.array(found, _CHOICE)
    made["cost"] = ((made["worth"] - made["waiting"]) * np.where(made["kept"], -1, 1)).clip(0)
    return made


def rows_a_seat(size: int) -> float:
    return size / 2


def rows(
    engine: FruitEngine, record: Record, seats: Collection[int], faults: Sequence[Fault]
) -> list[Json]:
    names = _CHOICE.names or ()
    found = [dict(zip(names, row, strict=True)) for row in choices(engine, record, seats).tolist()]
    for row in found:
        row["fault"] = row["cost"] * by_referee(faults, row["seat"], row["move"])
    return found


def findings(rows: Sequence[Json], seats: int) -> list[Finding]:
    width = math.ceil(max(row["left"] for row in rows) / _MOST_POINTS)
    bands = [(row["left"] - 1) // width for row in rows]
    costs = np.zeros((2, 2, max(bands) + 1))  # [kept, helping, band]
    for row, band in zip(rows, bands, strict=True):
        costs[int(row["kept"]), row["helping"], band] += row["cost"] - row["fault"]
    ticks: dict[float, str] = {band: f"{width * band + 1}" for band in range(max(bands) + 1)}
    found = []
    for title, cost in zip(("Bowls passed too boldly", "Bowls kept too early"), costs, strict=True):
        lines = [
            Line(name, list(enumerate(cost[helping] / seats)), helping)
            for helping, name in enumerate(("First helping", "Second helping"))
        ]
        worst = width * int(cost.sum(axis=0).argmax())
        when = f"{worst + 1}" if width == 1 else f"{worst + 1} to {worst + width}"
        words = f"It loses most when {when} more will come." if cost.any() else ""
        chart = Chart("Points lost a game", ticks, lines, "bowls still to come")
        found.append(Finding(title, cost.sum(), words, [chart]))
    return found


def describe(row: Json) -> str:
    deed = "Kept" if row["kept"] else "Passed"
    return (
        f"{deed} a bowl worth {row['worth']:,} with {row['left']:,} to come, "
        f"when waiting was worth {row['waiting']:,.0f}"
    )
