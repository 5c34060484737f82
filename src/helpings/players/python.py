"""A Python player in a file or a folder."""

import contextlib
import inspect
import os
import posixpath
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any, Self

import msgspec

from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json, Move
from helpings.players import parameters, sources, tryout
from helpings.players.classes import LocalMover
from helpings.players.generators import OwnGenerators
from helpings.players.host import Host
from helpings.players.hosted import HostedPlayer
from helpings.players.imports import Reach, is_library, reach
from helpings.players.instance import build
from helpings.players.loading import OwnModules
from helpings.players.serve import Brief
from helpings.players.submissions import Submission
from helpings.players.tree import File, Folder
from helpings.sandbox.limits import Limits
from helpings.sandbox.program import Program, python_libraries
from helpings.sandbox.scratch import LARGE_FILE

# Slow to import and harmless to, so the warm parent does it for the players that use them.
_LIBRARIES = ("numpy", "scipy", "pandas", "sklearn", "networkx", "numba", "torch", "gymnasium")
_MOST_NAMES = 200  # of libraries, or of files beside it, that are noted for one player


@dataclass(frozen=True, eq=False)
class PythonPlayer(HostedPlayer):
    package: str = ""  # the name of its folder
    libraries: Sequence[str] = ()  # that it imports, such as scipy and scipy.stats

    @classmethod
    def in_file(
        cls, name: str, file: File, folder: Folder, package: str, rivals: Collection[Path]
    ) -> Self:
        """It brings the modules in `folder` that it imports."""
        found = reach({name: file}, lambda path: folder.file(path, rivals), package)
        return cls._of(sources.read(found.own), [name], package, found)

    @classmethod
    def in_folder(cls, submission: Submission) -> Self:
        package, files, file = submission.package, submission.files, submission.entry()
        starts = [str(folder / "__init__.py") for folder in reversed(PurePosixPath(file).parents)]
        entry = [path for path in dict.fromkeys([*starts, file]) if path in files]
        found = reach({path: files[path] for path in entry}, files.get, package)
        player = cls._of(sources.read(files), entry, package, found)
        return replace(
            player, files=sources.with_data_at(player.files, "", posixpath.dirname(file))
        )

    @classmethod
    def _of(cls, files: sources.Files, entry: list[str], package: str, found: Reach) -> Self:
        version = sources.digest(files, entry + [package] * found.uses_package)
        names = sorted({".".join(parts[:n]) for parts in found.outside for n in (1, 2)})
        is_a_module = f"{package}.py" in files or f"{package}/__init__.py" in files
        package = "" if is_library(package) or (is_a_module and not found.uses_package) else package
        libraries = names[:_MOST_NAMES]
        return cls("", "", version, "", files, entry=entry, package=package, libraries=libraries)

    def lying_in(self, folder: Folder) -> Self:
        """Note what it has left beside it, for the hints."""
        brought = {path.partition("/")[0] for path in self.files}
        return replace(
            self, beside=[n for n in folder.items if n not in brought][: _MOST_NAMES * 10]
        )

    def with_parameters(self, typed: Mapping[str, str]) -> Self:
        suffix = parameters.spelt(typed)
        return replace(
            self,
            name=parameters.without_folders(self.name + suffix),
            source=self.source + suffix,
            version=sources.digest({}, [self.version, *sorted(map("=".join, typed.items()))]),
            parameters=typed,
        )

    def blank(self) -> Self:
        files, version = {"blank.py": b""}, f"{self.version}-blank"
        return replace(self, version=version, files=files, entry=list(files), libraries=())

    def code(self) -> object:
        """The same for a file and its copy under another name."""
        own = {name: text for name, text in self.files.items() if "__pycache__" not in name}
        unnamed = {"" if name == self.entry[-1] else name: text for name, text in own.items()}
        return unnamed, self.parameters

    def program(self, game: Game, limits: Limits, code: Path) -> Program:
        paths = list(code.rglob("*"))
        preload = [name for name in self.libraries if name.split(".")[0] in _LIBRARIES]
        scripts = [path for path in paths if path.suffix == ".py" and path.is_file()]
        compiled = [
            module
            for word, module in game.adapter.compiled.items()
            if any(re.search(rb"\b%s\b" % word.encode(), path.read_bytes()) for path in scripts)
        ]
        compiled[:0] = ["numba"] * bool(compiled or "numba" in preload)
        folders = [code / folder for folder in PurePosixPath(self.entry[-1]).parents]
        if any(p.parent in folders and p.stem in sys.stdlib_module_names for p in paths):
            preload = []  # or a library would import the standard module first, unlike at home
        adapter = game.adapter.__module__
        brief = Brief(
            adapter,
            game.adapter.__qualname__,
            self.package,
            list(self.entry),
            dict(self.parameters),
            compiled,
            any(path.stat().st_size > LARGE_FILE for path in paths),
        )
        return Program(
            code=str(code),
            words=[msgspec.json.encode(brief).decode()],
            readable=python_libraries(),
            memory=limits.memory,
            module="helpings.players.serve",
            preload=[adapter, "numpy", "numpy.random", *preload, *compiled],
            import_path=[str(Path(inspect.getfile(game.adapter)).parents[adapter.count(".")])],
        )

    def sit(self, host: Host, start: Json) -> Mover:
        if host.debug:
            return LocalMover(lambda log: self._build_here(host, start, log))
        return super().sit(host, start)

    def loaded(self, host: Host) -> Self:
        if host.debug:
            with tryout.refusing("It does not load"):
                self._load_here(host, 0)
            return self
        # Its constructor may refuse the values of its parameters.
        starts = tryout.starts(host, [host.game.setting()]) if self.parameters else []
        return self.constructed(host, starts)

    def constructed(self, host: Host, starts: Sequence[Json]) -> Self:
        return replace(self, files=self.files | tryout.compile_once(self, host, starts))

    def _load_here(self, host: Host, seed: int) -> tuple[type, str, Callable[[], Any]]:
        """Returns its class, its folder, and a context in which it finds its modules and data."""
        folder = self.folder or str(host.unpacked(self))
        modules = OwnModules(folder, self.package, self.entry)
        is_lone_file = self.folder and parameters.split(self.source)[0].endswith(".py")
        own_generators = OwnGenerators()
        place = os.getcwd() if is_lone_file else modules.home

        @contextlib.contextmanager
        def at_home() -> Iterator[None]:
            nonlocal place
            with modules, own_generators, contextlib.chdir(place):
                try:
                    yield
                finally:
                    place = os.getcwd()

        with at_home():
            return modules.load(host.game.adapter.methods, seed, self.parameters), folder, at_home

    def _build_here(
        self, host: Host, start: Json, log: Callable[[str], Any]
    ) -> Callable[[bytes], Move]:
        def echo(text: str) -> None:
            log(text)
            sys.stderr.write(text)

        player, folder, at_home = self._load_here(host, start["seed"])
        with at_home():
            answer = build(host.game.adapter, player, start, echo, folder, True)

        def move(observation: bytes) -> Move:
            with at_home():
                return answer(observation)

        return move
