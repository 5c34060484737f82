"""Who is an entry: which file of a folder is its player, and whether a folder is a whole class."""

import collections
import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from helpings.core.errors import UsageError
from helpings.core.game import Game
from helpings.players import downloads, tree
from helpings.players.imports import is_library
from helpings.players.scan import Holds
from helpings.players.tree import File, Folder, Item, Listing

JAVA = "Player.java"
_MAIN_FILES = ("__init__.py", "player.py", JAVA)
_PASSED_OVER = re.compile(
    r"(^|/)(tests?/|build/|node_modules/|site-packages/"
    r"|(test_[^/]*|[^/]*_test|tests?|conftest|setup|noxfile)\.py$)"
)
_ADVICE = {
    r"\.ipynb$": "is a notebook. Export it as a .py file that defines a class Player.",
    r"\.java$": f"is no player. That is a folder with a {JAVA}, not an abstract one.",
    r"\.(rar|7z|tar|tgz|gz)$": "is an archive, but no zip. Hand in a zip.",
    r"\.py\b": "is no .py file. Rename it so that it ends in .py.",
    r"^(text|link)\.html$": "is what was typed into the course site. Upload the files instead.",
}


class Submission(NamedTuple):
    package: str  # the name of the folder that its files are in
    files: Listing
    players: list[str]  # the files that could be meant

    def entry(self) -> str:
        if len(self.players) > 1:
            names = ", ".join(self.players[:6]) + ", ..." * (len(self.players) > 6)
            raise UsageError(
                f"It holds several players ({names}). Keep one, or put it at the top as player.py."
            )
        if not self.players:
            plain = "It holds no class Player. Hand in a .py file that defines one."
            raise UsageError(next(filter(None, map(advice, self.files)), plain))
        return self.players[0]


def advice(name: str) -> str | None:
    """What to change, if a file that is not code by its name may be meant as a player."""
    found = (text for pattern, text in _ADVICE.items() if re.search(pattern, name, re.IGNORECASE))
    return None if name.endswith(".py") else next((f"{name} {text}" for text in found), None)


def in_folder(game: Game, package: str, folder: Folder) -> Submission:
    """Look for one player, through wrapper folders and then within zips."""
    files = folder.listing
    for _ in range(4):
        package, files = _unwrapped(package, files)
        if players := _players(game, files):
            return Submission(package, files, players)
        if not any(path.lower().endswith(".zip") for path in files):
            break
        files = _unzipped(files)
    # Loading the likeliest file tells its author most.
    code = {path: _holds(game, path, file) for path, file in files.items() if path.endswith(".py")}
    code = {p: h for p, h in code.items() if h > Holds.BASE or not _PASSED_OVER.search(p)}
    likeliest = [path for path, holds in code.items() if holds == max(code.values())]
    return Submission(package, files, likeliest if len(likeliest) == 1 else [])


def _unwrapped(package: str, files: Listing) -> tuple[str, Listing]:
    while len(tops := {path.partition("/")[:2] for path in files}) == 1:
        [(top, slash)] = tops
        if not slash or top in _imported(files.items(), first_only=True):
            break
        package, files = top, {p.partition("/")[2]: f for p, f in files.items() if p != f"{top}/"}
    return package, files


def _unzipped(files: Listing) -> Listing:
    found = Listing()
    for path, file in files.items():
        item, name = tree.opened(path, file), path[:-4]
        if isinstance(item, File):
            found[path] = item
        else:
            taken = name in files or any(other.startswith(f"{name}/") for other in files)
            found |= {f"{path if taken else name}/{p}": f for p, f in item.listing.items()}
            tree.check_size(sum(file.size for file in found.values()), len(found))
    return found


def _holds(game: Game, path: str, file: File) -> Holds:
    if posixpath.basename(path) == JAVA:
        is_abstract = re.search(
            rb"\b(abstract\s+(public\s+)?class|interface)\s+Player\b", file.read()
        )
        return Holds.BASE if is_abstract else Holds.PLAYER
    return file.source.holds(game.adapter.methods) if path.endswith(".py") else Holds.NOTHING


def may_play(game: Game, path: str, file: File) -> bool:
    return _holds(game, path, file) > Holds.BASE


def _imported(files: Iterable[tuple[str, File]], first_only: bool = False) -> set[str]:
    """The names in these files' imports, other than each file's own."""
    return {
        part
        for path, file in files
        if path.endswith(".py")
        for each in file.source.imports
        for part in each.parts[: 1 if first_only else None]
        if f"{part}.py" != posixpath.basename(path)
    }


