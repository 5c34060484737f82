"""Folders and zip archives, read alike and only as far as needed. Nothing is unpacked to disk."""

import collections
import contextlib
import functools
import io
import os
import re
import zipfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from helpings.core.errors import UsageError
from helpings.players.scan import Source

MAX_BYTES = 200 * 2**20
MAX_FILES = 5_000
MAX_DEPTH = 30
_MAX_NAME, _MAX_PATH = 255, 700  # in bytes, so that every system can store a copy
_MAX_LISTED = 100_000  # in a student's zip, which may well hold a virtual environment


@dataclass(eq=False)
class File:
    size: int
    _read: Callable[[], bytes]
    path: Path | None = None  # where it really is, if on disk

    def read(self) -> bytes:
        check_size(self.size, 1)
        return self._read()

    @functools.cached_property
    def source(self) -> Source:
        return Source(self.read())


Listing = dict[str, File]  # by path. That of an empty folder ends in a slash


@dataclass(eq=False)
class Folder:
    _list: Callable[[], dict[str, Item]]
    path: Path | None = None
    is_link: bool = False

    @functools.cached_property
    def items(self) -> dict[str, Item]:
        return dict(sorted(self._list().items()))

    def file(self, path: str, rivals: Collection[Path] = ()) -> File | None:
        """The file at a path, unless it is a rival's or a link that leads out of the folder."""
        item: Item | None = self
        for name in path.split("/"):
            item = item.items.get(name) if isinstance(item, Folder) else None
        if not isinstance(item, File) or not self._holds(item):
            return None
        return None if item.path and any(map(item.path.is_relative_to, rivals)) else item

    def _holds(self, file: File) -> bool:
        return not (file.path and self.path) or file.path.is_relative_to(self.path)

    @functools.cached_property
    def listing(self) -> Listing:
        """All that it holds, which must be within the limits for one player."""
        files, size, waiting = Listing(), 0, collections.deque([("", self)])
        while waiting:
            prefix, folder = waiting.popleft()
            before = len(files) + len(waiting)
            for name, item in folder.items.items():
                _check_path(prefix, name)
                if isinstance(item, Folder) and not item.is_link:
                    waiting.append((f"{prefix}{name}/", item))
                elif isinstance(item, File) and self._holds(item):
                    files[prefix + name], size = item, size + item.size
                check_size(size, len(files) + len(waiting))
            if prefix and len(files) + len(waiting) == before:
                files[prefix] = File(0, bytes)
        return files


type Item = File | Folder


def check_size(size: int, count: int) -> None:
    if size > MAX_BYTES or count > MAX_FILES:
        limit = f"{MAX_BYTES // 2**20} MB in {MAX_FILES:,} files"
        raise UsageError(f"It holds more than a player may: {limit}. Leave out what it never uses.")


def _check_path(prefix: str, name: str) -> None:
    too_long = len(os.fsencode(name)) > _MAX_NAME or len(os.fsencode(prefix + name)) > _MAX_PATH
    if too_long or prefix.count("/") > MAX_DEPTH:
        raise UsageError(f"A path in it is too long or too deep: {(prefix + name)[:60]}...")


def _is_clutter(name: str, has: Callable[[str], bool]) -> bool:
    """What editors, compilers, archivers and earlier runs leave. That takes in `..` too."""
    return (
        name.startswith(".")
        or name in ("__pycache__", "__MACOSX")
        or name.endswith((".pyc", ".class"))
        or has("pyvenv.cfg")
        or has("conda-meta")
        or (has("plan.json") and has("seats"))
    )


def folder_at(path: Path) -> Folder:
    """A folder on disk, or else a zip."""
    if path.is_dir():
        return Folder(lambda: _listed(path), path.resolve(), path.is_symlink())
    return Folder(lambda: _unzipped(path))


def file_at(path: Path) -> File:
    def read() -> bytes:
        try:
            return path.read_bytes()
        except OSError as error:
            raise UsageError(f"Cannot read {path}: {error.strerror}.") from None

    return File(path.stat().st_size, read, path.resolve())


def _listed(folder: Path) -> dict[str, Item]:
    def counts(path: Path) -> bool:
        if os.path.isdir(path):
            return not _is_clutter(path.name, lambda name: os.path.exists(path / name))
        return os.path.isfile(path) and not _is_clutter(path.name, lambda name: False)

    try:
        paths = filter(counts, folder.iterdir())
        return {path.name: folder_at(path) if path.is_dir() else file_at(path) for path in paths}
    except OSError as error:
        raise UsageError(f"Cannot read {folder}: {error.strerror}.") from None


def opened(name: str, item: Item) -> Item:
    """A zip that a student handed in, as a folder. Anything else as it is."""
    if isinstance(item, Folder) or not name.lower().endswith(".zip"):
        return item

    def unzip() -> dict[str, Item]:
        content = item.read()
        if content.count(b"PK\1\2") > _MAX_LISTED:  # counted first, as a listing is costly
            check_size(0, _MAX_LISTED)
        return _unzipped(io.BytesIO(content))

    return Folder(unzip)


_Entries = list[tuple[str, File]]


def _unzipped(file: Path | IO[bytes]) -> dict[str, Item]:
    try:
        archive = zipfile.ZipFile(file)
    except Exception as error:  # a damaged archive can raise nearly anything
        raise UsageError(f"The zip cannot be opened: {error}. Zip it again.") from None

    def read(info: zipfile.ZipInfo) -> bytes:
        try:
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("unusual compression")  # whose output cannot be bounded
            with archive.open(info.filename if info.flag_bits & 1 else info) as packed:
                return packed.read(info.file_size)
        except Exception as error:
            raise UsageError(f"Cannot unzip {info.filename[:99]}: {error}. Zip it again.") from None

    entries = _Entries()
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & 0x800:  # Macs write UTF-8 without saying so
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        *folders, last = re.split(r"[/\\]", name.replace(":", "_"))
        path = "/".join([*(folder for folder in folders if folder not in ("", ".")), last])
        entries.append((path, File(info.file_size, functools.partial(read, info))))
    return _grouped(entries)


def _grouped(entries: _Entries) -> dict[str, Item]:
    items: dict[str, Item] = {}
    folders = collections.defaultdict[str, _Entries](list)
    for path, file in entries:
        name, slash, rest = path.partition("/")
        if slash:
            folders[name].append((rest, file))
        elif name and not _is_clutter(name, lambda name: False):
            items[name] = file
    for name, inner in folders.items():
        if not _is_clutter(name, {path.partition("/")[0] for path, _ in inner}.__contains__):
            items[name] = Folder(functools.partial(_grouped, inner))
    return items
