"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from helpings.core.errors import UsageError

PLAYER_HELP = (
    "A built-in name, a .py file, a player's folder or cmd:COMMAND. NAME=PLAYER labels one."
)

Game = Annotated[str, Argument(metavar="GAME", help="fruit or icecream.")]
Player = Annotated[str, Argument(metavar="PLAYER", help=PLAYER_HELP)]
Folder = Annotated[Path, Argument(metavar="DIR", help="A tournament's results folder.")]
Seed = Annotated[int | None, Option(help="Fixes the deals.", show_default="too large to guess")]
Flavors = Annotated[int | None, Option(help="Ice Cream: the flavors.", show_default="12")]
Bowl = Annotated[int | None, Option(help="Fruit Salad: the pieces in a bowl.", show_default="12")]
Market = Annotated[
    str | None, Option(help="Fruit Salad: random, uniform or a file.", show_default="random")
]
Company = Annotated[
    str | None, Option(metavar="PLAYER,...", help="Unranked players to fill the other seats.")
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


def words(text: str | None) -> list[str] | None:
    return None if text is None else [word.strip() for word in text.split(",") if word.strip()]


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
