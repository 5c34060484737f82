"""Reading and writing files."""

import atexit
import functools
import json
import logging
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import platformdirs

from helpings.core.errors import UsageError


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
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read the {what} {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"The {what} {path} is not UTF-8 text. Save it as UTF-8.") from None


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
