"""What `scenes.js` draws. A column is numbered x * WIDTH + y."""

import numpy as np

from helpings.core.engine import Record
from helpings.core.jit import Struct
from helpings.core.seat import Json
from helpings.icecream import deal, rules
from helpings.icecream.constants import CORNERS, DEPTH, HELPING, LENGTH, PASS, SPOON_YS, WIDTH
from helpings.icecream.engine import IceCreamEngine

_STEPS = [dx * WIDTH + dy for dx, dy in CORNERS]
CONSTANTS: Json = {
    "LENGTH": LENGTH,
    "WIDTH": WIDTH,
    "DEPTH": DEPTH,
    "HELPING": HELPING,
    "CORNERS": _STEPS,
}


def frames(engine: IceCreamEngine, record: Record, coach: int) -> Json:
    table, seats, moves, advice = engine.tables[0], [], [], []
    height, bowls = table["sight"]["height"], table["sight"]["bowls"]
    final, own, others = np.empty((3, len(record) + 1, engine.size))
    bowl, level = np.empty((len(record), engine.flavors)), np.zeros(len(record))
    rules.score(table, final[0], own[0], others[0])
    for number, action in enumerate(record.tolist()):
        seats.append(seat := engine.movers.item(0))
        moves.append(_drawn(height, action))
        advice.append(_drawn(height, engine.advice(0, coach)))
        engine.play(0, action)
        rules.score(table, final[number + 1], own[number + 1], others[number + 1])
        bowl[number] = bowls[seat, : engine.flavors]
        level[number] = height.item(moves[-1]["cells"][0]) if action < PASS else 0
    moves[-1] = {"to": -1}  # the pass that ends the game goes to nobody
    if "to" in advice[-1]:
        advice[-1] = moves[-1]
    dealt = deal.write(table)
    return {
        "setting": f"{engine.flavors} flavors",
        "points": dealt["points"],
        "columns": [column for row in dealt["container"] for column in row],
        "seat": np.array(seats),
        "turns": [0, *(number + 1 for number, move in enumerate(moves) if "to" in move)],
        "moves": moves,
        "level": level,  # the height at which a move leaves its columns
        "bowl": bowl,  # the mover's, after the move
        "advice": advice,
        "differs": np.array([_effect(a) != _effect(b) for a, b in zip(moves, advice, strict=True)]),
        "own": own,
        "tenths": np.rint(10 * final),
    }


def figures(engine: IceCreamEngine, row: int) -> Json:
    table, (final, own, others) = engine.tables[row], np.empty((3, engine.size))
    rules.score(table, final, own, others)
    bowls = table["sight"]["bowls"][: engine.size, : engine.flavors]
    return {"bowls": bowls.tolist(), "own": own.item(engine.movers[row])}


def _drawn(height: Struct, action: int) -> Json:
    """A pass, or a spoon's first column with the columns that it takes from."""
    if action >= PASS:
        return {"to": action - PASS}
    x, y = divmod(action, SPOON_YS)
    at, mask = x * WIDTH + y, rules.spoon(height, x, y)
    return {"at": at, "cells": [at + step for bit, step in enumerate(_STEPS) if mask >> bit & 1]}


def _effect(drawn: Json) -> object:
    """Two spoons that take the same cells are the same move."""
    return drawn.get("cells", drawn.get("to"))
