"""What a player's processes have used."""

import contextlib
import functools
import sys
import time
from pathlib import Path

import psutil

_LINUX = sys.platform == "linux"


def _clock(pid: int) -> int:
    """What clock_getcpuclockid returns."""
    return ~pid << 3 | 2


class Meter:
    def __init__(self, pid: int, may_fork: bool) -> None:
        self._pid, self.is_family = pid, may_fork or not _LINUX
        self._seconds = {pid: 0.0}  # the last reading of each process, living or not
        self._living = [pid]
        self._process = functools.cache(psutil.Process)
        self.clock = None if self.is_family else _clock(pid)  # if one clock tells all
        if not self.is_family:  # it is read after every move
            self.cpu = functools.partial(time.clock_gettime, _clock(pid))  # type: ignore[method-assign]

    def census(self) -> tuple[int, int]:
        """Look for new processes, which is slow. Returns their count and their memory."""
        family, memory = [], 0
        with contextlib.suppress(psutil.Error):
            if self.is_family:
                parent = psutil.Process(self._pid)
                family = [parent, *parent.children(recursive=True)]
                self._living = [process.pid for process in family]
                memory = sum(process.memory_info().rss for process in family)
        return len(family), memory

    def own_memory(self) -> int:
        """Without the pages that it shares with its parent, where the system tells."""
        try:
            process = psutil.Process(self._pid)
            return process.memory_full_info().uss if _LINUX else process.memory_info().rss
        except psutil.Error:
            return 0

    def cpu(self) -> float:
        for pid in self._living:
            try:
                if _LINUX:
                    self._seconds[pid] = time.clock_gettime(_clock(pid))
                else:
                    self._seconds[pid] = sum(self._process(pid).cpu_times()[:2])
            except OSError, psutil.Error:
                continue
        return sum(self._seconds.values())

    def deleted_bytes(self) -> int:
        """The size of the files that it has deleted but keeps open, where the system tells."""
        sizes = {}
        for pid in self._living:
            with contextlib.suppress(OSError):
                for path in Path(f"/proc/{pid}/fd").iterdir():
                    if not (about := path.stat()).st_nlink:
                        sizes[about.st_ino] = about.st_size
        return sum(sizes.values())

    def queued(self) -> float:
        """Seconds spent waiting for a free core, where the system tells."""
        total = 0
        for pid in self._living:
            with contextlib.suppress(OSError, IndexError):
                for path in Path(f"/proc/{pid}/task").glob("*/schedstat"):
                    total += int(path.read_bytes().split()[1])
        return total / 1e9
