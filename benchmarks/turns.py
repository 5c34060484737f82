"""Timing shell commands in short turns, so that all meet the same changes in a machine's speed."""

import os
import select
import signal
import subprocess
import sys
import tempfile
import time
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

    def each_turn(self):
        """Run the command, and yield whenever it is stopped for the others' turns."""
        cores = sorted(os.sched_getaffinity(0))[: self.cores]
        with tempfile.TemporaryFile("w+") as output:
            began = time.perf_counter()
            process = subprocess.Popen(
                self.command,
                shell=True,
                cwd=self.folder,
                stdout=output,
                stderr=output,
                process_group=0,
                preexec_fn=lambda: os.sched_setaffinity(0, cores),
            )
            ended = os.pidfd_open(process.pid)
            try:
                while not select.select([ended], [], [], self.turns * _TURN)[0]:
                    os.killpg(process.pid, signal.SIGSTOP)
                    self.seconds += time.perf_counter() - began
                    yield True
                    began = time.perf_counter()
                    os.killpg(process.pid, signal.SIGCONT)
                self.seconds += time.perf_counter() - began
            finally:  # a Ctrl-C does not reach its group
                os.close(ended)
                os.killpg(process.pid, signal.SIGKILL)
            _, status, usage = os.wait4(process.pid, 0)
            output.seek(0)
            self.megabytes, self.printed = usage.ru_maxrss / 1024, output.read()
        if status:
            sys.exit(f"{self.command[:200]} failed:\n{self.printed[-2000:]}")


def take_turns(runs: list[Run]) -> None:
    going = [run.each_turn() for run in runs]
    while going:
        going = [turns for turns in going if next(turns, False)]
