"""A finished game as the viewer draws it. `drawing/film.js` reads this."""

import numpy as np

from helpings.core.game import Json, Record
from helpings.core.kernels import Struct, kernel
from helpings.fruit import deal, loop, rules
from helpings.fruit.table import Table


@kernel
def _note_and_play(table: Struct, record: Struct, note: Struct) -> bool:
    """One call a move, since a thousand diners make up to a million. False after the last."""
    keeps = loop.recorded(table, record)
    note[0], note[1] = table.seat, table.helping * table.size + table.number
    note[2], note[3] = rules.left(table), keeps
    rules.play(table, keeps)
    return bool(table.seat >= 0)


def frames(table: Table, record: Record, coach: int) -> Json:
    """Play the record on a fresh table. Bowls are counted through both helpings."""
    state, size = table.state, table.size
    notes, advice, going = np.empty((size * size, 4), np.int64), [], table.seat >= 0
    while going:
        advice.append(table.advice(coach))
        going = _note_and_play(state, record, notes[len(advice) - 1])
    seat, bowl, left, keeps = notes[: len(advice)].T
    keepers = np.argsort(record.reshape(2, size)).ravel()
    dished = state["bowls"][:, :size].reshape(2 * size, -1)
    return {
        "setting": f"bowls of {dished[0].sum():,}",
        "points": deal.write(state)["points"],
        "bowls": dished.tolist(),
        "places": [[rules.place(size, helping, i) for i in range(size)] for helping in range(2)],
        "keepers": keepers.tolist(),
        "gains": [rules.worth(b, state["points"][i]) for b, i in zip(dished, keepers, strict=True)],
        "seat": seat,
        "turns": [*np.unique(bowl, return_index=True)[1].tolist(), len(advice)],
        "bowl": bowl,
        "left": left,
        "keeps": keeps,
        "differs": keeps != advice,
    }
