"""Deals: drawing one (frozen with the results format), and its JSON form."""

from typing import Annotated

import msgspec
import numpy as np

from helpings.core import deals
from helpings.core.engine import Keys
from helpings.core.errors import UsageError, whole
from helpings.core.jit import Struct, inlined, kernel
from helpings.core.seat import Json
from helpings.core.streams import DEALER, address, below, draw_points, gamma, two_below
from helpings.fruit.constants import FRUITS, MAX_DINERS, MAX_PIECES
from helpings.fruit.rules import TABLE

_GRAIN = 2**30  # a market's weights are drawn from in steps of 1 / _GRAIN


@kernel
def _random_market(table: Struct) -> None:
    """Dirichlet weights with concentration 0.3, 1 or 5, and 0 to 6 fruits absent."""
    kind, absent = two_below(table.dealer, 3, 7)
    for fruit in range(FRUITS):
        gone = below(table.dealer, FRUITS - fruit) < absent
        absent -= gone
        table.weights[fruit] = 0.0 if gone else gamma(table.dealer, (0.3, 1.0, 5.0)[kind])


@kernel
def buy(table: Struct, pieces: int) -> None:
    """Fill the serving bowl, which is held as the running sums of its fruits' counts."""
    serving, edges = table.serving, table.spare
    total = running = 0.0
    for fruit in range(FRUITS):
        total += table.weights[fruit]
    for fruit in range(FRUITS):
        running += table.weights[fruit]
        serving[fruit], edges[fruit] = 0, int(running / total * _GRAIN)
    for _ in range(pieces):
        piece = np.int32(below(table.dealer, _GRAIN))
        for fruit in range(FRUITS):
            serving[fruit] += piece < edges[fruit]


@kernel
def dish_out(table: Struct, helping: int, pieces: int) -> None:
    """Fill each bowl with clusters of 1 to 3 pieces of a fruit drawn from what is left."""
    sums, remaining = table.spare, table.size * pieces
    for fruit in range(FRUITS):
        sums[fruit] = table.serving[fruit]
    for number in range(table.size):
        bowl, room = table.bowls[helping, number], pieces
        for fruit in range(FRUITS):
            bowl[fruit] = 0
        while room:
            piece, extra = two_below(table.dealer, remaining, 3)
            fruit = 0
            for i in range(FRUITS):
                fruit += sums[i] <= np.int32(piece)
            cluster = min(1 + extra, room, sums[fruit] - sums[max(fruit - 1, 0)] * (fruit > 0))
            for i in range(FRUITS):
                sums[i] -= np.int32(cluster) * (np.int32(piece) < sums[i])
            bowl[fruit] += cluster
            room -= cluster
            remaining -= cluster


@kernel
def draw(table: Struct, spec: Struct, keys: Keys, number: int) -> None:
    """`spec` is the size, the bowl and the market's weights, which `random` has none of."""
    table.size, pieces = int(spec[0]), int(spec[1])
    address(table.dealer, keys[DEALER], number, 0)
    if len(spec) == 2:
        _random_market(table)
    for fruit in range(len(spec) - 2):
        table.weights[fruit] = spec[2 + fruit]
    buy(table, table.size * pieces)
    for helping in range(2):
        dish_out(table, helping, pieces)
    for seat in range(table.size):
        draw_points(table.dealer, table.points[seat], FRUITS)


@inlined
def copy(table: Struct, dealt: Struct) -> None:
    table.size = dealt.size
    for i in range(dealt.size):
        for fruit in range(FRUITS):
            table.points[i, fruit] = dealt.points[i, fruit]
            table.bowls[0, i, fruit] = dealt.bowls[0, i, fruit]
            table.bowls[1, i, fruit] = dealt.bowls[1, i, fruit]


def write(table: Struct) -> Json:
    size = table["size"]
    return {
        "game": "fruit",
        "points": table["points"][:size].tolist(),
        "bowls": table["bowls"][:, :size].tolist(),
    }


class _Deal(msgspec.Struct):
    points: list[list[int]]
    bowls: list[list[list[Annotated[int, msgspec.Meta(ge=0, le=MAX_PIECES)]]]]


def read(given: object) -> Struct:
    """Check a deal against the rules. Returns a table that holds it."""
    deal = deals.parse(given, _Deal, "fruit")
    deals.check_points(deal.points, FRUITS, MAX_DINERS)
    size = len(deal.points)
    if [[len(bowl) for bowl in helping] for helping in deal.bowls] != [[FRUITS] * size] * 2:
        raise UsageError(f"The deal's bowls must be 2 helpings of {size} lists of {FRUITS} counts.")
    bowls = np.array(deal.bowls)
    pieces = sorted(set(bowls.sum(axis=2).ravel().tolist()))
    if len(pieces) > 1:
        raise UsageError(
            f"The deal's bowls must all be of one size, not {pieces[0]} to {pieces[-1]}."
        )
    whole("The number of pieces in the deal's bowls", pieces[0], 1, MAX_PIECES)
    if (bowls[0].sum(axis=0) != bowls[1].sum(axis=0)).any():
        raise UsageError("The deal's two helpings must hold the same amount of each fruit.")
    table = np.zeros(1, TABLE)[0]
    table["size"] = size
    table["points"][:size] = deal.points
    table["bowls"][:, :size] = bowls
    return table
