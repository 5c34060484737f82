"""Deals: drawing one (frozen with the results format), and its JSON form."""

import msgspec
import numpy as np

from helpings.core import deals
from helpings.core.engine import Keys
from helpings.core.errors import UsageError, whole
from helpings.core.jit import Struct, inlined, kernel
from helpings.core.seat import Json
from helpings.core.streams import DEALER, address, below, draw_points, shuffle
from helpings.icecream.constants import CELLS, DEPTH, LENGTH, LETTERS, MAX_FLAVORS, TURNS, WIDTH
from helpings.icecream.game import check_flavors
from helpings.icecream.rules import TABLE


@kernel
def draw(table: Struct, spec: Struct, keys: Keys, number: int) -> None:
    size, flavors, stream = int(spec[0]), int(spec[1]), table.chance
    table.sight.size, table.sight.flavors = size, flavors
    address(stream, keys[DEALER], number, 0)
    each = CELLS // flavors
    for flavor in range(flavors):
        for cell in range(each):
            table.container[flavor * each + cell] = flavor
    shuffle(stream, table.container, CELLS)
    for seat in range(size):
        draw_points(stream, table.points[seat], flavors)
    table.first = below(stream, size)


@inlined
def copy(table: Struct, dealt: Struct) -> None:
    table.sight.size, table.sight.flavors = dealt.sight.size, dealt.sight.flavors
    table.first = dealt.first
    for cell in range(CELLS):
        table.container[cell] = dealt.container[cell]
    for seat, flavor in np.ndindex(dealt.sight.size, MAX_FLAVORS):
        table.points[seat, flavor] = dealt.points[seat, flavor]


def write(table: Struct) -> Json:
    size, flavors = int(table["sight"]["size"]), int(table["sight"]["flavors"])
    letters = (table["container"] + ord("A")).view(f"S{DEPTH}").astype(str)
    return {
        "game": "icecream",
        "flavors": flavors,
        "first": int(table["first"]),
        "points": table["points"][:size, :flavors].tolist(),
        "container": letters.reshape(LENGTH, WIDTH).tolist(),
    }


class _Deal(msgspec.Struct):
    flavors: int
    first: int
    points: list[list[int]]
    container: list[list[str]]


def read(given: object) -> Struct:
    """Check a deal against the rules. Returns a table that holds it."""
    deal = deals.parse(given, _Deal, "icecream")
    size, flavors = len(deal.points), deal.flavors
    check_flavors(flavors)
    deals.check_points(deal.points, flavors, TURNS)
    if [[len(column) for column in row] for row in deal.container] != [[DEPTH] * WIDTH] * LENGTH:
        raise UsageError(
            f"The deal's container must be {LENGTH} lists of {WIDTH} strings of {DEPTH} letters."
        )
    letters = "".join(map("".join, deal.container)).upper()
    for letter in LETTERS[:flavors]:
        if letters.count(letter) != CELLS // flavors:
            raise UsageError(
                f"The deal's container must hold {CELLS // flavors} cells of each flavor from A "
                f"to {LETTERS[flavors - 1]}, but holds {letters.count(letter)} of {letter}."
            )
    table = np.zeros(1, TABLE)[0]
    table["sight"]["size"], table["sight"]["flavors"] = size, flavors
    table["first"] = whole("The deal's 'first'", deal.first, 0, size - 1)
    table["points"][:size, :flavors] = deal.points
    table["container"] = np.frombuffer(letters.encode(), np.int8) - ord("A")
    return table
