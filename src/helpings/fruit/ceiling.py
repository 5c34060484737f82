"""What a seat's score is measured between."""

from helpings.core.jit import Struct, inlined
from helpings.fruit.rules import place, reached, worth


@inlined
def bounds(table: Struct, seat: int) -> tuple[float, float]:
    """Blind and the prophet in a finished game: the mean and the best bowl that reached a seat.

    That mean averages 6.5 a piece, and unlike the constant it moves with the luck of the deal.
    """
    blind = prophet = 0.0
    for helping in range(2):
        total = best = 0
        for number in range(table.size):
            if reached(table, helping, number, seat):
                value = worth(table.bowls[helping, number], table.points[seat])
                total += value
                best = max(best, value)
        blind += total / (table.size - place(table.size, helping, seat))
        prophet += best
    return blind, prophet
