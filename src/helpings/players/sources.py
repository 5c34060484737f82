"""A player's own code: the one list of files that is hashed, confined and sent to workers."""

import ast
import hashlib
import os
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

import filelock

from helpings.core.errors import UsageError
from helpings.core.files import cache_folder

MAX_BYTES = 200 * 2**20
MAX_FILES = 5_000

Files = dict[str, bytes]  # by path within the player's folder


def digest(files: Files, entry: Sequence[str]) -> str:
    hashes = [(name, hashlib.sha256(files[name]).hexdigest()) for name in sorted(files)]
    return hashlib.sha256(repr((hashes, list(entry))).encode()).hexdigest()[:16]


def write(files: Files, folder: Path, copies: Iterable[Path] = ()) -> None:
    """A large file is only linked, if another worker on this machine has it in one of `copies`."""
    large = {name for name, content in files.items() if len(content) > 2**18}
    with filelock.FileLock(cache_folder("locks") / "copying") if large else nullcontext():
        twins = list(copies) if large else []
        folder.mkdir(parents=True)
        for name, content in files.items():
            (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
            if name not in large or not any(_link(twin / name, path, content) for twin in twins):
                path.write_bytes(content)
                path.chmod(0o700)


def _link(twin: Path, path: Path, content: bytes) -> bool:
    with suppress(OSError):
        if twin.stat().st_uid == path.parent.stat().st_uid and twin.read_bytes() == content:
            path.hardlink_to(twin)
    return path.exists()


def is_clutter(path: Path) -> bool:
    """What editors, compilers, archivers and earlier runs leave beside a player."""
    return (
        path.name.startswith(".")
        or path.name in ("__pycache__", "__MACOSX")
        or path.suffix in (".pyc", ".class")
        or (path / "pyvenv.cfg").is_file()
        or ((path / "plan.json").is_file() and (path / "seats").is_dir())
    )


def _within(path: Path, folder: Path) -> bool:
    """False for a link that leads out of the folder, perhaps to a rival."""
    return path.is_file() and path.resolve().is_relative_to(folder.resolve())


def whole_folder(folder: Path) -> Files:
    files: Files = {}
    room = MAX_BYTES
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(Path(parent, name))]
        for path in (Path(parent, name) for name in names):
            if _within(path, folder) and not is_clutter(path):
                room -= path.stat().st_size
                if room < 0 or len(files) == MAX_FILES:
                    limit = f"{MAX_BYTES // 2**20} MB in {MAX_FILES:,} files"
                    raise UsageError(f"{folder} holds more than a player may: {limit}.")
                files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


def _parse(source: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def imports(source: bytes) -> Iterator[tuple[int, str]]:
    """Every module that the source may import, each with its number of leading dots."""
    for node in ast.walk(_parse(source) or ast.Module([], [])):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            yield from ((node.level, prefix + alias.name) for alias in node.names)


def with_siblings(path: Path, rivals: Collection[Path] = ()) -> Files:
    """A file and the modules beside it that it imports, directly or not. Never a rival's."""
    folder, files, waiting = path.parent, Files(), [path]
    rivals = [rival for rival in rivals if not path.resolve().is_relative_to(rival)]
    while waiting:
        current = waiting.pop()
        name = current.relative_to(folder).as_posix()
        if name in files:
            continue
        files[name] = current.read_bytes()
        if current.suffix != ".py":  # other languages name a sibling by a quoted ./path
            stems = map(os.fsdecode, re.findall(rb"""["'](\./[\w./-]{1,99})["']""", files[name]))
            paths = (os.path.normpath(current.parent / (s + e)) for s in stems for e in ("", ".js"))
            waiting += _allowed(map(Path, paths), folder, rivals)
            continue
        for dots, module in imports(files[name]):
            parts = module.split(".")
            base = current.parents[min(dots, len(current.parents)) - 1] if dots else folder
            if not dots and parts[0] == folder.name and not (folder / parts[0]).is_dir():
                waiting += _modules(folder, parts[1:], folder, rivals)
            waiting += _modules(base, parts, folder, rivals)
    return files


def _modules(base: Path, parts: list[str], folder: Path, rivals: Collection[Path]) -> list[Path]:
    found = []
    for part in parts:
        base /= part
        found += [base.with_name(f"{part}.py"), base / "__init__.py"]
    return _allowed(found, folder, rivals)


def _allowed(paths: Iterable[Path], folder: Path, rivals: Collection[Path]) -> list[Path]:
    return [
        path
        for path in paths
        if path.is_relative_to(folder)
        and _within(path, folder)
        and not any(path.resolve().is_relative_to(rival) for rival in rivals)
    ]


def player_files(folder: Path, methods: Sequence[str]) -> list[Path]:
    """The Python files at the top of a folder that are players, or too broken to tell."""
    paths = [p for p in sorted(folder.glob("*.py")) if p.is_file() and not is_clutter(p)]
    imported = {name for path in paths for name in with_siblings(path) if name != path.name}
    found = []
    for path in paths:
        tree = _parse(path.read_bytes())
        if (tree and _binds_player(tree)) or (
            path.name not in imported and (tree is None or _has_method(tree, methods))
        ):
            found.append(path)
    return found


def why_no_player(path: Path) -> str | None:
    """What to mend in something that holds no player but was probably meant to."""
    if path.is_dir():
        code = sorted([*path.rglob("*.py"), *path.rglob("Player.java")])
        found = code[0].relative_to(path).as_posix() if code else None
        return found and f"No class Player at the top of the folder. If {found} is it, move it up."
    if path.suffix.lower() == ".py" and path.name != "__init__.py":
        tree = _parse(path.read_bytes())
        if not tree or not tree.body or any(isinstance(node, ast.ClassDef) for node in tree.body):
            return "It must be a .py file that defines a class Player."
    hints = {".zip": "Unzip it.", ".ipynb": "Export it as .py.", ".java": "Put it in a folder."}
    return hints.get(path.suffix.lower())


def _binds_player(tree: ast.Module) -> bool:
    for node in tree.body:
        match node:
            case ast.ClassDef(name="Player") | ast.Assign(targets=[ast.Name(id="Player")]):
                return True
            case ast.ImportFrom(names=names) if "Player" in [n.asname or n.name for n in names]:
                return True
    return False


def _has_method(tree: ast.Module, methods: Sequence[str]) -> bool:
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    return any(
        isinstance(item, ast.FunctionDef) and item.name in methods
        for node in classes
        for item in node.body
    )
