"""A player in any language: cmd:COMMAND."""

import os
import re
import shlex
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import Self

from helpings.core.errors import UsageError
from helpings.core.faults import Foul
from helpings.core.game import Game
from helpings.players import sources, tree, tryout
from helpings.players.host import Host
from helpings.players.hosted import HostedPlayer
from helpings.players.imports import reach, rivals_of
from helpings.sandbox.limits import Limits
from helpings.sandbox.program import OWN, Program, installation, python_libraries

_SCRIPT = re.compile(r"[^\s=-][^\s=]*\.(py|m?js|cjs|ts|rb|pl|sh|lua|jl|R|jar)")


class CommandPlayer(HostedPlayer):
    @classmethod
    def find(cls, command: str, rivals: Collection[Path]) -> Self:
        """Its own code is whatever files and folders its words name, the interpreter aside."""
        words = split_command(command)
        if not words or not (program := shutil.which(words[0])):
            raise UsageError(f"Cannot run cmd:{command}: there is no such program.")
        own, names = {}, [os.path.basename(word) for word in words]
        for i, word in enumerate(words):
            if (os.path.isfile(word) or os.path.isdir(word)) and (i or "/" in word):
                words[i] = os.path.abspath(word)
                runs_a_script = word.lower().endswith(".exe") and any(map(_SCRIPT.fullmatch, names))
                if not (_is_installed(word) or (runs_a_script and not i)):
                    own[i] = Path(words[i])
            elif i and _SCRIPT.fullmatch(word):
                raise UsageError(f"Cannot run cmd:{command}: there is no file {word!r}.")
        if len({path.drive.lower() for path in own.values()}) > 1:
            raise UsageError(f"Cannot run cmd:{command}: its files must be on one drive.")
        folder = Path(os.path.commonpath([path.parent for path in own.values()] or [Path()]))
        files, entry = sources.Files(), list(words)
        for i, path in own.items():
            if path.is_dir():
                base, found = path.relative_to(folder), sources.whole_folder(path)
            else:
                base, found = path.parent.relative_to(folder), _with_siblings(path, rivals)
            files |= {f"{base.as_posix()}/{name}".removeprefix("./"): found[name] for name in found}
            entry[i] = OWN + path.relative_to(folder).as_posix()
        # With no files of its own, the installed program is the player.
        version = sources.digest(files or {"program": Path(program).read_bytes()}, entry)
        name = Path(words[min(own, default=0)]).stem
        return cls(name, f"cmd:{shlex.join(words)}", version, files=files, entry=entry)

    def loaded(self, host: Host) -> Self:
        """An error in answer to `start` is a fault in a game. No answer at all is a refusal."""
        with tryout.refusing("It does not start"):
            try:
                with tryout.begun(self, host, tryout.starts(host, [host.game.setting()])[0]):
                    pass
            except Foul as foul:
                if foul.kind != "crash":
                    raise
        return self

    def program(self, game: Game, limits: Limits, code: Path) -> Program:
        words = [shutil.which(self.entry[0]) or self.entry[0], *self.entry[1:]]
        programs = [word for word in words if os.path.isfile(word)]
        for path in filter(Path.is_file, code.rglob("*")):
            with path.open("rb") as file:
                first_line = file.readline(200).decode(errors="replace")
            if first_line.startswith("#!"):  # a script's interpreter is part of its runtime
                programs += filter(None, map(shutil.which, first_line[2:].split()))
        readable = python_libraries() + [f for word in programs for f in installation(Path(word))]
        return Program(str(code), words, readable, limits.memory, may_fork=True)


def _with_siblings(path: Path, rivals: Collection[Path]) -> sources.Files:
    folder, others = tree.folder_at(path.parent), rivals_of(path, rivals)
    own = {path.name: tree.file_at(path)}
    return sources.read(reach(own, lambda name: folder.file(name, others), path.parent.name).own)


def split_command(command: str) -> list[str]:
    try:
        return shlex.split(command if os.name == "posix" else command.replace("\\", "/"))
    except ValueError as error:
        raise UsageError(f"Cannot read the command {command!r}: {error}.") from None


def _is_installed(word: str) -> bool:
    """Whether a path names an interpreter, such as /usr/bin/perl or .venv/bin/python."""
    folder = Path(word).parent
    elsewhere = folder.is_absolute() or (folder.parent / "pyvenv.cfg").exists()
    return (
        folder.name in ("bin", "Scripts") and elsewhere and not _SCRIPT.fullmatch(Path(word).name)
    )
