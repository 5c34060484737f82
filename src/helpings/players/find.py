"""From what a user types for a PLAYER to the code that will play."""

import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from helpings.core.errors import UsageError, storable, unknown
from helpings.core.game import Game
from helpings.players.classes import ClassPlayer
from helpings.players.command import CommandPlayer
from helpings.players.entrant import BuiltinPlayer, Entrant
from helpings.players.java import JavaPlayer
from helpings.players.python import PythonPlayer

Player: TypeAlias = str | os.PathLike[str] | type | Entrant | tuple[str, Any]  # or (name, player)


def split_label(player: Player) -> tuple[str | None, Player]:
    if isinstance(player, tuple):
        return player
    labelled = isinstance(player, str) and re.fullmatch(r"(?s)(?!cmd:)([^=]+)=(.+)", player)
    if labelled and not os.path.lexists(labelled[0]):
        return labelled[1], labelled[2]
    return None, player


def path_of(game: Game, player: Player) -> Path | None:
    """The file or folder that a PLAYER names, if it names one."""
    player = split_label(player)[1]
    if isinstance(player, str | os.PathLike) and player not in game.builtins:
        path = os.path.expanduser(player)
        if str(player) and os.path.exists(path):  # unlike Path, takes any length
            return Path(os.path.abspath(path))  # not resolved: a link keeps its own name
    return None


def find(game: Game, player: Player, rivals: Collection[Path] = ()) -> Entrant:
    """Read a player's code. It may import its siblings, but none of `rivals`."""
    label, player = split_label(player)
    if label is not None:
        return replace(find(game, player, rivals), name=label)
    if isinstance(player, Entrant):
        return player
    if isinstance(player, type):
        return ClassPlayer.find(game, player)
    if isinstance(player, str) and player in game.builtins:
        return BuiltinPlayer.find(game, player)
    try:
        if isinstance(player, str) and player.startswith("cmd:"):
            return CommandPlayer.find(player.removeprefix("cmd:"), rivals)
        if path := path_of(game, player):
            if storable(str(path)) != str(path):
                raise UsageError(f"The name {storable(str(path))} is not UTF-8. Rename it.")
            if not path.is_dir():
                return PythonPlayer.in_file(path, rivals)
            kind = JavaPlayer if (path / "Player.java").is_file() else PythonPlayer
            return kind.in_folder(game, path)
    except OSError as error:
        raise UsageError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not isinstance(player, str | os.PathLike):
        raise UsageError(f"A player is a name, a path or a class, not {player!r}.")
    if re.search(r"[./\\]", str(player)):
        raise UsageError(f"There is no file or folder {str(player)!r}.")
    others = ["a .py file", "a player's folder", "cmd:COMMAND"]
    raise unknown("player", str(player), [*game.builtins, *others])
