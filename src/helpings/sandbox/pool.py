"""One worker's processes: those at work, and those that wait for another game."""

import os
import shutil
import tempfile
from collections.abc import Hashable
from contextlib import AbstractContextManager
from pathlib import Path

from helpings.sandbox import launch
from helpings.sandbox.affinity import OneCore
from helpings.sandbox.connection import Connection
from helpings.sandbox.program import Program

# Waiting processes are stopped to stay within this much memory, but a table's worth may stay.
_MEMORY, _ALWAYS_KEPT = 2**30, 16
_SMALL_FILE = 2**18


class Process(Connection):
    """A running program, with its scratch folder and its past."""

    def __init__(self, child: launch.Child, program: Program, scratch: Path) -> None:
        super().__init__(child, program)
        self.program, self.scratch = program, scratch
        self.deals: set[Hashable] = set()  # that it has met
        self.own_files: list[str] = []  # that it can write to; each is dated 0 until it does

    def has_written(self) -> bool:
        try:
            return any(os.stat(path).st_mtime for path in self.own_files)
        except OSError:
            return True


class Pool:
    def __init__(self) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="helpings-")).resolve()
        self.launcher = launch.Launcher(self.root)
        self.programs = 0
        self._core: OneCore | None = None
        self._most = launch.most_processes()
        self._running: set[Process] = set()
        self._waiting: dict[Process, None] = {}  # the longest waiting first
        self._sizes: dict[str, int] = {}  # of a process of each program

    def prepare(self, program: Program) -> None:
        self.launcher.prepare(program)
        self.programs += 1

    def on_one_core(self) -> AbstractContextManager[None]:
        """For the length of a game."""
        self._core = self._core or OneCore()
        return self._core.here()

    def start(self, program: Program) -> Process:
        while self._waiting and self._is_full():
            self.stop(next(iter(self._waiting)))
        scratch = Path(tempfile.mkdtemp(prefix="scratch-", dir=self.root))
        own_files = [*_copy_data(Path(program.data), scratch), str(scratch)]
        for path in own_files:
            os.utime(path, (0, 0))
        process = Process(self.launcher.start(program, scratch), program, scratch)
        process.own_files = own_files
        self._running.add(process)
        if self._core:
            self._core.move(process.child.pid)
        return process

    def _is_full(self) -> bool:
        memory = sum(self._sizes.get(process.program.code, 0) for process in self._running)
        count = len(self._running)
        return count >= self._most or (count >= _ALWAYS_KEPT and memory > _MEMORY)

    def keep(self, process: Process) -> None:
        if process.program.code not in self._sizes:
            self._sizes[process.program.code] = process.meter.own_memory()
        self._waiting[process] = None

    def take(self, program: Program) -> Process | None:
        for process in self._waiting:
            if process.program is program:
                del self._waiting[process]
                return process
        return None

    def stop(self, process: Process) -> int:
        """Returns its exit status."""
        self._waiting.pop(process, None)
        self._running.remove(process)
        status = self.launcher.stop(process.child.pid)
        process.close()
        shutil.rmtree(process.scratch, ignore_errors=True)
        return status

    def close(self) -> None:
        self.launcher.close()
        if self._core:
            self._core.close()
        for process in self._running:
            process.close()
        shutil.rmtree(self.root, ignore_errors=True)


def _copy_data(data: Path, scratch: Path) -> list[str]:
    """Copy small files, which may be a log or a cache, and link the rest. Returns the copies."""
    copies = []
    for path in data.iterdir():
        if path.name.endswith((".py", "__")):
            continue
        if path.is_file() and path.stat().st_size < _SMALL_FILE:
            copies.append(str(shutil.copy(path, scratch)))
        elif os.name == "posix":
            (scratch / path.name).symlink_to(path)
        elif path.is_file():
            os.link(path, scratch / path.name)
        else:
            (scratch / path.name).mkdir()
            copies += [*_copy_data(path, scratch / path.name), str(scratch / path.name)]
    return copies
