"""A finished game as the viewer draws it. `drawing/film.js` reads this."""

import numpy as np

from helpings.core.game import Json, Move, Record, walk
from helpings.icecream import deal, rules
from helpings.icecream.shape import CORNERS, WIDTH
from helpings.icecream.table import Table


def frames(table: Table, record: Record, coach: int) -> Json:
    """Play the record on a fresh table, noting what each move takes and what the coach would."""
    seats, moves, advice = [], [], []
    final, own, others = np.empty((3, len(record) + 1, table.size))
    for number, move in enumerate(walk(table, record)):
        seats.append(table.seat)
        moves.append(_drawn(table, move))
        advice.append(_drawn(table, table.advice(coach)))
        rules.score(table.state, final[number], own[number], others[number])
    rules.score(table.state, final[-1], own[-1], others[-1])
    moves[-1] = {"to": -1}  # the pass that ends the game goes to nobody
    if "to" in advice[-1]:
        advice[-1] = moves[-1]
    cards = deal.write(table.state)
    return {
        "setting": f"{table.flavors} flavors",
        "points": cards["points"],
        "columns": [column for row in cards["container"] for column in row],
        "seat": np.array(seats),
        "turns": [0, *(number + 1 for number, move in enumerate(moves) if "to" in move)],
        "moves": moves,
        "advice": advice,
        "differs": np.array([_effect(a) != _effect(b) for a, b in zip(moves, advice, strict=True)]),
        "own": own,
        "tenths": np.rint(10 * final),
    }


def _drawn(table: Table, move: Move) -> Json:
    """A pass, or a spoon's first column with the columns that it takes from."""
    if "pass" in move:
        return {"to": move["pass"]}
    x, y = move["scoop"]
    mask = rules.spoon(table.sight["height"], x, y)
    cells = [(x + dx) * WIDTH + y + dy for bit, (dx, dy) in enumerate(CORNERS) if mask >> bit & 1]
    return {"at": x * WIDTH + y, "cells": cells}


def _effect(drawn: Json) -> object:
    """Two spoons that take the same cells are the same move."""
    return drawn.get("cells", drawn.get("to"))
