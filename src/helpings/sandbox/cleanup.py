"""Where there is no fork server: kills a run's players once the run is gone."""

import contextlib
import signal
import sys

import psutil

from helpings.sandbox.scratch import remove


def kill_family(pid: int) -> None:
    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [*parent.children(recursive=True), parent]:
            with contextlib.suppress(psutil.Error):
                process.kill()


def main(root: str) -> None:
    """Each line of input is a pid that started, or minus one that ended."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it must outlive a Ctrl-C to clean up
    running: set[int] = set()
    for pid in map(int, sys.stdin):
        running ^= {abs(pid)}
    for pid in running:
        kill_family(pid)
    remove(root)


if __name__ == "__main__":
    main(sys.argv[1])
