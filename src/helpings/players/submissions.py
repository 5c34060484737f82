"""Who is an entry: which file of a folder is its player, and whether a folder is a whole class."""

import collections
import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from helpings.core.errors import UsageError
from helpings.core.game import Game
from helpings.players import downloads, tree
from helpings.players.imports import is_library
from helpings.players.scan import Holds, without_java_comments
from helpings.players.tree import File, Folder, Item, Listing

JAVA = "Player.java"
_MAIN_FILES = ("__init__.py", "player.py", JAVA)
_PASSED_OVER = re.compile(
    r"(?i)(^|/)(tests?/|build/|node_modules/|site-packages/"
    r"|(test_[^/]*|[^/]*_test|tests?|conftest|setup|noxfile)\.py$)"
)
_SET_ASIDE = re.compile(r"(?i)(^|/)(old|backup|archive|example|experiment)[^/]*/")
_ADVICE = {
    r"\.ipynb$": "is a notebook. Export it as a .py file that defines a class Player.",
    r"\.java$": f"is no player. That is a folder with a file {JAVA}, whose class is not abstract.",
    r"\.(rar|7z|tar|tgz|tar\.gz)$": "is an archive, but no zip. Hand in a zip.",
    r"\.py\b": "is no .py file. Rename it so that it ends in .py.",
    r"^(text|link)\.html$": "is what was typed into the course site. Upload the files instead.",
}


class Submission(NamedTuple):
    package: str  # the name of the folder that its files are in
    files: Listing
    players: list[str]  # the files that could be meant
    unused: Sequence[str] = ()  # other players, which one of those takes precedence over

    def entry(self) -> str:
        if len(self.players) > 1:
            names = ", ".join(self.players[:6]) + ", ..." * (len(self.players) > 6)
            raise UsageError(f"It holds several players ({names}). Keep only one.")
        if not self.players:
            plain = "It holds no class Player. Hand in a .py file that defines one."
            raise UsageError(next(filter(None, map(advice, self.files)), plain))
        return self.players[0]


def advice(name: str) -> str | None:
    """What to change, if a file that is not code by its name may be meant as a player."""
    found = (text for pattern, text in _ADVICE.items() if re.search(pattern, name, re.IGNORECASE))
    return None if name.endswith(".py") else next((f"{name} {text}" for text in found), None)


def in_folder(game: Game, package: str, folder: Folder) -> Submission:
    """Look for one player, through wrapper folders and within zips."""
    package, files = _unwrapped(package, folder.listing)
    found = Submission(package, files, *_players(game, files))
    for _ in range(3):
        has_zips = any(path.lower().endswith(".zip") for path in files)
        if not has_zips or any(path in _MAIN_FILES for path in found.players):
            break
        try:
            package, files = _unwrapped(package, _unzipped(files))
        except UsageError:
            if found.players:  # so the zip is data
                break
            raise
        if len((players := _players(game, files))[0]) > len(found.players):
            found = Submission(package, files, *players)
    if found.players:
        return found
    # Loading the likeliest file tells its author most.
    code = {path: _holds(game, path, file) for path, file in files.items() if path.endswith(".py")}
    is_advised = any(map(advice, files))
    code = {
        p: h
        for p, h in code.items()
        if h > Holds.BASE or not (is_advised or _PASSED_OVER.search(p))
    }
    likeliest = [path for path, holds in code.items() if holds == max(code.values())]
    return Submission(package, files, likeliest if len(likeliest) == 1 else [])


def _unwrapped(package: str, files: Listing) -> tuple[str, Listing]:
    while len(tops := {path.partition("/")[:2] for path in files}) == 1:
        [(top, slash)] = tops
        quoted = re.compile(rb"""["'](\./)?%s[/"']""" % re.escape(os.fsencode(top)))
        is_named = any(quoted.search(files[path].read()) for path in files if path.endswith(".py"))
        if not slash or is_named or top in _imported(files.items(), first_only=True):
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
        abstract = rb"\b(abstract\s+(public\s+)?class|interface)\s+Player\b"
        is_abstract = re.search(abstract, without_java_comments(file.read()))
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


