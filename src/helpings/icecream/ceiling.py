"""The best split of the tub, with all tastes known and no spoon in the way.

It is a transport problem, solved by seating the family one by one along best augmenting paths.
One extra seat, who likes nothing, takes what is left over, so supply and demand always balance.
"""

import numpy as np

from helpings.core.jit import Struct, inlined, kernel
from helpings.icecream.constants import CELLS, HELPING, MAX_FLAVORS, TURNS

_SEATS = TURNS + 1
_NEVER = -(2**30)
SPLIT = np.dtype(
    [
        ("seats", np.int64),
        ("flavors", np.int64),
        ("worth", np.int32, (_SEATS, MAX_FLAVORS)),
        ("given", np.int32, (_SEATS, MAX_FLAVORS)),
        ("spare", np.int32, MAX_FLAVORS),
        # The best path that ends in taking a cell of each flavor: its gain, who takes the cell,
        # and which flavor the taker gives up for it.
        ("gain", np.int32, MAX_FLAVORS),
        ("taker", np.int32, MAX_FLAVORS),
        ("gives", np.int32, MAX_FLAVORS),
        # The last answer, and what it was for.
        ("ceilings", np.float64, TURNS),
        ("points", np.int8, (TURNS, MAX_FLAVORS)),
        ("copies", np.bool_),
    ],
    align=True,
)


@inlined
def appetite(size: int) -> int:
    """The cells that one seat may take in a game."""
    return HELPING * (TURNS // size)


@inlined
def blind(size: int, flavors: int) -> float:
    return appetite(size) * (flavors + 1) / 2


@kernel
def _find_paths(split: Struct, seat: int) -> None:
    """Bellman-Ford over the flavors: a seat that loses a cell makes it up with another."""
    for flavor in range(split.flavors):
        split.gain[flavor], split.taker[flavor] = split.worth[seat, flavor], seat
        split.gives[flavor] = -1
    improved = True
    while improved:
        improved = False
        for other in range(split.seats):
            best, lost = _NEVER, -1
            for flavor in range(split.flavors):
                gain = split.gain[flavor] - split.worth[other, flavor]
                if split.given[other, flavor] > 0 and gain > best:
                    best, lost = gain, flavor
            for flavor in range(split.flavors if lost >= 0 else 0):
                if best + split.worth[other, flavor] > split.gain[flavor]:
                    split.gain[flavor] = best + split.worth[other, flavor]
                    split.taker[flavor], split.gives[flavor] = other, lost
                    improved = True


@kernel
def _serve(split: Struct, seat: int, wanted: int) -> None:
    while wanted:
        _find_paths(split, seat)
        end = -1
        for flavor in range(split.flavors):
            if split.spare[flavor] and (end < 0 or split.gain[flavor] > split.gain[end]):
                end = flavor
        amount, flavor = min(wanted, split.spare[end]), end
        while split.gives[flavor] >= 0:
            amount = min(amount, split.given[split.taker[flavor], split.gives[flavor]])
            flavor = split.gives[flavor]
        split.spare[end] -= amount
        wanted -= amount
        flavor = end
        while flavor >= 0:
            split.given[split.taker[flavor], flavor] += amount
            if split.gives[flavor] >= 0:
                split.given[split.taker[flavor], split.gives[flavor]] -= amount
            flavor = split.gives[flavor]


@kernel
def _reweigh(split: Struct, table: Struct, seat: int, weight: int) -> int:
    """Solve again with one seat's points counted `weight` times. Returns the weighted total."""
    for flavor in range(split.flavors):
        split.spare[flavor] += split.given[seat, flavor]
        split.given[seat, flavor] = 0
        split.worth[seat, flavor] = weight * table.points[seat, flavor]
    _serve(split, seat, appetite(table.sight.size))
    total = 0
    for other in range(split.seats):
        for flavor in range(split.flavors):
            total += split.given[other, flavor] * split.worth[other, flavor]
    return total


@kernel
def solve(table: Struct, split: Struct, copies: bool) -> None:
    """Set `ceilings`: each seat's best (S + G) / 2, or for a table of copies the best mean of S."""
    size, flavors, out = table.sight.size, table.sight.flavors, split.ceilings
    known = split.copies == copies and split.seats == size + 1
    for seat, flavor in np.ndindex(size, MAX_FLAVORS):
        known &= split.points[seat, flavor] == table.points[seat, flavor]
        split.points[seat, flavor] = table.points[seat, flavor]
    if known:  # the same deal is often played by one lineup after another
        return
    split.flavors, split.copies = flavors, copies
    for flavor in range(flavors):
        split.spare[flavor] = CELLS // flavors
        for seat in range(size + 1):
            split.given[seat, flavor] = split.worth[seat, flavor] = 0
    total, once = 0, np.int64(1)
    for seat in range(size):
        split.seats = seat + 1
        total = _reweigh(split, table, seat, int(once))
    split.seats = size + 1
    _serve(split, size, CELLS - size * appetite(size))
    for seat in range(size):
        if copies or size <= 2:
            out[seat] = total / size
        else:
            out[seat] = _reweigh(split, table, seat, size - 1) / (2 * (size - 1))
            _reweigh(split, table, seat, int(once))
