"""Whole games on the compiled path."""

import numpy as np
from numpy.typing import NDArray

from helpings.core.game import Batch, Setting
from helpings.core.kernels import Struct, kernel
from helpings.core.streams import Keys
from helpings.fruit import ceiling, deal, players, rules
from helpings.fruit.sight import SEEN

COLUMNS = ("score", "blind", "ceiling")


@kernel
def start(table: Struct, minds: Struct) -> None:
    """Begin a game on the deal that lies on the table."""
    rules.begin(table)
    for seat in range(table.size):
        players.wake(minds[seat])


@kernel
def play_on(table: Struct, minds: Struct, seen: Struct, builtins: Struct, once: bool) -> bool:
    """Let built-ins choose until the game ends or a seat with a negative number must.

    With `once`, return the next choice instead of playing it. All paths to the built-ins come
    through here, so that they are compiled once.
    """
    while table.seat >= 0 and builtins[table.seat] >= 0:
        keep = players.act(builtins[table.seat], table, minds[table.seat], seen)
        if once:
            return keep
        rules.play(table, keep)
    return False


@kernel
def recorded(table: Struct, record: Struct) -> bool:
    """A record is each seat's bowl in the first helping, then each seat's in the second."""
    return bool(record[table.helping * table.size + table.seat] == table.number)


@kernel
def _play_batch(
    spec: Struct, keys: Keys, batch: Batch, table: Struct, minds: Struct, seen: Struct, out: Struct
) -> None:
    size = len(minds)
    for game in range(len(batch.deals)):
        if game == 0 or batch.deals[game] != batch.deals[game - 1]:
            deal.draw(table, spec, keys, batch.deals[game])
        start(table, minds)
        while batch.lengths[game] and table.seat >= 0:
            rules.play(table, recorded(table, batch.records[game]))
        play_on(table, minds, seen, batch.builtins[game], bool(np.bool_(False)))
        batch.lengths[game] = 2 * size
        for seat in range(size):
            batch.records[game, seat] = table.taken[0, seat]
            batch.records[game, size + seat] = table.taken[1, seat]
            out[0, game, seat] = rules.score(table, seat)
            out[1, game, seat], out[2, game, seat] = ceiling.bounds(table, seat)


def play_batch(setting: Setting, keys: Keys, batch: Batch) -> NDArray[np.float64]:
    size = setting.size
    out = np.empty((len(COLUMNS), *batch.builtins.shape))
    table, minds = np.zeros(1, rules.TABLE)[0], np.zeros(size, players.MIND)
    seen = np.empty((size, size + 1), SEEN)
    _play_batch(np.array(setting.spec, float), keys, batch, table, minds, seen, out)
    return out
