"""One hosted player: a private copy of its code, and a process for each of its seats."""

import contextlib
import os
import re
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from helpings.core.errors import Foul
from helpings.core.game import Game, Json, Move, Table
from helpings.hosting import launch, runtimes
from helpings.hosting.entrants import Entrant
from helpings.hosting.limits import STRIKES, Limits
from helpings.hosting.line import Broken, Line


class Host:
    def __init__(self, game: Game, entrant: Entrant, limits: Limits) -> None:
        self.limits = limits
        self._root = Path(tempfile.mkdtemp(prefix="helpings-")).resolve()
        self._launcher = launch.Launcher(self._root)
        self._scratch: dict[Line, Path] = {}
        self._idle: list[Line] = []
        self._code = self._root / "code"
        self._home = self._code / runtimes.home_of(entrant)
        try:
            self._home.mkdir(parents=True)
            for name, content in entrant.files.items():
                (self._home / name).parent.mkdir(parents=True, exist_ok=True)
                (self._home / name).write_bytes(content)
                (self._home / name).chmod(0o700)
            self._recipe = runtimes.recipe(game, entrant, self._code, limits)
            self._launcher.prepare(self._recipe)
        except BaseException:
            self.close()
            raise
        # A player finds its data files by relative paths, as it does at home.
        top = self._code if entrant.kind == "java" else self._home
        self._data = [path for path in top.iterdir() if not path.name.endswith((".py", "__"))]

    def open(self) -> Line:
        if self._idle:
            return self._idle.pop()
        scratch = Path(tempfile.mkdtemp(prefix="scratch-", dir=self._root))
        self._furnish(scratch)
        line = Line(self._launcher.start(scratch), self._recipe)
        self._scratch[line] = scratch
        return line

    def _furnish(self, scratch: Path) -> None:
        """Small files are copied, so that a player can rewrite its own log or cache."""
        for path in self._data:
            small = path.is_file() and path.stat().st_size < 2**18 and not self._recipe.reusable
            if os.name == "posix" and not small:
                (scratch / path.name).symlink_to(path)
            else:
                (shutil.copytree if path.is_dir() else shutil.copy)(path, scratch / path.name)

    def release(self, line: Line) -> None:
        """End a seat's game. A process that can start afresh waits for the next one."""
        with contextlib.suppress(Foul):
            if self._recipe.reusable and line.ask({"type": "end"}, self.limits.to_start):
                names = {path.name for path in self._scratch[line].iterdir()}
                if names == {path.name for path in self._data}:
                    line.said()
                    self._idle.append(line)
                    return
        self._stop(line)

    def _stop(self, line: Line) -> int:
        status = self._launcher.stop(line.child.pid)
        line.close()
        shutil.rmtree(self._scratch.pop(line), ignore_errors=True)
        return status

    def bury(self, line: Line, broken: Broken) -> Foul:
        """Kill a broken process, and say where it was stuck or how it died."""
        message, place, trace = broken.message, "", ""
        if broken.kind == "timeout" and self._recipe.python and sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError):
                os.kill(line.child.pid, signal.SIGUSR1)
            own = rf'File "{re.escape(str(self._home))}.(.+)", line (\d+) in (.*)'
            frames = re.findall(own, line.last_words(0.05))[:20]
            place = f"{frames[0][0]}:{frames[0][1]}" if frames else ""
            trace = "".join('  File "{}", line {}, in {}\n'.format(*at) for at in frames[::-1])
        elif not message:
            trace = line.last_words(0.05)[-4000:]
        status = self._stop(line)
        how = f"exited with status {status}"
        if status < 0:
            how = f"was ended by signal {-status} ({signal.strsignal(-status)})"
        if not message:
            message, place = f"Its process {how} instead of answering.", f"status {status}"
        return self.tidied(Foul(broken.kind, message, place, trace))

    def tidy(self, text: str) -> str:
        """Text without our temporary paths, which differ from run to run."""
        if str(self._root) not in text:
            return text
        text = text.replace(f"{self._home}{os.sep}", "")
        return re.sub(rf"{re.escape(str(self._root))}.(scratch-\w+|code)", ".", text)

    def tidied(self, foul: Foul) -> Foul:
        return Foul(foul.kind, self.tidy(foul.message), foul.place, self.tidy(foul.trace))

    def close(self) -> None:
        self._launcher.close()
        for line in self._scratch:
            line.close()


class HostedMover:
    """A seat's process for one game. After a time-out or a death, a new one takes over."""

    def __init__(self, host: Host, start: Json) -> None:
        self.seconds, self.out = 0.0, False
        self._host, self._start = host, start
        self._line: Line | None = None
        self._told = self._strikes = 0
        self._log = ""

    def begin(self) -> None:
        """Start the process. A player that cannot start would only fail again, so it is out."""
        self._line, self._told, self.out = self._host.open(), 0, True
        self._ask(self._start, self._host.limits.to_start)
        self.out = False

    def move(self, table: Table) -> Move:
        if self._line is None:
            self.begin()
        message, self._told = table.message(self._told)
        return self._ask({"type": "act", **message}, self._host.limits.seconds)

    def _ask(self, request: Json, limit: float) -> Move:
        line = self._line
        assert line
        try:
            return line.ask(request, limit)
        except Broken as broken:
            self._line = None
            self._strikes += 1
            self.out |= self._strikes >= STRIKES
            raise self._host.bury(line, broken) from None
        except Foul as foul:
            raise self._host.tidied(foul) from None
        finally:
            self.seconds = line.seconds
            self._log += line.said()

    def said(self) -> str:
        text, self._log = self._log, ""
        return self._host.tidy(text) if text else ""

    def leave(self) -> None:
        if self._line:
            self._host.release(self._line)
            self._line = None
