"""The rule of the spoon in plain Python. The rules compile it, and a view's look-ahead calls it."""

from helpings.icecream.constants import MAX_FLAVORS


def highest(a: int, b: int, c: int, d: int) -> int:
    """Which of four columns a spoon takes from, as a mask: those that stand highest."""
    level = max(a, b, c, d)
    return int(
        ((a == level) + 2 * (b == level) + 4 * (c == level) + 8 * (d == level)) * (level > 0)
    )


def half(mask: int, a: int, b: int) -> int:
    """What a mask's first two corners take, if flavors `a` and `b` show there, as one byte."""
    return (mask & 1) * (a + 1) * (MAX_FLAVORS + 1) + (mask >> 1 & 1) * (b + 1)


def cells(mask: int) -> int:
    return (mask & 1) + (mask >> 1 & 1) + (mask >> 2 & 1) + (mask >> 3)


def fits(count: int, room: int) -> bool:
    return (count > 0) & (count <= room)
