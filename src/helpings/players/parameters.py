"""A player's parameters, as in mine.py:give=0.5:beam=3. A list makes a sweep."""

import annotationlib
import ast
import functools
import inspect
import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from helpings.core.errors import UsageError
from helpings.core.faults import Foul

_SUFFIX = re.compile(r"(?s)(.+?)((?::[^\W\d]\w*=[^:]*)+)")
_MOST_COMBINATIONS = 1_000


def pairs_in(text: str) -> tuple[str, list[list[str]]]:
    """What stands before any parameters, and each one's name and text."""
    match = _SUFFIX.fullmatch(text)
    return (match[1], [p.split("=", 1) for p in match[2].split(":")[1:]]) if match else (text, [])


def split(text: str) -> tuple[str, dict[str, list[str]]]:
    """Likewise, with the values of each as they were typed."""
    file, pairs = pairs_in(text)
    lists = {name: list(dict.fromkeys(map(str.strip, values.split(",")))) for name, values in pairs}
    values = [value for each in lists.values() for value in each]
    if len(lists) < len(pairs) or any(not value or "=" in value for value in values):
        example = "mine.py:give=0.5:beam=3"
        raise UsageError(f"In {text}, give each parameter once and with a value, as in {example}")
    return file, lists


def combinations(lists: Mapping[str, Sequence[str]]) -> list[dict[str, str]]:
    if (count := math.prod(map(len, lists.values()))) > _MOST_COMBINATIONS:
        raise UsageError(f"That sweep has {count:,} players. The most is {_MOST_COMBINATIONS:,}.")
    return [dict(zip(lists, values, strict=True)) for values in itertools.product(*lists.values())]


def spelt(values: Mapping[str, object]) -> str:
    return "".join(f":{name}={value}" for name, value in values.items())


def without_folders(text: str) -> str:
    """A PLAYER as a page may show it."""
    file, pairs = pairs_in(text)
    return _last_part(file) + spelt({name: _last_part(value) for name, value in pairs})


def _last_part(path: str) -> str:
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1] or path


def value_of(text: str) -> Any:
    """A number, True, False or None, and otherwise the text itself."""
    if text.capitalize() in ("True", "False", "None"):
        return ast.literal_eval(text.capitalize())
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def applied(player: type, values: Mapping[str, Any], methods: Sequence[str]) -> Any:
    """What constructs the player with these parameters. It has the class's `methods` too."""
    if not values:
        return player
    signature = inspect.signature(player, annotation_format=annotationlib.Format.FORWARDREF)
    taken = dict(list(signature.parameters.items())[1:])
    takes_any = any(each.kind == each.VAR_KEYWORD for each in taken.values())
    for name, value in values.items():
        if name not in taken and not takes_any:
            choice = f"It takes: {', '.join(taken)}." if taken else "It takes none."
            raise Foul("crash", f"{player.__name__} has no parameter {name!r}. {choice}")
        if name in taken and isinstance(taken[name].default, int | float) and type(value) is str:
            raise Foul("crash", f"{name} takes a value like {taken[name].default}, not {value!r}.")
    made = functools.partial(player, **values)
    vars(made).update({name: getattr(player, name) for name in methods if hasattr(player, name)})
    return made
