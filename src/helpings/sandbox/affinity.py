"""Keeping a referee and its players on one core, on Linux.

They only ever take turns, and waking a process on another core costs more than most moves do.
"""

import contextlib
import os
import socket
import sys
from collections.abc import Iterator

import psutil


class OneCore:
    """Claims a core that no other referee on this machine has, if there is one."""

    def __init__(self) -> None:
        self._core: set[int] = set()
        self._claim: socket.socket | None = None
        if sys.platform == "linux" and len(cores := os.sched_getaffinity(0)) > 1:
            current = psutil.Process().cpu_num()
            self._claim = claim = socket.socket(socket.AF_UNIX)
            for core in sorted(cores, key=lambda core: core != current):
                with contextlib.suppress(OSError):
                    claim.bind(f"\0helpings-core-{core}")  # a name that is free again once we end
                    self._core = {core}
                    break

    @contextlib.contextmanager
    def here(self) -> Iterator[None]:
        """Keep this thread on the core for a while."""
        before = os.sched_getaffinity(0) if self._core else set()
        self.move(0)
        try:
            yield
        finally:
            if before:
                os.sched_setaffinity(0, before)

    def move(self, pid: int) -> None:
        if self._core:
            with contextlib.suppress(OSError):
                os.sched_setaffinity(pid, self._core)

    def close(self) -> None:
        if self._claim:
            self._claim.close()
