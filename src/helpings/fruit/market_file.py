"""Market files as people have them: twelve numbers, or a spreadsheet with the fruits' names."""

import csv
import re
from collections.abc import Iterable
from typing import Any

from helpings.core.errors import UsageError, unknown
from helpings.fruit.shape import FRUITS, NAMES

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?\s?%?", re.IGNORECASE)
_SPELLINGS = {
    spelling: fruit
    for fruit, name in enumerate(map(str.lower, NAMES))
    for spelling in (name, name[0], name + "s", re.sub("ies$", "y", name).removesuffix("s"))
}


def by_name(pairs: Iterable[tuple[str, Any]]) -> list[Any]:
    """Twelve weights. A fruit that is left out is absent."""
    weights: dict[int, Any] = {}
    for name, weight in pairs:
        if not _is_fruit(str(name)):
            raise unknown("fruit", name, NAMES)
        if _SPELLINGS[name.lower()] in weights:
            raise UsageError(f"It names {name!r} twice.")
        weights[_SPELLINGS[name.lower()]] = weight
    return [weights.get(fruit, 0) for fruit in range(FRUITS)]


def parse(text: str) -> list[float]:
    rows = _rows(text)
    across = next((i for i, row in enumerate(rows) if sum(map(_is_fruit, row)) > 1), None)
    if across is not None and not any(map(_is_number, rows[across])):
        return _across(rows[across], rows[across + 1 :])
    rows = [[cell for cell in row if cell] for row in rows]
    # A title or a header has no number in it, or at least starts with none and names no fruit.
    while rows and not any(map(_is_number, rows[0])) and not _is_fruit(rows[0][0]):
        if len(rows) == 2 and len(rows[0]) == len(rows[1]) == 1:
            break
        del rows[0]
    if len(rows) == 2 and len(rows[0]) == len(rows[1]) == 1 and not _is_number(rows[0][0]):
        return _across(rows[0], rows[1:])
    if any(_is_fruit(cell) for row in rows for cell in row):
        return _down(rows)
    if len(rows) > 1 and not _is_number(rows[0][0]) and _is_number(rows[1][0]):
        del rows[0]
    return [_number(cell) for row in rows for cell in row]


def _rows(text: str) -> list[list[str]]:
    """The cells of each line that has any."""
    lines = [line for line in text.splitlines() if not line.startswith(("#", "sep="))]
    data = [line.strip() for line in lines if re.search(r"\d", line)]
    # Twelve lines that each look like 0,25 are one column with decimal commas.
    decimal_commas = sum(bool(re.fullmatch(r"-?\d+(,\d+)?%?", line)) for line in data) >= FRUITS
    last = data[-1] if data else ""
    delimiter = next((mark for mark in ";\t|" if mark in last), ",")
    if delimiter == "," and decimal_commas:
        delimiter = ";"
    spaced = re.fullmatch(r"[^,]*|(\S+ +)+\S+", last) and " " in last and ", " not in last
    if delimiter == "," and spaced and not re.fullmatch(r"[^,]*,[^,]*[a-z] .*", last):
        rows = [line.split() for line in lines]
    else:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    cells = [[cell.strip().rstrip(":") for cell in row] for row in rows]
    return [row for row in cells if any(row)]


def _across(names: list[str], rows: list[list[str]]) -> list[float]:
    if len(rows) != 1:
        raise UsageError(f"It has {len(rows)} rows under the fruits' names. Give one.")
    if any(rows[0][len(names) :]):
        raise UsageError("It has more weights than names. With decimal commas, use semicolons.")
    if len(rows[0]) < len([*filter(None, names)]):
        raise UsageError("It has fewer weights than names.")
    pairs = list(zip(names, rows[0], strict=False))
    if not _is_fruit(pairs[0][0]) and not _is_number(pairs[0][1]) and len(pairs) > 1:
        del pairs[0]  # the row's own label
    return by_name(
        (name, _number(cell or "0"))
        for name, cell in pairs
        if (name or cell) and name.lower() != "total"
    )


def _down(rows: list[list[str]]) -> list[float]:
    pairs: list[tuple[str, float]] = []
    for row in rows:
        if len(row) == 1 and _is_fruit(row[0]):
            row = [row[0], "0"]
        if not pairs and len(row) > 2 and not any(map(_is_fruit, row)):
            continue  # a title with a year in it
        if len(row) != 2:
            raise UsageError(f"Expected a fruit and one weight, not {', '.join(row)!r}.")
        name, cell = reversed(row) if _is_number(row[0]) else row
        if name.lower() != "total":
            pairs.append((name, _number(cell)))
    return by_name(pairs)


def _is_fruit(cell: str) -> bool:
    return cell.lower() in _SPELLINGS


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.replace("−", "-")))


def _number(cell: str) -> float:
    if not _is_number(cell):
        raise UsageError(f"{cell!r} is neither a number nor one of {', '.join(NAMES)}.")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise UsageError(f"{cell!r} may have a decimal comma or a thousands mark. Use a point.")
    value = float(cell.replace("−", "-").replace(",", ".").rstrip("%"))
    return value / 100 if cell.endswith("%") else value
