"""Market files as people have them: twelve numbers, or a spreadsheet with the fruits' names."""

import csv
import re
from collections.abc import Iterable
from typing import Any

from helpings.core.errors import UsageError, unknown
from helpings.fruit.constants import FRUITS, NAMES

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
    if rows[1:] and _is_lettered_title(rows[0], rows[1]):
        del rows[0]
    first = next((i for i, row in enumerate(rows) if any(map(_is_fruit, row))), None)
    if first is None:
        return _unnamed(rows)
    below = rows[first + 1 :]
    if not any(map(_is_number, rows[first])) and not any(any(map(_is_fruit, r)) for r in below):
        return _across(rows[first], below)
    # Above the first fruit, a word with a number may be a misspelt fruit. All else is a heading.
    while first and _is_pair(rows[first - 1]):
        first -= 1
    return _down(rows[first:])


def _rows(text: str) -> list[list[str]]:
    """The cells of each line that has any. The last line of numbers shows what parts them."""
    lines = [line for line in text.splitlines() if not line.startswith(("# ", "sep="))]
    data = [line.strip() for line in lines if re.search(r"\d", line)]
    last = data[-1] if data else ""
    # Lines such as 0,25 are one column with decimal commas, unless they are numbered.
    wholes = [int(line.split(",")[0]) for line in data if re.fullmatch(r"-?\d{1,9}(,\d+)?%?", line)]
    numbered = wholes in ([*range(FRUITS)], [*range(1, FRUITS + 1)])
    one_column = len(wholes) > 2 and not numbered
    delimiter = next((mark for mark in ";\t|" if mark in last), ";" if one_column else ",")
    if delimiter == "," and re.search(r"[^, ] +[^, ]", last) and not re.search("(?i)[a-z],", last):
        rows = [line.split() for line in lines]
    else:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    cells = [[cell.strip().rstrip(":") for cell in row] for row in rows]
    return [row for row in cells if any(row)]


def _unnamed(rows: list[list[str]]) -> list[float]:
    rows = [[cell for cell in row if cell] for row in rows]
    while len(rows) > 1 and not _is_number(rows[0][0]):  # a title or a header
        del rows[0]
    return [_number(cell) for row in rows for cell in row]


def _across(names: list[str], rows: list[list[str]]) -> list[float]:
    if len(rows) != 1:
        raise UsageError(f"It has {len(rows)} rows under the fruits' names. Give one.")
    if any(rows[0][len(names) :]):
        raise UsageError("It has more weights than names. With decimal commas, use semicolons.")
    if any(names[len(rows[0]) :]):
        raise UsageError("It has fewer weights than names.")
    pairs = zip(names, rows[0], strict=False)
    # A column with neither a fruit nor a number is a label or a note.
    return _named([(name, cell) for name, cell in pairs if _is_fruit(name) or _is_number(cell)])


def _down(rows: list[list[str]]) -> list[float]:
    pairs = []
    for row in rows:
        cells = [cell for cell in row if cell]
        if len(cells) > 2 and sum(map(_is_fruit, cells)) == sum(map(_is_number, cells)) == 1:
            cells = [cell for cell in cells if _is_fruit(cell) or _is_number(cell)]  # not its notes
        if len(cells) > 2:
            raise UsageError(f"Expected a fruit and one weight, not {', '.join(row)!r}.")
        name, weight, *_ = *sorted(cells, key=_is_number), ""
        pairs.append((name, weight))
    return _named(pairs)


def _named(pairs: list[tuple[str, str]]) -> list[float]:
    """An empty cell is an absent fruit, and a spreadsheet's total is no fruit."""
    kept = [(name, cell) for name, cell in pairs if name.lower() not in ("total", "sum")]
    return by_name((name, _number(cell or "0")) for name, cell in kept)


def _is_lettered_title(row: list[str], under: list[str]) -> bool:
    """Such as Market A. Its letter means Apples only if the next row lines up with it."""
    *words, letter = row
    if len(letter) != 1 or not words or _is_number(words[0]) or any(map(_is_fruit, words)):
        return False
    is_alike = list(map(_is_number, row)) == list(map(_is_number, under))
    has_weights = len(under) == len(row) and not any(map(_is_fruit, under))
    return _is_fruit(letter) and not (is_alike or has_weights)


def _is_pair(row: list[str]) -> bool:
    return 0 < sum(map(_is_number, row)) < sum(map(bool, row))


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
