"""One program's processes: which of them plays a game, and what went wrong in one."""

import contextlib
import os
import re
import signal
import sys
from collections.abc import Hashable

from helpings.core.faults import Foul
from helpings.core.seat import Json
from helpings.sandbox import machine
from helpings.sandbox.connection import Broken
from helpings.sandbox.limits import Limits
from helpings.sandbox.pool import Pool, Process
from helpings.sandbox.program import Program
from helpings.sandbox.replays import Replays

_MOST_GAMES = 10_000  # for one process
_LONG_GAME = 20  # times the cost of a new process, after which a new one is as good as free


class Sandbox:
    def __init__(self, pool: Pool, program: Program, limits: Limits, isolated: bool) -> None:
        """If `isolated`, no process plays more than one game."""
        self.limits, self.replays = limits, Replays(pool, program, limits)
        self._pool, self._program, self._isolated = pool, program, isolated
        # Where new processes are slow there are no guards, so a player could just keep a file.
        self.once_a_deal = pool.launcher.quick or not program.seeded
        self.takes_bytes = bool(program.module)  # for a move, in place of JSON
        self.restart_seconds = 0.0  # what it costs to replace a process that is kept
        pool.prepare(program)

    def waiting(self, deal: Hashable) -> Process | None:
        """A process that has played before, and may play this deal."""
        while process := self._pool.take(self._program):
            if not (self.replays.failed or (self.once_a_deal and deal in process.deals)):
                return process
            self._pool.stop(process)
        return None

    def start(self) -> Process:
        return self._pool.start(self._program)

    def stop(self, process: Process) -> None:
        self._pool.stop(process)

    def restart(self, process: Process, start: Json) -> bool:
        """Begin another game in a process. If that fails in any way, it is nobody's fault."""
        try:
            process.ask(start, self.limits.to_start)
            return True
        except Foul as foul:
            self._isolated |= foul.kind == "timeout"  # or every game would wait as long
        self._pool.stop(process)
        return False

    def release(self, process: Process, deal: Hashable, seconds: float) -> None:
        """End a process's game, which took `seconds`. It is kept if that is safe and worth it."""
        process.deals.add(deal)
        if (
            process.reusable
            and not (self._isolated or self.replays.failed)
            and len(process.deals) < _MOST_GAMES
            and seconds < _LONG_GAME * process.start_seconds
            and not process.scratch.is_written()
        ):
            self.restart_seconds = process.start_seconds
            self._pool.keep(process)
        else:
            self._pool.stop(process)

    def kill(self, process: Process, broken: Broken) -> Foul:
        """Kill a broken process, and say where it was stuck or how it died."""
        message, place, trace = process.killed_for or broken.message, "", ""
        if broken.kind == "timeout" and self._program.module and sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError):
                os.kill(process.child.pid, signal.SIGUSR1)
            own = rf'File "{re.escape(process.scratch.path)}.(.+)", line (\d+) in (.*)'
            frames = re.findall(own, process.last_words(0.05))[:20]
            place = f"{frames[0][0]}:{frames[0][1]}" if frames else ""
            trace = "".join('  File "{}", line {}, in {}\n'.format(*at) for at in frames[::-1])
        elif not message:
            trace = process.last_words(0.05)[-4000:]
        status = self._pool.stop(process)
        how = f"exited with status {status}"
        if status < 0:
            how = f"was ended by signal {-status} ({signal.strsignal(-status)})"
        if not message:
            message, place = f"Its process {how} instead of answering.", f"status {status}"
        return self.tidied(Foul(broken.kind, message, place, trace))

    def tidy(self, text: str) -> str:
        """Text without our temporary paths, which differ from run to run."""
        if "helpings-" not in text:
            return text
        root = re.escape(str(self._pool.root))
        own = rf"(?:{root}.scratch-\w+|{re.escape(self._program.code)})"
        return re.sub(own, ".", re.sub(own + re.escape(os.sep), "", text))

    def tidied(self, foul: Foul) -> Foul:
        machine.check_fault(foul.message + foul.trace, self._pool.root, self._program.memory)
        return Foul(foul.kind, self.tidy(foul.message), foul.place, self.tidy(foul.trace))
