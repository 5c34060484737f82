"""What `scenes.js` draws. A column is numbered x * WIDTH + y."""

import numpy as np

from helpings.core.engine import Record
from helpings.core.seat import Json
from helpings.icecream import coach, deal, rules
from helpings.icecream.constants import (
    CORNERS,
    DEPTH,
    HELPING,
    LENGTH,
    PASS,
    SPOON_YS,
    TURNS,
    WIDTH,
)
from helpings.icecream.engine import IceCreamEngine

_STEPS = [dx * WIDTH + dy for dx, dy in CORNERS]
CONSTANTS: Json = {
    "LENGTH": LENGTH,
    "WIDTH": WIDTH,
    "DEPTH": DEPTH,
    "HELPING": HELPING,
    "CORNERS": _STEPS,
}


def frames(engine: IceCreamEngine, record: Record) -> Json:
    traced, (final, own, _) = coach.trace(engine, record, None)
    moves, advice = (
        [_drawn(*spoon) for spoon in traced[whose][["action", "mask"]].tolist()]
        for whose in ("played", "advised")
    )
    moves[-1] = {"to": -1}  # the pass that ends the game goes to nobody
    if "to" in advice[-1]:
        advice[-1] = moves[-1]
    dealt = deal.write(engine.tables[0])
    return {
        "setting": f"{engine.flavors} flavors",
        "points": dealt["points"],
        "columns": [column for row in dealt["container"] for column in row],
        "seat": traced["seat"],
        "turns": [0, *(number + 1 for number, move in enumerate(moves) if "to" in move)],
        "moves": moves,
        "level": traced["played"]["level"],
        "bowl": traced["bowl"][:, : engine.flavors],
        "advice": advice,
        "differs": np.array([_effect(a) != _effect(b) for a, b in zip(moves, advice, strict=True)]),
        "richer": (
            traced["advised"]["points"] * traced["played"]["cells"]
            > traced["played"]["points"] * traced["advised"]["cells"]
        ),
        "costs": np.rint(10 * traced["cost"]),
        "own": own,
        "tenths": np.rint(10 * final),
    }


def figures(engine: IceCreamEngine, row: int) -> Json:
    table, (final, own, others) = engine.tables[row], np.empty((3, engine.size))
    rules.score(table, final, own, others)
    bowls = table["sight"]["bowls"][: engine.size, : engine.flavors]
    return {
        "turn": int(table["sight"]["turn"]),
        "helpings": TURNS // engine.size,
        "bowls": bowls.tolist(),
        "own": own.item(engine.movers[row]),
    }


def _drawn(action: int, mask: int) -> Json:
    """A pass, or a spoon's first column with the columns that it takes from."""
    if action >= PASS:
        return {"to": action - PASS}
    x, y = divmod(action, SPOON_YS)
    at = x * WIDTH + y
    return {"at": at, "cells": [at + step for bit, step in enumerate(_STEPS) if mask >> bit & 1]}


def _effect(drawn: Json) -> object:
    """Two spoons that take the same cells are the same move."""
    return drawn.get("cells", drawn.get("to"))
