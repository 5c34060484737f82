"""What `scenes.js` draws. Bowls are counted through both helpings."""

import numpy as np

from helpings.core.engine import Record
from helpings.core.jit import Struct, kernel
from helpings.core.seat import Json
from helpings.fruit import review, rules
from helpings.fruit.adapter import FruitAdapter
from helpings.fruit.constants import FRUITS, NAMES
from helpings.fruit.engine import FruitEngine

CONSTANTS: Json = {"NAMES": NAMES}


@kernel
def _worths(tables: Struct, row: int) -> Struct:
    """[seat, bowl]"""
    table = tables[row]
    worths = np.empty((table.size, 2, table.size), np.uint32)
    for seat, helping, number in np.ndindex(worths.shape):
        worths[seat, helping, number] = rules.worth(
            table.bowls[helping, number], table.points[seat]
        )
    return worths.reshape(table.size, -1)


def frames(engine: FruitEngine, record: Record) -> Json:
    size, tables, moves = engine.size, engine.tables, review.choices(engine, record, None)
    bowl = moves["helping"] * size + moves["number"]
    dished, worths = tables["bowls"][0, :, :size].reshape(-1, FRUITS), _worths(tables, 0)
    keepers = np.argsort(record.reshape(2, size)).ravel()
    return {
        "setting": f"bowls of {dished[0].sum():,}",
        "points": tables["points"][0, :size].tolist(),
        "bowls": dished.tolist(),
        "worths": worths.astype(np.min_scalar_type(worths.max())).tobytes(),  # up to two million
        "places": [[rules.place(size, helping, i) for i in range(size)] for helping in range(2)],
        "keepers": keepers.tolist(),
        "seat": moves["seat"],
        "turns": [*np.unique(bowl, return_index=True)[1].tolist(), len(moves)],
        "bowl": bowl,
        "left": moves["left"],
        "keeps": moves["kept"],
        "differs": moves["kept"] != (moves["worth"] >= moves["waiting"]),
        "waiting": np.rint(10 * moves["waiting"]),
        "costs": np.rint(10 * moves["cost"]),
    }


def figures(engine: FruitEngine, row: int) -> Json:
    table, seat = engine.tables[row], engine.movers.item(row)
    seen = FruitAdapter.to_line(engine.observe(row, 0)[0])["seen"]
    bowls = [table["bowls"][entry["helping"], entry["number"]] for entry in seen]
    worths = [rules.worth(bowl, table["points"][seat]) for bowl in bowls]
    first_bowls = engine.size - rules.place(engine.size, 0, seat)
    return {
        "turn": int(table["helping"]),
        "worths": worths,
        "score": rules.score(table, seat),
        "forced": bool(table["helping"] and table["passed"][0, seat] == first_bowls - 1),
    }