def _players(game: Game, files: Listing) -> tuple[list[str], list[str]]:
    """The files that could be meant, and the other players."""
    files = {path: file for path, file in files.items() if not _PASSED_OVER.search(path)}
    folders = collections.defaultdict[str, Listing](dict)
    for path, file in files.items():
        folders[posixpath.dirname(path)][path] = file
    imported, found = _imported(files.items()), dict[str, list[str]]()
    for folder in sorted(folders, key=len):
        uppers = [str(upper).removeprefix(".") for upper in PurePosixPath(folder).parents]
        above = [path for upper in uppers for path in found.get(upper, ())]
        is_outranked = any(posixpath.basename(path) in _MAIN_FILES for path in above)
        is_aside = _SET_ASIDE.search(f"{folder}/") or posixpath.basename(folder) in imported
        if not (is_outranked or (above and is_aside)):
            found[folder] = _players_beside(game, folders[folder])
    players = sorted(path for paths in found.values() for path in paths)
    holds = {path: _holds(game, path, file) for path, file in files.items()}
    chosen = [path for path in folders[""] if holds[path] == Holds.IMPORTED]
    if len(players) != 1 and not found.get("") and len(chosen) == 1:
        players = chosen
    unused = [
        p for p in holds if holds[p] == Holds.PLAYER and PurePosixPath(p).stem not in imported
    ]
    return players, [path for path in unused if path not in players]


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
            ranks["CLASS" if is_helper else holds.name].append(path)  # the other may build on it
    python = ranks["__init__.py"] or ranks["player.py"] or ranks["PLAYER"] or ranks["CLASS"]
    return python + ranks["java"] if game.java else python or ranks["java"]


class Class(NamedTuple):
    """A folder of submissions. An item is an entry unless an entry imports it as a helper."""

    folder: Folder
    entries: dict[str, Item]  # by the item's name
    helpers: Folder  # what an entry that is one file may import
    players: int  # how many it shows


def in_class(game: Game, folder: Folder, depth: int = 0) -> Class | None:
    """None if the folder is one player."""
    students = downloads.by_student(folder)
    folder = students or folder
    items = {name: tree.opened(name, item) for name, item in folder.items.items()}
    work = [n for n, i in items.items() if isinstance(i, Folder) or advice(n) or n.endswith(".py")]
    folders = {name: item for name, item in items.items() if isinstance(item, Folder)}
    holds = {name: _item_holds(game, name, items[name]) for name in work if len(work) > 1}
    likely = [name for name in work if holds.get(name, Holds.PLAYER) > Holds.BASE]
    if not students and len(likely) == 1 and likely != ["src"] and depth < tree.MAX_DEPTH:
        wrapped = likely[0] in folders and in_class(game, folders[likely[0]], depth + 1)
        # Beside other folders, one with just two players is more likely a student's.
        if wrapped and wrapped.players > min(len(folders), 2):
            return wrapped
    holds = holds or {name: _item_holds(game, name, items[name]) for name in work}
    simulator = [name for name in work if name == "sim" and holds[name] == Holds.BASE]
    aside = [] if students else [name for name in work if _is_aside(name, items[name], holds[name])]
    holds = {name: each for name, each in holds.items() if name not in simulator + aside}
    count = 3 if students else _count_players(items, holds)
    if not count:
        return None
    stems = {name.partition(".")[0].lower() for name in holds}
    strays = [
        name for name in items if name not in work and _is_stray(game, name, items[name], stems)
    ]
    helpers = {
        name: item
        for name, item in items.items()
        if holds.get(name, Holds.PLAYER) <= Holds.BASE and not is_library(name.removesuffix(".py"))
    }
    entries = {name: item for name, item in items.items() if name in holds or name in strays}
    return Class(folder, entries, Folder(helpers.copy, folder.path), count + len(simulator))


def _is_aside(name: str, item: Item, holds: Holds) -> bool:
    """Tests and the like. A student may well call a player my_test.py, though."""
    if isinstance(item, Folder):
        return bool(_PASSED_OVER.search(f"{name}/")) and holds < Holds.PLAYER
    least = Holds.CLASS if name.endswith("_test.py") else Holds.PLAYER
    return bool(_PASSED_OVER.search(name) or name == "__init__.py") and holds < least


def _is_stray(game: Game, name: str, item: Item, stems: set[str]) -> bool:
    """Whether a file that is not code by its name may be all that some student handed in."""
    stem, _, suffix = name.lower().partition(".")
    if (
        not isinstance(item, File)
        or stem == "readme"
        or stems & {stem, re.split(r"[\W_]", stem)[0]}
    ):
        return False
    is_text = suffix in ("", "txt") and item.size < 2**20
    is_code = is_text and item.source.holds(game.adapter.methods) > Holds.BASE
    return is_code or suffix in ("pdf", "doc", "docx", "rtf")


def _item_holds(game: Game, name: str, item: Item) -> Holds:
    try:
        if isinstance(item, File):
            return _holds(game, name, item)
        _, files, players, _ = in_folder(game, name, item)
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
    others = [name for name in items if name not in players]
    has_attempts = any(free.get(name) == Holds.ATTEMPT or ".py." in name for name in others)
    has_data = any(not name.endswith((".py", ".md", ".ipynb", ".rar", ".7z")) for name in others)
    is_file = len(players) == 1 and isinstance(items[players[0]], File)
    is_package = is_file and ("__init__.py" in items or has_data) and not has_attempts
    is_main = any(name in (*_MAIN_FILES, "src") for name in players)
    return 0 if is_package or is_main else len(players)
