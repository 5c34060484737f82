"""A player's own code: the one list of files that is hashed, confined and sent to workers."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path, PurePosixPath

import filelock

from helpings.core.errors import UsageError
from helpings.core.files import cache_folder
from helpings.players import tree
from helpings.sandbox.scratch import LARGE_FILE

Files = dict[str, bytes]  # by path within the player's folder. A folder's ends in a slash


def read(listing: tree.Listing) -> Files:
    tree.check_size(sum(file.size for file in listing.values()), len(listing))
    return {path: file.read() for path, file in listing.items()}


def whole_folder(path: Path) -> Files:
    return read(tree.folder_at(path).listing) if path.is_dir() else {path.name: path.read_bytes()}


def digest(files: Files, entry: Sequence[str]) -> str:
    hashes = [(name, hashlib.sha256(files[name]).hexdigest()) for name in sorted(files)]
    return hashlib.sha256(repr((hashes, list(entry))).encode()).hexdigest()[:16]


def with_data_at(files: Files, source: str, target: str) -> Files:
    """The data of one inner folder in another too, since relative paths may start from either."""
    source, target = (f"{folder}/".lstrip("/") for folder in (source, target))
    folders = {str(folder) for path in files for folder in PurePosixPath(path + "_").parents}
    added = Files()
    for path, content in [(source, b""), *files.items()] if source != target else ():
        if path.startswith(source) and not path.endswith((".py", ".java")):
            new = target + path.removeprefix(source)
            is_blocked = any(str(folder) in files for folder in PurePosixPath(new + "_").parents)
            if new and new not in folders and not is_blocked:
                added[new] = content
    return added | files


def write(files: Files, folder: Path, copies: Iterable[Path] = ()) -> None:
    """A large file is only linked, if another worker on this machine has it in one of `copies`."""
    large = {name for name, content in files.items() if len(content) > LARGE_FILE}
    with filelock.FileLock(cache_folder("locks") / "copying") if large else nullcontext():
        twins = list(copies) if large else []
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            path = folder / name
            try:
                (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
                linked = name in large and any(_link(twin / name, path, content) for twin in twins)
                if not (linked or name.endswith("/")):
                    path.write_bytes(content)
                    # A shared file must not change. Windows could not remove a read-only one.
                    path.chmod(0o500 if name in large and os.name == "posix" else 0o700)
            except FileExistsError, IsADirectoryError, NotADirectoryError:
                raise UsageError(f"This system takes {name} for another of its files.") from None


def _link(twin: Path, path: Path, content: bytes) -> bool:
    with suppress(OSError):
        if twin.stat().st_uid == path.parent.stat().st_uid and twin.read_bytes() == content:
            path.hardlink_to(twin)
    return path.exists()
