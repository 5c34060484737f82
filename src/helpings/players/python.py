"""A Python player in a file or a folder."""

import contextlib
import inspect
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, Self

from helpings.core.errors import UsageError
from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json, Move
from helpings.players import sources
from helpings.players.classes import LocalMover
from helpings.players.host import Host
from helpings.players.hosted import HostedPlayer
from helpings.players.instance import build
from helpings.players.loading import load
from helpings.sandbox.limits import Limits
from helpings.sandbox.program import Program, python_libraries

# Slow to import and harmless to, so the warm parent does it for the players that use them.
_LIBRARIES = ("numpy", "scipy", "pandas", "sklearn", "networkx", "numba", "torch", "gymnasium")


class PythonPlayer(HostedPlayer):
    @classmethod
    def in_file(cls, path: Path, rivals: Collection[Path]) -> Self:
        if path.suffix != ".py":
            hint = "Name its folder." if path.suffix == ".java" else "Run a program as cmd:COMMAND."
            raise UsageError(f"{path.name} is not a .py file. {hint}")
        files, entry = sources.with_siblings(path, rivals), [path.name]
        version = sources.digest(files, entry)
        return cls(path.stem, str(path), version, str(path.parent), files, entry=entry)

    @classmethod
    def in_folder(cls, game: Game, folder: Path) -> Self:
        found = [path.name for path in sources.player_files(folder, game.adapter.methods)]
        chosen = [name for name in ("__init__.py", "player.py") if name in found] or found
        if not chosen or chosen[0] not in ("__init__.py", "player.py", chosen[-1]):
            holds = f"several players ({', '.join(found)})" if found else "no class Player"
            raise UsageError(f"The folder {folder.name} holds {holds}. Name one player.")
        package_first = ["__init__.py"] * (folder / "__init__.py").is_file()
        return cls.of_folder(folder, list(dict.fromkeys([*package_first, chosen[0]])))

    def code(self) -> object:
        """The same for a file and its copy under another name."""
        return {"" if name == self.entry[-1] else name: text for name, text in self.files.items()}

    def program(self, game: Game, limits: Limits, code: Path) -> Program:
        imported = {
            module
            for path in code.rglob("*.py")
            if path.is_file()
            for dots, module in sources.imports(path.read_bytes())
            if not dots and module.split(".")[0] in _LIBRARIES and "._" not in module
        }
        home, adapter = str(code / self.home), game.adapter.__module__
        return Program(
            code=str(code),
            words=[f"{adapter}:{game.adapter.__qualname__}", home, *self.entry],
            data=home,
            readable=python_libraries(),
            memory=limits.memory,
            module="helpings.players.serve",
            preload=[adapter, "numpy.random", *sorted(imported)],
            import_path=[str(Path(inspect.getfile(game.adapter)).parents[adapter.count(".")])],
        )

    def sit(self, host: Host, start: Json) -> Mover:
        if host.debug:
            return LocalMover(lambda log: self._build_here(host.game, start, log))
        return super().sit(host, start)

    def load(self, host: Host) -> None:
        if host.debug:
            self._load_here(host.game, 0)
        else:
            super().load(host)

    def _at_home(self) -> contextlib.AbstractContextManager[None]:
        """Under the debugger, a package still finds its data files by relative paths."""
        return contextlib.chdir(self.folder if self.folder == self.source else ".")

    def _load_here(self, game: Game, seed: int) -> type:
        before = set(sys.modules)
        try:
            with self._at_home():
                return load(game.adapter.methods, Path(self.folder), self.entry, seed)[0]
        finally:  # the next seat gets its own copy of the sibling modules too
            siblings = {Path(name).parts[0].removesuffix(".py") for name in self.files}
            for name in set(sys.modules) - before:
                if name.split(".")[0] in siblings:
                    del sys.modules[name]

    def _build_here(
        self, game: Game, start: Json, log: Callable[[str], Any]
    ) -> Callable[[Json], Move]:
        def echo(text: str) -> None:
            log(text)
            sys.stderr.write(text)

        player = self._load_here(game, start["seed"])
        with self._at_home():
            answer = build(game.adapter, player, start, echo, self.folder, True)

        def move(observation: Json) -> Move:
            with self._at_home():
                return answer(observation)

        return move