def _players(game: Game, files: Listing) -> list[str]:
    """The files that could be meant, in the uppermost folders that have any."""
    folders = collections.defaultdict[str, Listing](dict)
    for path, file in files.items():
        if not _PASSED_OVER.search(path):
            folders[posixpath.dirname(path)][path] = file
    found: dict[str, list[str]] = {}
    for folder in sorted(folders, key=len):
        is_below = any(str(upper) in found for upper in PurePosixPath(folder).parents)
        if not (is_below or "" in found) and (players := _players_beside(game, folders[folder])):
            found[folder] = players
    players = sorted(path for paths in found.values() for path in paths)
    chosen = [p for p, f in folders[""].items() if _holds(game, p, f) == Holds.IMPORTED]
    return chosen if len(players) != 1 and "" not in found and len(chosen) == 1 else players


def _players_beside(game: Game, files: Listing) -> list[str]:
    imported, ranks = _imported(files.items()), collections.defaultdict[str, list[str]](list)
    for path, file in files.items():
        name, holds = posixpath.basename(path), _holds(game, path, file)
        is_helper = name.removesuffix(".py") in imported
        if name == JAVA:
            ranks["java"] += [path] * (holds == Holds.PLAYER)
        elif name in _MAIN_FILES and (
            holds >= Holds.IMPORTED or (name[0] != "_" and not is_helper)
        ):
            ranks[name].append(path)
        elif holds == Holds.PLAYER or (holds == Holds.CLASS and not is_helper):
            ranks[holds.name].append(path)
    python = ranks["__init__.py"] or ranks["player.py"] or ranks["PLAYER"] or ranks["CLASS"]
    return python + ranks["java"] if game.java else python or ranks["java"]


class Class(NamedTuple):
    """A folder of submissions. An item is an entry unless an entry imports it as a helper."""

    folder: Folder
    entries: dict[str, Item]  # by the item's name
    helpers: Folder  # what an entry that is one file may import
    is_large: bool  # surely more than one player's folder


def in_class(game: Game, folder: Folder, depth: int = 0) -> Class | None:
    """None if the folder is one player."""
    students = downloads.by_student(folder)
    folder = students or folder
    items = {name: tree.opened(name, item) for name, item in folder.items.items()}
    work = [n for n, i in items.items() if isinstance(i, Folder) or advice(n) or n.endswith(".py")]
    if not students and len(work) == 1 and isinstance(inner := items[work[0]], Folder):
        wrapped = depth < tree.MAX_DEPTH and work != ["src"] and in_class(game, inner, depth + 1)
        if wrapped and wrapped.is_large:
            return wrapped
    holds = {name: _item_holds(game, name, items[name]) for name in work}
    simulator = [name for name in work if name == "sim" and holds[name] == Holds.BASE]
    aside = [
        name
        for name in work
        if _PASSED_OVER.search(name + "/" * isinstance(items[name], Folder))
        or name == "__init__.py"
        if holds[name] < Holds.PLAYER and not students
    ]
    holds = {name: each for name, each in holds.items() if name not in simulator + aside}
    count = _count_players(items, holds)
    if not (students or count):
        return None
    helpers = {
        name: item
        for name, item in items.items()
        if holds.get(name, Holds.PLAYER) <= Holds.BASE and not is_library(name.removesuffix(".py"))
    }
    is_large = bool(students) or count + len(simulator) > 1
    return Class(folder, {n: items[n] for n in holds}, Folder(helpers.copy, folder.path), is_large)


def _item_holds(game: Game, name: str, item: Item) -> Holds:
    try:
        if isinstance(item, File):
            return _holds(game, name, item)
        _, files, players = in_folder(game, name, item)
        found = [_holds(game, path, files[path]) for path in players or {JAVA} & set(files)]
        found += [Holds.ATTEMPT for path in players if posixpath.basename(path) == "player.py"]
        return max(found, default=Holds.NOTHING)
    except UsageError:
        return Holds.ATTEMPT


def _count_players(items: dict[str, Item], holds: dict[str, Holds]) -> int:
    """How many students' players a folder shows, or 0 if it is laid out as one player."""
    code = {n: i for n, i in items.items() if isinstance(i, File) and i.size <= tree.MAX_BYTES}
    imported = _imported(code.items())
    free = {name: each for name, each in holds.items() if name.removesuffix(".py") not in imported}
    players = [n for n in holds if holds[n] == Holds.PLAYER or free.get(n) == Holds.CLASS]
    if len(players) == 2 and "__init__.py" in players:
        players = [name for name in players if name in free]  # it may build on the other
    if len(players) > 1:
        return len(players)
    if not players:
        players = [name for name in free if free[name] == Holds.IMPORTED]
        players = players or [name for name in free if free[name] > Holds.BASE]
    has_attempts = any(free.get(n) == Holds.ATTEMPT or ".py." in n for n in {*holds} - {*players})
    has_data = any(
        not name.endswith((".py", ".md")) and name not in players and isinstance(items[name], File)
        for name in items
    ) or any(isinstance(items[name], Folder) and name not in players for name in items)
    is_file = len(players) == 1 and isinstance(items[players[0]], File)
    is_package = is_file and ("__init__.py" in items or has_data) and not has_attempts
    is_main = any(name in (*_MAIN_FILES, "src") for name in players)
    return 0 if is_package or is_main else len(players)
