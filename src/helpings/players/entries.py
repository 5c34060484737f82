"""An entrant for each submission in a class, or the reason why there is none."""

import logging
import posixpath
import secrets
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from helpings.core.errors import UsageError, storable
from helpings.core.game import Game
from helpings.players import submissions, tree
from helpings.players.entrant import Entrant, Unplayable
from helpings.players.imports import is_library
from helpings.players.java import JavaPlayer
from helpings.players.python import PythonPlayer
from helpings.players.submissions import Class
from helpings.players.tree import Folder, Item

WITHIN = "::"  # CLASS::NAME is one submission
_MAX_CLASS_BYTES = 4 * 2**30


def check_name(name: str) -> None:
    if storable(name) != name:
        raise UsageError(f"The name {storable(name)} is not UTF-8. Rename it.")


def class_at(game: Game, path: Path) -> Class | None:
    try:
        return submissions.in_class(game, tree.folder_at(path))
    except UsageError as error:
        raise UsageError(f"{path.name}: {error}") from None


def in_folder(game: Game, name: str, folder: Folder) -> Entrant:
    """The one player in a folder, as yet without a name or a source."""
    found = submissions.in_folder(game, name, folder)
    entry = found.entry()
    if found.unused:
        others = ", ".join(found.unused[:6])
        notice = storable(f"{name}: {entry} plays, and not {others}.")
        logging.getLogger("helpings").info("%s", notice)
    if posixpath.basename(entry) == submissions.JAVA:
        return JavaPlayer.in_folder(game, found)
    player = PythonPlayer.in_folder(found)
    is_as_it_lies = folder.path and found.files is folder.listing and "/" not in entry
    return replace(player, folder=str(folder.path)) if is_as_it_lies else player


def submitted(
    game: Game, path: Path, found: Class | None, rivals: Collection[Path]
) -> list[Entrant]:
    """Everything in a class is accounted for, so that nobody's work vanishes unnoticed."""
    if not found:
        return []
    entrants, size = dict[str, Entrant](), 0
    for name, item in found.entries.items():
        try:
            entrants[name] = _entrant(game, path, found, name, item, rivals)
        except UsageError as error:
            entrants[name] = Unplayable("", "", secrets.token_hex(8), reason=storable(str(error)))
        if (size := size + sum(map(len, entrants[name].files.values()))) > _MAX_CLASS_BYTES:
            limit = f"{_MAX_CLASS_BYTES // 2**30} GB"
            raise UsageError(f"The submissions in {path.name} hold more than {limit} in all.")
    helpers = {
        file.partition("/")[0]
        for name, entrant in entrants.items()
        if not isinstance(found.entries[name], Folder)
        for file in entrant.files
        if file != name
    }
    named: dict[str, Entrant] = {}
    for name, entrant in entrants.items():
        if name not in helpers:
            stem = name.removesuffix(".py").removesuffix(".zip")
            stem = storable(name if stem in entrants or stem in named else stem)
            named[stem] = replace(
                entrant, name=stem, source=entrant.source or f"{path}{WITHIN}{stem}"
            )
    kinds = {
        "imported as helpers": sorted(helpers),
        "no player in": [name for name in found.folder.items if name not in entrants],
    }
    words = "".join(f"; {kind}: {', '.join(names)}" for kind, names in kinds.items() if names)
    count = f"{len(named)} submission{'s' * (len(named) != 1)}"
    logging.getLogger("helpings").info("%s: %s%s.", path.name, count, storable(words))
    return list(named.values())


def _entrant(
    game: Game, path: Path, found: Class, name: str, item: Item, rivals: Collection[Path]
) -> Entrant:
    """It has a source only if it would be the same player when named by its own path."""
    check_name(name)
    lies_at = (
        path / name if found.folder.path == path.resolve() and (path / name).exists() else None
    )
    if isinstance(item, Folder):
        player = in_folder(game, name.removesuffix(".zip"), item)
        return replace(player, source=str(lies_at or ""))
    if advice := submissions.advice(name):
        raise UsageError(advice)
    if not name.endswith(".py"):
        raise UsageError(f"{name} is no .py file. Hand in one that defines a class Player.")
    if name == "__init__.py":
        raise UsageError("An __init__.py is no entry. Rename it, or put it in a folder.")
    if is_library(name[:-3]) and not submissions.may_play(game, name, item):
        raise UsageError(
            f"{name} holds no player, and as a helper it would hide the library {name[:-3]}. "
            "Rename it, or put it in a folder with its player."
        )
    package = found.folder.path.name if found.folder.path else path.stem
    python = PythonPlayer.in_file(name, item, found.helpers, package, rivals).lying_in(found.folder)
    is_denied = any(
        lib in python.beside or f"{lib}.py" in python.beside for lib in python.libraries
    )
    return (
        python
        if is_denied or not lies_at
        else replace(python, source=str(lies_at), folder=str(path))
    )
