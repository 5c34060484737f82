"""Timing shell commands in short turns, so that all meet the same changes in a machine's speed."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

_TURN = 0.5  # seconds


@dataclass
class Run:
    command: str
    folder: str
    cores: int = 1
    turns: float = 1  # that it takes at a time
    seconds: float = 0  # on the clock, within its turns
    megabytes: float = 0  # of its largest process
    printed: str = ""

    def each_turn(self) -> Iterator[bool]:
        """Run the command, and yield whenever it is stopped for the others' turns."""
        cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[: self.cores]))
        words = ["taskset", "-c", cores, "sh", "-c", self.command]
        with tempfile.TemporaryFile("w+") as output, ThreadPoolExecutor(1) as waiter:
            began = time.perf_counter()
            process = subprocess.Popen(
                words, cwd=self.folder, stdout=output, stderr=output, process_group=0
            )
            ending = waiter.submit(os.wait4, process.pid, 0)
            try:
                while not wait([ending], self.turns * _TURN).done:
                    _tell(process, signal.SIGSTOP)
                    self.seconds += time.perf_counter() - began
                    yield True
                    began = time.perf_counter()
                    _tell(process, signal.SIGCONT)
                self.seconds += time.perf_counter() - began
            finally:  # a Ctrl-C does not reach its group
                _tell(process, signal.SIGKILL)
            _, status, usage = ending.result()
            output.seek(0)
            self.megabytes, self.printed = usage.ru_maxrss / 1024, output.read()
        if status:
            sys.exit(f"{self.command[:200]} failed:\n{self.printed[-2000:]}")


def _tell(process: subprocess.Popen, number: int) -> None:
    with contextlib.suppress(ProcessLookupError):  # it has just ended
        os.killpg(process.pid, number)


def take_turns(runs: list[Run]) -> None:
    with contextlib.ExitStack() as stack:
        going = [stack.enter_context(contextlib.closing(run.each_turn())) for run in runs]
        while going:
            going = [turns for turns in going if next(turns, False)]
