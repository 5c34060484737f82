"""From what a user types for a PLAYER to the code that will play."""

import functools
import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpings.core.errors import UsageError, unknown
from helpings.core.game import Game
from helpings.players import parameters, tree
from helpings.players.classes import ClassPlayer
from helpings.players.command import CommandPlayer
from helpings.players.entrant import BuiltinPlayer, Entrant
from helpings.players.entries import WITHIN, check_name, class_at, in_folder, submitted
from helpings.players.imports import rivals_of
from helpings.players.python import PythonPlayer

type Player = (
    str | os.PathLike[str] | type | functools.partial[Any] | Entrant | tuple[str, Any]
)  # the pair is (name, player)


def split_label(player: Player) -> tuple[str | None, Player]:
    if isinstance(player, tuple):
        return player
    labelled = isinstance(player, str) and re.fullmatch(r"(?s)(?!cmd:)([^=]+)=(.+)", player)
    if not labelled or os.path.lexists(labelled[0]):
        return None, player
    # A label may hold a colon too: week:one=champion.
    before = re.fullmatch(r"(?s)(.+):[^\W\d]\w*", labelled[1])
    is_path = before and (os.path.lexists(before[1]) or re.search(r"[./\\]|::", before[1]))
    if is_path or (before and re.match(r"-?\.?\d[^a-z]*(:|$)", labelled[2])):
        return None, player
    return labelled[1], labelled[2]


def _split_parameters(player: Player) -> tuple[Player, dict[str, list[str]]]:
    if isinstance(player, str) and not (player.startswith("cmd:") or os.path.lexists(player)):
        return parameters.split(player)
    return player, {}


def swept(player: Player) -> list[Player]:
    """One PLAYER for each combination of the values that are listed."""
    label, rest = split_label(player)
    rest, lists = _split_parameters(rest)
    suffixes = list(map(parameters.spelt, parameters.combinations(lists)))
    if len(suffixes) == 1:
        return [player]
    return [(label + each, f"{rest}{each}") if label else f"{rest}{each}" for each in suffixes]


def path_of(game: Game, player: Player) -> Path | None:
    """The file or folder that a PLAYER names, if it names one."""
    player = split_label(player)[1]
    if isinstance(player, str | os.PathLike) and player not in game.builtins:
        path = os.path.expanduser(player)
        if str(player) and os.path.exists(path):  # unlike Path, takes any length
            return Path(os.path.abspath(path))  # not resolved: a link keeps its own name
    return None


def is_folder(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def find(game: Game, player: Player, rivals: Collection[Path] = ()) -> Entrant:
    """Read a player's code. It may import its siblings, but none of `rivals`."""
    label, player = split_label(player)
    if label is not None:
        return replace(find(game, player, rivals), name=label)
    if isinstance(player, Entrant):
        return player
    if isinstance(player, type | functools.partial):
        return ClassPlayer.find(game, player)
    if not isinstance(player, str | os.PathLike):
        raise UsageError(f"A player is a name, a path or a class, not {player!r}.")
    if isinstance(player, str) and player in game.builtins:
        return BuiltinPlayer.find(game, player)
    if isinstance(player, str) and player.startswith("cmd:"):
        return CommandPlayer.find(player.removeprefix("cmd:"), rivals)
    if path := path_of(game, player):
        check_name(str(path))
        try:
            return _at(game, path, rivals)
        except UsageError as error:
            raise UsageError(f"{path.name} cannot play. {error}") from None
    bare, lists = _split_parameters(player)
    if lists:
        typed, *others = parameters.combinations(lists)
        if others:
            cure = "Only a tournament's ranked players take such a list."
            raise UsageError(f"{player} is several players. {cure}")
        return find(game, bare, rivals).with_parameters(typed)
    download, _, name = str(player).partition(WITHIN)
    if (path := path_of(game, download)) and is_folder(path):
        found = {each.name: each for each in submitted(game, path, class_at(game, path), rivals)}
        if name not in found:
            raise unknown("submission", name, found)
        return found[name]
    if re.search(r"[./\\]", str(player)):
        raise UsageError(f"There is no file or folder {str(player)!r}.")
    kinds = ["a .py file", "a player's folder", "cmd:COMMAND"]
    raise unknown("player", str(player), [*game.builtins, *kinds])


def _at(game: Game, path: Path, rivals: Collection[Path]) -> Entrant:
    if is_folder(path):
        name = path.name if path.is_dir() else path.stem
        return replace(in_folder(game, name, tree.folder_at(path)), name=name, source=str(path))
    if path.suffix != ".py":
        hint = "Name its folder." if path.suffix == ".java" else "Run a program as cmd:COMMAND."
        raise UsageError(f"It is not a .py file. {hint}")
    folder, others = tree.folder_at(path.parent), rivals_of(path, rivals)
    player = PythonPlayer.in_file(path.name, tree.file_at(path), folder, path.parent.name, others)
    return replace(
        player.lying_in(folder), name=path.stem, source=str(path), folder=str(path.parent)
    )
