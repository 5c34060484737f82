"""Whole games on the compiled path."""

import numpy as np
from numpy.typing import NDArray

from helpings.core.game import Batch, Setting
from helpings.core.kernels import Struct, kernel
from helpings.core.streams import REFEREE, Keys, address
from helpings.icecream import ceiling, deal, players, rules

COLUMNS = ("score", "blind", "ceiling", "individual", "tablemates")


@kernel
def start(table: Struct, minds: Struct, keys: Keys, number: int) -> None:
    """Begin a game on the deal that lies on the table."""
    rules.begin(table)
    address(table.chance, keys[REFEREE], number, 0)
    for seat in range(table.sight.size):
        players.wake(minds[seat], keys, number, seat)


@kernel
def play_on(table: Struct, minds: Struct, builtins: Struct, once: bool) -> int:
    """Let built-ins move until the game ends or a seat with a negative number must move.

    With `once`, return the next move instead of playing it. All paths to the built-ins come
    through here, so that they are compiled once.
    """
    sight = table.sight
    while sight.seat >= 0 and builtins[sight.seat] >= 0:
        move = players.act(builtins[sight.seat], table, minds[sight.seat])
        if once:
            return move
        if rules.judge(sight, move) == rules.LEGAL:
            rules.play(table, move)
        else:
            rules.forfeit(table)
    return -1


@kernel
def _play_batch(
    spec: Struct, keys: Keys, batch: Batch, table: Struct, minds: Struct, split: Struct, out: Struct
) -> None:
    for game in range(len(batch.deals)):
        number, copies = batch.deals[game], batch.copies[game]
        if game == 0 or number != batch.deals[game - 1] or copies != batch.copies[game - 1]:
            deal.draw(table, spec, keys, number)
            ceiling.ceilings(table, split, copies, out[2, game])
        else:
            for seat in range(len(minds)):
                out[2, game, seat] = out[2, game - 1, seat]
        start(table, minds, keys, number)
        for i in range(batch.lengths[game]):
            rules.attempt(table, int(np.int64(batch.records[game, i])))
        play_on(table, minds, batch.builtins[game], bool(np.bool_(False)))
        batch.lengths[game] = table.played
        for i in range(table.played):
            batch.records[game, i] = table.moves[i]
        rules.score(table, out[0, game], out[3, game], out[4, game])
        for seat in range(len(minds)):
            out[1, game, seat] = ceiling.blind(table.sight.size, table.sight.flavors)


def play_batch(setting: Setting, keys: Keys, batch: Batch) -> NDArray[np.float64]:
    out = np.empty((len(COLUMNS), *batch.builtins.shape))
    table, split = np.zeros(1, rules.TABLE)[0], np.zeros(1, ceiling.SPLIT)[0]
    minds = np.zeros(setting.size, players.MIND)
    _play_batch(np.array(setting.spec, float), keys, batch, table, minds, split, out)
    return out
