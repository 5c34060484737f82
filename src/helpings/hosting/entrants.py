"""From what a user types for a PLAYER to the code that will play."""

import hashlib
import inspect
import os
import re
import secrets
import shlex
import shutil
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypeAlias

from helpings.core.errors import UsageError, storable, unknown
from helpings.core.game import Game, Json
from helpings.core.movers import LocalMover
from helpings.core.pupil import Pupil
from helpings.core.referee import Mover
from helpings.hosting import sources
from helpings.hosting.sources import Files

OWN = "{own}/"  # marks the words of a command that name the player's own files
_SCRIPT = re.compile(r"[^\s=-][^\s=]*\.(py|m?js|cjs|ts|rb|pl|sh|lua|jl|R|jar)")


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    kind: Literal["builtin", "local", "python", "java", "command"]
    source: str  # a PLAYER that finds it again
    version: str  # a hash of its code
    folder: str = "player"  # where its files came from
    files: Files = field(default_factory=dict, repr=False)
    entry: Sequence[str] = ()  # the Python files to run, the Java class, or the command's words
    seat: Callable[[Json], Mover] | None = None  # puts a local player in its seat

    @property
    def hosted(self) -> bool:
        return self.kind not in ("builtin", "local")


Player: TypeAlias = str | os.PathLike[str] | type | Entrant | tuple[str, Any]  # or (name, player)


def _digest(files: Files, entry: Sequence[str]) -> str:
    hashes = [(name, hashlib.sha256(files[name]).hexdigest()) for name in sorted(files)]
    return hashlib.sha256(repr((hashes, list(entry))).encode()).hexdigest()[:16]


def split_label(player: Player) -> tuple[str | None, Player]:
    if isinstance(player, tuple):
        return player
    labelled = isinstance(player, str) and re.fullmatch(r"(?s)(?!cmd:)([^=]+)=(.+)", player)
    if labelled and not os.path.lexists(labelled[0]):
        return labelled[1], labelled[2]
    return None, player


def path_of(game: Game, player: Player) -> Path | None:
    """The file or folder that a PLAYER names, if it names one."""
    player = split_label(player)[1]
    if isinstance(player, str | os.PathLike) and player not in game.builtins:
        path = os.path.expanduser(player)
        if str(player) and os.path.exists(path):  # unlike Path, takes any length
            return Path(os.path.abspath(path))  # not resolved: a link keeps its own name
    return None


def find(game: Game, player: Player, rivals: Collection[Path] = ()) -> Entrant:
    """Read a player's code. It may import its siblings, but none of `rivals`."""
    label, player = split_label(player)
    if label is not None:
        return replace(find(game, player, rivals), name=label)
    if isinstance(player, Entrant):
        return player
    if isinstance(player, type):
        return _class(game, player)
    if isinstance(player, str) and player in game.builtins:
        files = sources.whole_folder(game.folder / "players")
        return Entrant(player, "builtin", player, _digest(files, [player]))
    try:
        if isinstance(player, str) and player.startswith("cmd:"):
            return _command(player.removeprefix("cmd:"), rivals)
        if path := path_of(game, player):
            if storable(str(path)) != str(path):
                raise UsageError(f"The name {storable(str(path))} is not UTF-8. Rename it.")
            return _folder(game, path) if path.is_dir() else _file(path, rivals)
    except OSError as error:
        raise UsageError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not isinstance(player, str | os.PathLike):
        raise UsageError(f"A player is a name, a path or a class, not {player!r}.")
    if re.search(r"[./\\]", str(player)):
        raise UsageError(f"There is no file or folder {str(player)!r}.")
    others = ["a .py file", "a player's folder", "cmd:COMMAND"]
    raise unknown("player", str(player), [*game.builtins, *others])


def _class(game: Game, player: type) -> Entrant:
    if not any(hasattr(player, method) for method in game.methods):
        raise UsageError(f"The class {player.__name__} has no method act(self, view).")
    home = getattr(inspect.getmodule(player), "__file__", None) or ""

    def seat(start: Json) -> Mover:
        return LocalMover(lambda write: Pupil(game.package, player, start, write, home, False).move)

    # A class can depend on anything in the caller's memory, so its games are never reused.
    return Entrant(player.__name__, "local", player.__name__, secrets.token_hex(8), seat=seat)


def _file(path: Path, rivals: Collection[Path]) -> Entrant:
    if path.suffix != ".py":
        hint = "Name its folder." if path.suffix == ".java" else "Run a program as cmd:COMMAND."
        raise UsageError(f"{path.name} is not a .py file. {hint}")
    files = sources.with_siblings(path, rivals)
    version = _digest(files, [path.name])
    return Entrant(path.stem, "python", str(path), version, str(path.parent), files, [path.name])


def _folder(game: Game, folder: Path) -> Entrant:
    kind: Literal["python", "java"] = "java" if (folder / "Player.java").is_file() else "python"
    if kind == "java":
        if not (game.folder / "java").is_dir():
            raise UsageError(f"{game.title} has no Java format. Run {folder.name} as cmd:COMMAND.")
        source = (folder / "Player.java").read_text("latin-1")
        package = re.search(r"(?m)^\W*package\s+([\w.]+)\s*;", source)
        entry = [f"{package[1]}.Player" if package else "Player"]
    else:
        found = [path.name for path in sources.player_files(folder, game.methods)]
        chosen = [name for name in ("__init__.py", "player.py") if name in found] or found
        if not chosen or chosen[0] not in ("__init__.py", "player.py", chosen[-1]):
            holds = f"several players ({', '.join(found)})" if found else "no class Player"
            raise UsageError(f"The folder {folder.name} holds {holds}. Name one player.")
        package_first = ["__init__.py"] * (folder / "__init__.py").is_file()
        entry = list(dict.fromkeys([*package_first, chosen[0]]))
    files = sources.whole_folder(folder)
    return Entrant(folder.name, kind, str(folder), _digest(files, entry), str(folder), files, entry)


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


def _command(command: str, rivals: Collection[Path]) -> Entrant:
    """Its own code is whatever files and folders its words name, the interpreter aside."""
    words = split_command(command)
    if not words or not (program := shutil.which(words[0])):
        raise UsageError(f"Cannot run cmd:{command}: there is no such program.")
    own = {}
    for i, word in enumerate(words):
        if (os.path.isfile(word) or os.path.isdir(word)) and (i or "/" in word):
            words[i] = os.path.abspath(word)
            if not _is_installed(word):
                own[i] = Path(words[i])
        elif i and _SCRIPT.fullmatch(word):
            raise UsageError(f"Cannot run cmd:{command}: there is no file {word!r}.")
    folder = Path(os.path.commonpath([path.parent for path in own.values()] or [Path()]))
    files, entry = Files(), list(words)
    for i, path in own.items():
        base = (path if path.is_dir() else path.parent).relative_to(folder)
        found = sources.whole_folder(path) if path.is_dir() else sources.with_siblings(path, rivals)
        files |= {(base / name).as_posix(): content for name, content in found.items()}
        entry[i] = OWN + path.relative_to(folder).as_posix()
    # With no files of its own, the installed program is the player.
    version = _digest(files or {"program": Path(program).read_bytes()}, entry)
    name = Path(words[min(own, default=0)]).stem
    return Entrant(name, "command", f"cmd:{shlex.join(words)}", version, files=files, entry=entry)
