"""Following a player's imports to its own files, and to the libraries beyond them."""

import functools
import os
import posixpath
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from importlib.machinery import PathFinder
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from helpings.players.tree import File, Listing
from helpings.sandbox.program import python_libraries


class Reach(NamedTuple):
    own: Listing
    outside: set[tuple[str, ...]]  # the other modules that it imports
    uses_package: bool  # it imports from its own folder by that folder's name


@functools.lru_cache(4096)
def is_library(name: str) -> bool:
    if name in sys.stdlib_module_names or name == "helpings":
        return True
    return name.isidentifier() and bool(PathFinder.find_spec(name, _site_folders()))


@functools.cache
def _site_folders() -> list[str]:
    return [path for path in python_libraries() if path.endswith("-packages")]


def rivals_of(path: Path, players: Collection[Path]) -> list[Path]:
    return [other for other in players if not path.resolve().is_relative_to(other)]


def reach(entry: Listing, find: Callable[[str], File | None], package: str) -> Reach:
    """What the `entry` files import, directly or not. `find` gives the file at a path."""
    own, outside, uses_package = dict(entry), set(), False
    roots = dict.fromkeys(str(folder) for path in entry for folder in PurePosixPath(path).parents)
    waiting = list(entry)
    while waiting:
        current = waiting.pop()
        here, found = posixpath.dirname(current), Listing()
        if not current.endswith(".py"):  # other languages name a sibling by a quoted ./path
            for stem in re.findall(rb"""["'](\./[\w./-]{1,99})["']""", own[current].read()):
                paths = [posixpath.join(here, os.fsdecode(stem) + end) for end in ("", ".js")]
                found |= _existing(paths, find)
        for dots, parts, _ in own[current].source.imports if current.endswith(".py") else ():
            bases = [posixpath.join(here, *[".."] * (dots - 1))] if dots else roots
            files = _existing([path for base in bases for path in _paths(base, parts)], find)
            if not dots and parts[0] == package and not is_library(package):
                inner = _existing(list(_paths("", parts[1:])), find)
                files, uses_package = files | inner, uses_package or bool(inner) or not files
            elif not (files or dots):
                outside.add(parts)
            found |= files
        waiting += [path for path in found if path not in own]
        own |= found
    return Reach(own, outside, uses_package)


def _paths(base: str, parts: Sequence[str]) -> Iterator[str]:
    for part in parts:
        base = posixpath.join(base, part)
        yield from (f"{base}.py", f"{base}/__init__.py")


def _existing(paths: Sequence[str], find: Callable[[str], File | None]) -> Listing:
    return {path: file for path in map(posixpath.normpath, paths) if (file := find(path))}
