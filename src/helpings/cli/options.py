"""Arguments and options that several commands share."""

import inspect
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from helpings.core.errors import UsageError

PLAYER_HELP = (
    "A built-in name, a .py file, a player's folder or cmd:COMMAND. NAME=PLAYER labels one, and "
    "mine.py:give=0.5 sets a parameter."
)

Game = Annotated[str, Argument(metavar="GAME", help="fruit, icecream or another installed game.")]
Player = Annotated[str, Argument(metavar="PLAYER", help=PLAYER_HELP)]
Folder = Annotated[Path, Argument(metavar="DIR", help="A tournament's results folder.")]
Seed = Annotated[int | None, Option(help="Fixes the deals.", show_default="too large to guess")]
Company = Annotated[
    str | None, Option(metavar="PLAYER,...", help="Unranked players to fill the other seats.")
]
Sizes = Annotated[str | None, Option(metavar="LIST", help="Seats at a table.")]
Tables = Annotated[
    str | None, Option(help="mixed, or self for tables of copies.", show_default="mixed")
]
Jobs = Annotated[int | None, Option(help="Workers on this machine.", show_default="every core")]
TimeLimit = Annotated[
    float | None, Option(metavar="SECONDS", help="CPU time for a move.", show_default="1")
]
MemoryLimit = Annotated[
    float | None, Option(metavar="GB", help="Memory for a seat.", show_default="2")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]


def listed(help: str, default: str | bool = False) -> Any:
    return Option(metavar="LIST", help=help, show_default=default)


def with_game_options(lists: bool = False) -> Callable[[Any], Any]:
    """Give a command every game's own options, in place of its `**options`."""

    def decorate(command: Any) -> Any:
        *own, as_json, _ = inspect.signature(command).parameters.values()
        added = {}
        if command.__name__ in sys.argv:  # `helpings --help` should not wait for the games
            from helpings import games

            for game in games.every():
                for name, default, text, _ in game.options:
                    text, shown = f"{game.title}: {text}.", str(default)
                    option = listed(text, shown) if lists else Option(help=text, show_default=shown)
                    kind = Annotated[(str if lists else type(default)) | None, option]  # type: ignore[valid-type]
                    added[name] = as_json.replace(name=name, default=None, annotation=kind)
        command.__signature__ = inspect.Signature([*own, *added.values(), as_json])
        return command

    return decorate


def option_lists(options: dict[str, str | None]) -> dict[str, Any]:
    from helpings import games

    defaults = {option.name: option.default for game in games.every() for option in game.options}
    return {
        name: numbers(name, text) if isinstance(defaults[name], int) else words(text)
        for name, text in given(**options).items()
    }


def words(text: str | None) -> list[str] | None:
    return None if text is None else [word.strip() for word in text.split(",") if word.strip()]


def players(text: str | None) -> list[str] | None:
    """A comma before a number, as in mine.py:bar=1,2, belongs to the parameter."""
    found: list[str] = []
    for word in words(text) or []:
        is_value = found and re.search(r":\w+=", found[-1]) and re.match(r"-?[\d.]+(:|$)", word)
        found.append(f"{found.pop()},{word}" if is_value else word)
    return found or None


def numbers(option: str, text: str | None) -> list[int] | None:
    try:
        return None if text is None else [int(word) for word in words(text) or []]
    except ValueError:
        raise UsageError(
            f"--{option} takes whole numbers with commas between, not {text!r}."
        ) from None


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set. The library has the defaults."""
    return {name: value for name, value in options.items() if value is not None}
