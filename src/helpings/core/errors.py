"""A user's mistake stops the run, with one message."""

import difflib
import re
from collections.abc import Iterable
from numbers import Integral
from typing import Any


class UsageError(ValueError):
    """A mistake in a command, a plan or a file. The message is all that the user needs."""


class MachineError(UsageError):
    """This machine cannot host a player, which is never that player's fault."""


def storable(text: str) -> str:
    """A player's text without the lone surrogates that no file can hold."""
    return text.encode(errors="replace").decode()


def printable(text: str) -> str:
    """A player's text without the codes that would drive a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text.replace("\r\n", "\n"))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."


def brief(value: Any) -> str:
    """A value as a message quotes it."""
    return shortened(repr(value), 80)


def unknown(what: str, name: object, choices: Iterable[object]) -> UsageError:
    names = [str(choice) for choice in choices]
    close = difflib.get_close_matches(name, names, n=1) if isinstance(name, str) else []
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return UsageError(f"Unknown {what} {name!r}.{hint} Choose from: {', '.join(names)}.")


def is_whole(value: Any) -> bool:
    """True of every integer type but bool."""
    # `int` comes first because asking an abstract class is slow.
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def whole(what: str, value: Any, low: int, high: int) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`."""
    if not is_whole(value) or not low <= int(value) <= high:
        raise UsageError(f"{what} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(value)
