"""Importing a Python player from its folder."""

import importlib.util
import itertools
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import numpy as np

from helpings.core.faults import Foul
from helpings.players.instance import blamed

_copies = itertools.count()


def load(methods: Sequence[str], folder: Path, entry: Sequence[str], seed: int) -> type:
    """Run the entry files afresh as one package, so that relative imports work too."""
    random.seed(seed)
    np.random.seed(seed)
    rest = [path for path in sys.path if path != str(folder)]
    sys.path[:] = dict.fromkeys([str(folder), *rest, str(folder.parent)])
    name = f"_player{next(_copies)}"
    module = sys.modules[name] = ModuleType(name)
    module.__path__ = [str(folder)]
    for file in entry:
        inner = "" if file == "__init__.py" else "." + Path(file).stem.replace(".", "_")
        spec = importlib.util.spec_from_file_location(name + inner, folder / file)
        assert spec and spec.loader
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        with blamed(str(folder)):
            spec.loader.exec_module(module)
    return _player_in(module, entry[-1], methods)


def _player_in(module: ModuleType, file: str, methods: Sequence[str]) -> type:
    """The class named Player, or else the only class with a player's method."""
    players = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and any(hasattr(value, method) for method in methods)
    }
    own = [player for player in players.values() if player.__module__ == module.__name__]
    if "Player" in players or len(own) == 1:
        return players.get("Player") or own[0]
    raise Foul("crash", f"{file} must define a class Player with a method act(self, view).")
