"""Reading and writing files."""

import atexit
import functools
import json
import logging
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import platformdirs

from helpings.core.errors import UsageError

MAX_TYPED_BYTES = 1_000_000  # of a plan or a market


@functools.cache
def cache_folder(name: str, outlives_us: bool = False) -> Path:
    """A folder in the user's cache, or a temporary one where that is read-only."""
    folder = platformdirs.user_cache_path("helpings") / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        notice = "Cannot write to %s, so nothing is cached. Set XDG_CACHE_HOME to another folder."
        logging.getLogger("helpings").info(notice, folder)
        folder = Path(tempfile.mkdtemp(prefix="helpings-"))
        if not outlives_us:
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def read_json(path: str | os.PathLike[str], what: str) -> Any:
    try:
        return json.loads(Path(path).read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read the {what} {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not a whole JSON {what}: {error}.") from None


def read_text(path: str | os.PathLike[str], what: str) -> str:
    try:
        if Path(path).stat().st_size > MAX_TYPED_BYTES:
            raise UsageError(f"The {what} {path} is larger than {MAX_TYPED_BYTES:,} bytes.")
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read the {what} {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"The {what} {path} is not UTF-8 text. Save it as UTF-8.") from None


def distinct_name(file: str, others: Iterable[str]) -> str:
    """The end of a file's path, with as many folders as tell it from its namesakes."""
    path = Path(os.path.abspath(file))
    paths = [Path(os.path.abspath(other)) for other in others if os.path.isfile(other)]
    paths = [other for other in paths if other != path]
    if all(other.parent != path.parent for other in paths):
        path, *paths = (each.with_suffix("") for each in (path, *paths))
    depth = 2
    while any(other.parts[-depth:] == path.parts[-depth:] for other in paths):
        depth += 1
    return "/".join(path.parts[-depth:])


def quoted(path: str | Path) -> str:
    """A path as this system's shells read it. cmd.exe knows no single quotes."""
    if os.name == "posix":
        return shlex.quote(str(path))
    return f'"{path}"' if re.search(r"[^\w.:/\\-]", str(path)) else str(path)


def check_output(path: Path, kind: str, is_of_kind: Callable[[Path], bool]) -> None:
    """Refuse a file that a user names for output, unless it is new, empty or of the same kind."""
    if not path.parent.is_dir():
        raise UsageError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_of_kind(path))):
        raise UsageError(f"{path} exists and is not {kind}, so it is left alone. Name a new file.")


def write_whole(path: Path, content: bytes) -> None:
    """Write all of a file or none of it, whatever stops the process."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()
