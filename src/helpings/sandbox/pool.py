"""One worker's processes: those at work, and those that wait for another game."""

import contextlib
import tempfile
import threading
from collections.abc import Hashable
from contextlib import AbstractContextManager
from pathlib import Path

from helpings.sandbox import launch
from helpings.sandbox.affinity import OneCore
from helpings.sandbox.cleanup import kill_family
from helpings.sandbox.connection import Broken, Connection
from helpings.sandbox.program import Program
from helpings.sandbox.scratch import LARGE_FILE, Scratch, remove

# Waiting processes are stopped to stay within this much memory, but a table's worth may stay.
_MEMORY, _ALWAYS_KEPT = 2**30, 16
_LARGEST_COPY = 2**24  # for a program that cannot copy a shared file when it first writes to it


class Process(Connection):
    """A running program, with its scratch folder and its past."""

    def __init__(self, child: launch.Child, program: Program, scratch: Scratch) -> None:
        super().__init__(child, program)
        self.program, self.scratch = program, scratch
        self.deals: set[Hashable] = set()  # that it has met
        self.killed_for = ""
        self._cpu = 0.0  # at the last search for deleted files

    def check_answer(self) -> None:
        """A process that writes gets no second game, so later ones are left to `watch`."""
        if not self.deals and (excess := self.scratch.excess()):
            raise Broken("died", excess)

    def watch(self) -> None:
        """From another thread, since a player can write while nobody is waiting for it."""
        unseen = 0
        if self.meter.is_family or (cpu := self.meter.cpu()) > self._cpu + 0.02:
            self._cpu, unseen = 0 if self.meter.is_family else cpu, self.meter.deleted_bytes()
        if not self.killed_for and (excess := self.scratch.excess(unseen)):
            self.killed_for = excess
            kill_family(self.child.pid)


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
        self._unwritten: dict[str, Scratch] = {}  # of each program, for its next process
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while not self._closed.wait(0.05 + len(self._running) / 2000):
            for process in list(self._running):
                with contextlib.suppress(OSError):  # it has just been stopped
                    process.watch()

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
        scratch = self._unwritten.pop(program.code, None) or Scratch(
            self.root, program.code, LARGE_FILE if program.module else _LARGEST_COPY
        )
        process = Process(self.launcher.start(program, scratch.path), program, scratch)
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
        if process.program.code in self._unwritten or process.scratch.is_written():
            remove(process.scratch.path)
        else:
            self._unwritten[process.program.code] = process.scratch
        return status

    def close(self) -> None:
        self._closed.set()
        self.launcher.close()
        if self._core:
            self._core.close()
        for process in self._running:
            process.close()
        remove(self.root)
