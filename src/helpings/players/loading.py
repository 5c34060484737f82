"""Importing a Python player from its folder, as it is imported at home."""

import contextlib
import functools
import importlib.util
import os
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import PurePosixPath
from types import CodeType, ModuleType
from typing import Any, Self

from helpings.core.faults import Foul
from helpings.players import generators, parameters
from helpings.players.instance import blame

_WORTH_CACHING = 2**13  # bytes of compiled code. Less is quicker to compile than to copy


class OwnModules:
    """One player's modules, which can be imported within a `with` block.

    The folder is both a package and on the path, so `utils`, `.utils` and `team.utils` all work.
    They are one module.
    """

    def __init__(self, folder: str, package: str, entry: Sequence[str]) -> None:
        """`entry` has the player's file, after the __init__.py of any folder above it."""
        self.caching = False  # whether compiled code is saved
        self.by_file: dict[str, ModuleType] = {}
        self._folder, self._file = os.path.join(folder, ""), PurePosixPath(entry[-1])
        self._names: set[str] = set()
        self._away: dict[str, ModuleType] = {}
        self._specs: list[ModuleSpec] = []
        name = package if package.isidentifier() and package not in sys.modules else "_player"
        for inner in reversed(self._file.parents):
            name += f".{inner.name.replace('.', '_')}" if inner.name else ""
            start = str(inner / "__init__.py")
            self._specs.append(
                self._spec(name, start) if start in entry else ModuleSpec(name, None)
            )
            self._specs[-1].submodule_search_locations = [self._at(inner)]
        if self._file.stem != "__init__":
            self._specs.append(self._spec(f"{name}.{self._file.stem.replace('.', '_')}", entry[-1]))
        # All is worked out here, as `load` runs for every game.
        self._name, self._stem = self._file.name, self._file.stem
        self._is_like_its_folder = self._stem in self._file.parent.parts
        self.home = self._at(self._file.parent)
        # At home a package is not itself on the path, so it must not hide the folder above it.
        folders = sorted(self._file.parents, key=lambda inner: str(inner / "__init__.py") in entry)
        self._path, self._argv = [*map(self._at, folders), *sys.path], [self._at(self._file)]

    def _at(self, path: str | PurePosixPath) -> str:
        return os.path.abspath(os.path.join(self._folder, path))

    def _spec(self, name: str, file: str) -> ModuleSpec:
        loader = _Loader(name, self._at(file), self)
        spec = importlib.util.spec_from_file_location(name, loader.path, loader=loader)
        assert spec
        return spec

    def __enter__(self) -> Self:
        sys.path, self._path = self._path, sys.path
        sys.argv, self._argv = self._argv, sys.argv
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        sys.modules.update(self._away)
        vars(sys.modules["__main__"]).setdefault("__getattr__", self._as_main)
        return self

    def __exit__(self, *_: object) -> None:
        sys.path, self._path = self._path, sys.path
        sys.argv, self._argv = self._argv, sys.argv
        sys.meta_path.remove(self)
        if vars(main := sys.modules["__main__"]).get("__getattr__") == self._as_main:
            del main.__getattr__
        self._away = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}

    def _as_main(self, name: str) -> Any:
        """A pickle that was made by `python player.py` looks for its classes in __main__."""
        module = None if name.startswith("__") else self.by_file.get(self._at(self._file))
        if module is None:
            raise AttributeError(name)
        return getattr(module, name)

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
        if spec and any(self._is_own(os.path.abspath(place)) for place in places if place):
            self._names.add(name)
            if isinstance(spec.loader, SourceFileLoader):
                spec.loader = _Loader(name, os.path.abspath(spec.loader.path), self)
        return spec

    def _is_own(self, path: str) -> bool:
        """Under the debugger, the folder may hold a virtual environment too."""
        return path.startswith(self._folder) and "-packages" not in path[len(self._folder) :]

    def forget(self) -> None:
        for name in self._names:
            sys.modules.pop(name, None)
        self._names.clear()
        self.by_file.clear()

    def load(self, methods: Sequence[str], seed: int, typed: Mapping[str, str]) -> Any:
        """Run the player's file, and return its class with the parameters that were typed."""
        generators.seed(seed)
        if "numba" in sys.modules:
            numba_seeder()(seed)
        try:
            for spec in self._specs:
                module = self.by_file.get(spec.origin or "") or self._run(spec)
        except BaseException as error:
            blame(error, self._folder)
        values = {name: parameters.value_of(text) for name, text in typed.items()}
        return parameters.applied(_player_in(module, self._name, methods), values, methods)

    def _run(self, spec: ModuleSpec) -> ModuleType:
        """By hand, since `module_from_spec` is slow beside a small player's own start."""
        module = sys.modules[spec.name] = ModuleType(spec.name)
        module.__spec__, module.__loader__, module.__package__ = spec, spec.loader, spec.parent
        if spec.submodule_search_locations:
            module.__path__ = spec.submodule_search_locations
        self._names.add(spec.name)
        if spec.origin and spec.loader:
            module.__file__ = spec.origin
            is_taken = self._stem in sys.modules or self._is_like_its_folder
            if not (spec.submodule_search_locations or is_taken):
                module.__name__ = name = self._stem.replace(".", "_")  # as its pickles have it
                sys.modules[name] = module
                self._names.add(name)
            spec.loader.exec_module(module)
        return module


class _Loader(SourceFileLoader):
    """Runs a file once, whatever names it is imported by."""

    def __init__(self, name: str, path: str, modules: OwnModules) -> None:
        super().__init__(name, path)
        self._modules = modules

    @functools.cached_property
    def _code(self) -> tuple[CodeType, list[warnings.WarningMessage]]:
        return _compiled(self, os.stat(self.path).st_mtime_ns)

    def exec_module(self, module: ModuleType) -> None:
        first = self._modules.by_file.setdefault(self.path, module)
        if first is not module:
            sys.modules[self.name] = first
            return
        try:
            code, noted = self._code
            for each in noted:  # in every game, so that logs do not depend on the process
                warnings.showwarning(each.message, each.category, each.filename, each.lineno)
            exec(code, vars(module))
        except BaseException:
            self._modules.by_file.pop(self.path, None)
            raise

    def set_data(self, path: str, data: Any, *, _mode: int = 0o666) -> None:
        if self._modules.caching and len(data) > _WORTH_CACHING:
            super().set_data(path, data, _mode=_mode)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Loader) and other.path == self.path

    def __hash__(self) -> int:
        return hash(self.path)


@functools.lru_cache(1000)
def _compiled(loader: _Loader, date: int) -> tuple[CodeType, list[warnings.WarningMessage]]:
    with warnings.catch_warnings(record=True) as noted:
        code = loader.get_code(loader.name)
    assert code
    return code, noted


@functools.cache
def numba_seeder() -> Callable[[int], None]:
    """Compiled code has generators of its own. Compiling this also starts Numba, which is slow."""
    with contextlib.suppress(AttributeError):  # a player's own numba.py
        return sys.modules["numba"].njit("void(int64)")(generators.seed)  # type: ignore[no-any-return]
    return generators.seed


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
    if own:
        names = ", ".join(player.__name__ for player in own)
        raise Foul("crash", f"{file} has several players ({names}). Name one of them Player.")
    raise Foul("crash", f"{file} must define a class Player with a method act(self, view).")
