"""A tournament's options in a TOML file."""

import os
import re
import shlex
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgspec

from helpings import games
from helpings.core.errors import UsageError, unknown
from helpings.core.files import read_text
from helpings.core.seat import Json
from helpings.players import parameters
from helpings.players.command import split_command
from helpings.players.entries import WITHIN
from helpings.players.find import split_label

_DEEPEST = 8
_LONG_KEY = re.compile(
    r"""(?m)^[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){99}"""
)
_KEYS = {
    "game": str,
    "players": list[str] | str,
    "company": list[str] | str,
    "size": list[int] | int,
    "copies": list[int] | int,
    "deals": int,
    "seed": int,
    "tables": str,
    "out": str,
    "jobs": int,
    "scheduler": str,
    "time_limit": float,
    "memory_limit": float,
    "unguarded": bool,
}


def read(path: Path) -> Json:
    """The arguments of `tournament`. Paths in the file are taken from the file's own folder."""
    given = _parse(path)
    plan = {key.lower().replace("-", "_"): value for key, value in given.items()}
    if len(plan) < len(given):
        raise UsageError(f"{path} gives a key twice, in two spellings.")
    meant = [games.load(str(plan["game"]).lower())] if "game" in plan else games.every()
    options = [option.name for game in meant for option in game.options]
    for key, value in plan.items():
        if key not in _KEYS and key not in options:
            raise unknown("plan key", key, [*_KEYS, *options])
        try:
            msgspec.convert(value, _KEYS.get(key, Any))
        except msgspec.ValidationError as error:
            raise UsageError(f"The plan's {key} is wrong: {error}.") from None
    if "game" not in plan:
        raise UsageError(f'{path} must name its game, as in: game = "{meant[0].name}"')
    plan["game"], base = meant[0].name, path.parent
    for key in {"players", "company", *options} & plan.keys():
        values = plan[key] if isinstance(plan[key], list) else [plan[key]]
        plan[key] = [
            _rebased(value, base, meant[0].builtins)
            if isinstance(value, str) and (key not in options or os.path.isfile(base / value))
            else value
            for value in values
        ]
    if "out" in plan:
        plan["out"] = base / os.path.expanduser(plan["out"])
    return plan


def _parse(path: Path) -> Json:
    too_deep = UsageError(f"{path} nests lists or tables more deeply than any plan does.")
    too_large = UsageError(f"{path} holds a whole number of more than 64 bits.")

    def check(value: Any, depth: int) -> None:
        if depth > _DEEPEST:
            raise too_deep
        if isinstance(value, int) and value.bit_length() > 64:
            raise too_large
        if isinstance(value, str) and "\0" in value:
            raise UsageError(f"{path} holds a null character, which no name or path can.")
        if isinstance(value, dict | list):
            for inner in value.values() if isinstance(value, dict) else value:
                check(inner, depth + 1)

    text = read_text(path, "plan")
    if _LONG_KEY.search(text):  # the parser would need memory by the square of its length
        raise too_deep
    try:
        given = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise too_large from None
    check(given, 0)
    return given


def _rebased(text: str, base: Path, builtins: Collection[str] = ()) -> str:
    label, rest = split_label(text)
    if label and not any(os.path.exists(base / p) for p in (text, text.partition(":")[0])):
        return f"{label}={_rebased(str(rest), base, builtins)}"
    if text.startswith("cmd:"):
        words = enumerate(split_command(text[4:]))  # the first is a program, so never a folder
        return "cmd:" + shlex.join(
            _rebased(word, base) if i or os.path.isfile(base / word) else word for i, word in words
        )
    paths = text, parameters.split(text)[0].partition(WITHIN)[0]
    is_there = text not in builtins and any(os.path.lexists(base / p) for p in paths)
    return str(base.absolute() / text) if is_there else text
