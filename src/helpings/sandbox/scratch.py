"""A process's working folder: a copy of its player's own, in which it may write."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from helpings.sandbox.limits import MAX_SCRATCH_BYTES, MAX_SCRATCH_DEPTH, MAX_SCRATCH_FILES

LARGE_FILE = 2**18  # bytes. The processes of a Python player share a larger file


class Scratch:
    def __init__(self, root: Path, original: str, largest_copy: int) -> None:
        self.path = tempfile.mkdtemp(prefix="scratch-", dir=root)
        self._copies, self._bytes, self._count, self._next_look = [self.path], 0, 0, 0.0
        self._fill(original, self.path, largest_copy)
        for path in self._copies:  # each is dated 0 until it is written
            os.utime(path, (0, 0))

    def _fill(self, original: str, folder: str, largest_copy: int) -> None:
        for item in list(os.scandir(original)):
            copy = os.path.join(folder, item.name)
            self._count += 1
            self._bytes += item.stat().st_size * item.is_file()
            if item.is_dir():
                os.mkdir(copy)
                self._fill(item.path, copy, largest_copy)
            elif item.name.endswith(".py") or item.stat().st_size <= largest_copy:
                os.chmod(shutil.copyfile(item.path, copy), 0o700)
            else:
                os.link(item.path, copy)
                continue
            self._copies.append(copy)

    def is_written(self) -> bool:
        try:
            return any(os.stat(path).st_mtime for path in self._copies)
        except OSError:
            return True

    def excess(self, unseen: int = 0) -> str:
        """Which limit the player has passed, if any. `unseen` is the size of its deleted files."""
        if (began := time.monotonic()) < self._next_look:
            return ""
        found = self._measure(unseen) if unseen or self.is_written() else ""
        self._next_look = began + 5 * (time.monotonic() - began) * (self._count > 50)
        return found and f"It was killed for writing {found}."

    def _measure(self, size: int) -> str:
        count, waiting = 0, [(self.path, 0)]
        while waiting:
            folder, depth = waiting.pop()
            try:
                with os.scandir(folder) as items:
                    for item in items:
                        if (count := count + 1) > self._count + MAX_SCRATCH_FILES:
                            return f"more than {MAX_SCRATCH_FILES:,} files"
                        if item.is_dir(follow_symlinks=False):
                            waiting.append((item.path, depth + 1))
                        else:
                            with contextlib.suppress(FileNotFoundError):
                                size += item.stat(follow_symlinks=False).st_size
            except FileNotFoundError, NotADirectoryError:  # it is still at work
                continue
            except OSError:
                return "a folder that cannot be listed"
            if depth > MAX_SCRATCH_DEPTH:
                return f"folders more than {MAX_SCRATCH_DEPTH} deep"
        is_over = size > self._bytes + MAX_SCRATCH_BYTES
        return f"more than {MAX_SCRATCH_BYTES // 2**20} MB" if is_over else ""


def copy_on_write() -> None:
    """In a player's process: swap a shared file for a copy when it is opened for writing."""
    paths = [os.path.join(at, name) for at, _, names in os.walk(os.getcwd()) for name in names]
    shared = {path for path in paths if os.stat(path).st_nlink > 1}

    def watch(event: str, about: tuple[Any, ...]) -> None:
        if event == "open" and about[2] & (os.O_WRONLY | os.O_RDWR) and type(about[0]) is not int:
            path = os.path.abspath(os.fsdecode(about[0]))
            if path in shared and os.path.exists(path):
                source = os.devnull if about[2] & os.O_TRUNC else path
                draft = shutil.copyfile(source, f"{path}.copy")
                os.replace(draft, path)
                shared.remove(path)

    sys.addaudithook(watch)


def remove(folder: str | Path) -> None:
    """Python's own way fails on folders that are very deep, or that their owner may not read."""
    try:
        shutil.rmtree(folder)
    except OSError, RecursionError:
        if os.name == "posix" and os.path.exists(folder):
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run(
                    [*command, folder], stderr=subprocess.DEVNULL, env={"PATH": os.defpath}
                )
