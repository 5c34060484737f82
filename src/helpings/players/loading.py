"""Importing a Python player from its folder."""

import functools
import importlib.util
import itertools
import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

import numpy as np

from helpings.core.faults import Foul
from helpings.players.instance import blame


def load(
    methods: Sequence[str], folder: Path, entry: Sequence[str], seed: int
) -> tuple[type, list[str]]:
    """Run the entry files afresh as one package, so that relative imports work too.

    Returns the player's class, and the names of the modules that were made.
    """
    random.seed(seed)
    np.random.seed(seed)
    home, parent, files = _locate(folder, tuple(entry))
    sys.path[:] = dict.fromkeys([home, *sys.path, parent])
    package = next(name for n in itertools.count() if (name := f"_player{n}") not in sys.modules)
    module = sys.modules[package] = ModuleType(package)
    module.__path__, made = [home], [package]
    try:
        for inner, file in files:
            spec, code = _compiled(package + inner, file)
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            made.append(spec.name)
            exec(code, vars(module))
    except BaseException as error:
        blame(error, home)
    return _player_in(module, entry[-1], methods), made


@functools.cache
def _locate(folder: Path, entry: tuple[str, ...]) -> tuple[str, str, list[tuple[str, str]]]:
    names = ["" if f == "__init__.py" else "." + Path(f).stem.replace(".", "_") for f in entry]
    files = [str(folder / file) for file in entry]
    return str(folder), str(folder.parent), list(zip(names, files, strict=True))


@functools.lru_cache(8)
def _compiled(name: str, file: str) -> tuple[ModuleSpec, CodeType]:
    """A name comes up again only once its modules are dropped, in a process that plays on."""
    loader = SourceFileLoader(name, file)
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    code = loader.get_code(name)
    assert spec and code
    return spec, code


def _player_in(module: ModuleType, file: str, methods: Sequence[str]) -> type:
    """The class named Player, or else the only class with a player's method."""
    if isinstance(named := vars(module).get("Player"), type) and hasattr(named, methods[0]):
        return named
    players = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and any(hasattr(value, method) for method in methods)
    }
    own = [player for player in players.values() if player.__module__ == module.__name__]
    if "Player" in players or len(own) == 1:
        return players.get("Player") or own[0]
    raise Foul("crash", f"{file} must define a class Player with a method act(self, view).")
