"""A tournament's options in a TOML file."""

import os
import shlex
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from helpings import games
from helpings.core.errors import UsageError, unknown
from helpings.core.files import read_text
from helpings.core.game import Json
from helpings.hosting.entrants import split_command, split_label

_KEYS = {
    "game": str,
    "players": list[str] | str,
    "company": list[str] | str,
    "size": list[int] | int,
    "deals": int,
    "seed": int,
    "tables": str,
    "out": str,
    "jobs": int,
    "scheduler": str,
    "time_limit": float,
    "memory_limit": float,
}


def read(path: Path) -> Json:
    """The arguments of `tournament`. Paths in the file are taken from the file's own folder."""
    try:
        given = tomllib.loads(read_text(path, "plan"))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None
    plan = {key.lower().replace("-", "_"): value for key, value in given.items()}
    if len(plan) < len(given):
        raise UsageError(f"{path} gives a key twice, in two spellings.")
    names = [str(plan["game"]).lower()] if "game" in plan else games.PACKAGES
    options = [key for name in names for key in games.load(name).defaults]
    for key, value in plan.items():
        if key not in _KEYS and key not in options:
            raise unknown("plan key", key, [*_KEYS, *options])
        try:
            msgspec.convert(value, _KEYS.get(key, Any))
        except msgspec.ValidationError as error:
            raise UsageError(f"The plan's {key} is wrong: {error}.") from None
    if "game" not in plan:
        raise UsageError(f'{path} must name its game, as in: game = "{min(games.PACKAGES)}"')
    plan["game"] = plan["game"].lower()
    builtins = games.load(plan["game"]).builtins
    for key in {"players", "company", *options} & plan.keys():
        values = plan[key] if isinstance(plan[key], list) else [plan[key]]
        plan[key] = [
            _rebased(value, path.parent)
            if isinstance(value, str) and value not in builtins
            else value
            for value in values
        ]
    if "out" in plan:
        plan["out"] = path.parent / os.path.expanduser(plan["out"])
    return plan


def _rebased(text: str, base: Path) -> str:
    label, rest = split_label(text)
    if label and not (base / text).exists():
        return f"{label}={_rebased(str(rest), base)}"
    if text.startswith("cmd:"):
        return "cmd:" + shlex.join(_rebased(word, base) for word in split_command(text[4:]))
    return str(base.absolute() / text) if os.path.lexists(base / text) else text
