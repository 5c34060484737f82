"""Drawing afresh all of a game in progress that the chooser cannot see."""

import numpy as np

from helpings.core.jit import Struct, kernel
from helpings.core.seat import Ints
from helpings.fruit import deal, rules
from helpings.fruit.constants import FRUITS

_PRIOR, _CLUSTER = 0.5, 2  # the market's concentration, and the pieces that count as one draw


def redraw(table: Struct, rng: np.random.Generator) -> int:
    """Returns how many moves the new past has."""
    size, seat = int(table["size"]), int(table["seat"])
    places = np.array([[rules.place(size, helping, seat)] for helping in range(2)])
    is_seen = table["reach"][:, :size] >= places
    _redraw_bowls(table, is_seen, rng)
    for other in np.delete(np.arange(size), seat):
        table["points"][other] = rng.permutation(FRUITS) + 1
    taken = np.array([_keepers(table, helping, is_seen[helping], rng) for helping in range(2)])
    return _play_again(table, taken)


def _redraw_bowls(table: Struct, is_seen: Struct, rng: np.random.Generator) -> None:
    """The serving bowl holds all that either helping has shown, and more from a likely market."""
    bowls = table["bowls"][:, : table["size"]]
    pieces, seen = int(bowls[0, 0].sum()), (bowls * is_seen[..., None]).sum(axis=1)
    least = seen.max(axis=0)
    table["weights"] = rng.dirichlet(_PRIOR + least / _CLUSTER)
    serving = least + rng.multinomial(table["size"] * pieces - least.sum(), table["weights"])
    spare = np.zeros(1, rules.TABLE)[0]
    for helping, is_hidden in enumerate(~is_seen):
        spare["size"], spare["serving"] = is_hidden.sum(), np.cumsum(serving - seen[helping])
        spare["dealer"]["state"] = rng.integers(2**63)
        deal.dish_out(spare, 0, pieces)
        bowls[helping, is_hidden] = spare["bowls"][0, : spare["size"]]


def _keepers(table: Struct, helping: int, is_seen: Struct, rng: np.random.Generator) -> Ints:
    """[seat]: a bowl's number. A bowl that came by went downstream, and any other upstream."""
    size, seat, taken = int(table["size"]), int(table["seat"]), np.full(table["size"], -1)
    line = np.array([rules.place(size, helping, place) for place in range(size)])
    own, past = table["taken"][helping, seat], size * (table["helping"] - helping) + table["number"]
    upstream = list(rng.permutation(line[: line[seat]]))
    downstream = list(rng.permutation(line[line[seat] + 1 :]))
    for number in range(min(past, size)):
        others = downstream if is_seen[number] else upstream
        taken[seat if number == own else others.pop()] = number
    return taken


@kernel
def _play_again(table: Struct, taken: Struct) -> int:
    helping, number, seat, moves = table.helping, table.number, table.seat, 0
    rules.begin(table)
    while (table.helping, table.number, table.seat) != (helping, number, seat):
        rules.play(table, taken[table.helping, table.seat] == table.number)
        moves += 1
    return moves
