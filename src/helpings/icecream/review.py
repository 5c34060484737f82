"""Where a player's points go: its turns beside the champion's in the same seats."""

import itertools
from collections.abc import Collection, Sequence

import numpy as np

from helpings.core.engine import NO_ACTION, Record
from helpings.core.faults import Fault, by_referee
from helpings.core.review import Chart, Finding, Line
from helpings.core.seat import Json
from helpings.icecream import coach
from helpings.icecream.constants import HELPING, PASS, TURNS
from helpings.icecream.engine import IceCreamEngine

ROWS = 300
_STAGES = 10  # of a game, on a chart
# Each move's cost goes to the first of these that fits it.
_CAUSES = {
    "fault": "Lost the rest of a turn to a fault",
    "room_cost": "Passed while a spoonful still fitted",
    "giving_cost": "Took the richest spoonful, where the champion would give way or shape the tub",
    "size_cost": "Took a large spoonful, where a smaller one was richer",
    "flavor_cost": "Took poorer flavors than it could have",
}


def rows_a_seat(size: int) -> float:
    return TURNS // size


def rows(
    engine: IceCreamEngine, record: Record, seats: Collection[int], faults: Sequence[Fault]
) -> list[Json]:
    """One for each turn. The champion's figures are from its own game on the same deal."""
    engine.play(0, NO_ACTION)
    champions = engine.record(0)
    engine.reset(engine.rows)
    theirs = _turns(coach.trace(engine, champions, ()), seats)
    engine.reset(engine.rows)
    traced = coach.trace(engine, record, seats)
    played, richest, costs = (traced.moves[name] for name in ("played", "richest", "cost"))
    is_richest = played["points"] * richest["cells"] >= richest["points"] * played["cells"]
    is_larger = played["cells"] > richest["cells"]
    causes = np.select([record >= PASS, is_richest, is_larger], [1, 2, 3], 4)
    found = []
    for key, (moves, figures) in _turns(traced, seats).items():
        if by_referee(faults, key[0], moves.stop - 1):
            causes[moves.stop - 1] = 0
        parts = np.bincount(causes[moves], costs[moves], len(_CAUSES)).tolist()
        found.append(
            {"seat": key[0], "helping": key[1], "move": moves.start + int(costs[moves].argmax())}
            | figures
            | {f"champion_{name}": value for name, value in theirs[key][1].items()}
            | {"cost": sum(parts), **dict(zip(_CAUSES, parts, strict=True))}
        )
    return found


def _turns(
    traced: coach.Trace, seats: Collection[int]
) -> dict[tuple[int, int], tuple[slice, Json]]:
    """By seat and helping: a turn's moves, and its figures."""
    moves, (_, _, others) = traced
    played, size, found = moves["played"], others.shape[1], {}
    starts = [0, *(np.flatnonzero(played["action"] >= PASS) + 1).tolist()]
    rounds = np.diff(others[starts[::size]], axis=0)  # [helping, seat]
    for turn, (start, end) in enumerate(itertools.pairwise(starts)):
        if (seat := moves["seat"].item(start)) in seats:
            unused = moves["room"].item(end - 1)
            figures = {
                "turn": turn,
                "spoonfuls": end - 1 - start,
                "cells": HELPING - unused,
                "unused": unused,
                "points": int(played["points"][start:end].sum()),
                "tablemates": rounds.item(turn // size, seat),  # their mean points in that round
            }
            found[seat, turn // size] = slice(start, end), figures
    return found


def findings(rows: Sequence[Json], seats: int) -> list[Finding]:
    def line(name: str, whose: str, top: str, bottom: str, style: int) -> Line:
        stages = [row[f"{whose}turn"] * _STAGES // TURNS for row in rows]
        tops = np.bincount(stages, [row[whose + top] for row in rows])
        bottoms = np.bincount(stages, [row[whose + bottom] for row in rows] if bottom else None)
        points = [((i + 0.5) * TURNS / _STAGES, tops[i] / bottoms[i]) for i in bottoms.nonzero()[0]]
        return Line(name, points, style)

    def chart(title: str, top: str, bottom: str = "", more: Sequence[Line] = ()) -> Chart:
        ours = line("Yours", "", top, bottom, 0)
        theirs = line("The champion’s", "champion_", top, bottom, 1)
        ticks: dict[float, str] = {turn: str(turn) for turn in range(0, TURNS + 1, TURNS // 6)}
        return Chart(title, ticks, [ours, theirs, *more], "turn of the game")

    mates = [
        line("Your tablemates’", "", "tablemates", "", 2),
        line("The champion’s tablemates’", "champion_", "tablemates", "", 3),
    ]
    titled = {
        "room_cost": ("Room left unused", chart("Cells unused a turn", "unused")),
        "giving_cost": (
            "Too little thought for what is left",
            chart("Points a turn", "points", "", mates),
        ),
        "size_cost": ("Spoonfuls too large", chart("Cells a spoonful", "cells", "spoonfuls")),
        "flavor_cost": ("Poor flavors", chart("Points a cell", "points", "cells")),
    }
    return [
        Finding(title, sum(row[cause] for row in rows), f"{_CAUSES[cause]}.", [drawn])
        for cause, (title, drawn) in titled.items()
    ]


def describe(row: Json) -> str:
    return f"Turn {row['turn'] + 1}: {_CAUSES[max(_CAUSES, key=row.__getitem__)].lower()}"
