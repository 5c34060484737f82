"""Deals: drawing one (frozen with the results format), and its JSON form."""

from typing import Any

import msgspec
import numpy as np

from helpings.core import deals
from helpings.core.errors import UsageError, unknown, whole
from helpings.core.game import Json, Setting
from helpings.core.kernels import Struct, kernel
from helpings.core.streams import DEALER, Keys, address, below, draw_points, shuffle
from helpings.icecream.rules import TABLE
from helpings.icecream.shape import CELLS, DEPTH, FLAVOR_COUNTS, LENGTH, LETTERS, TURNS, WIDTH


def make_setting(size: int, flavors: Any) -> Setting:
    if flavors not in FLAVOR_COUNTS:
        raise unknown("number of flavors", flavors, FLAVOR_COUNTS)
    return Setting({"size": size, "flavors": int(flavors)}, [size, int(flavors)])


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


def new(setting: Setting, keys: Keys, number: int) -> Json:
    table = np.zeros(1, TABLE)[0]
    draw(table, np.array(setting.spec, float), keys, number)
    return write(table)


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


def read(table: Struct, given: object) -> None:
    """Check a deal against the rules and lay it on the table."""
    deal = deals.parse(given, _Deal, "icecream")
    size, flavors = len(deal.points), deal.flavors
    make_setting(size, flavors)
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
    table["sight"]["size"], table["sight"]["flavors"] = size, flavors
    table["first"] = whole("The deal's 'first'", deal.first, 0, size - 1)
    table["points"][:size, :flavors] = deal.points
    table["container"] = np.frombuffer(letters.encode(), np.int8) - ord("A")
