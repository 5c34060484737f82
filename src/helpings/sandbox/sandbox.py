"""A private copy of one program's files, and the processes that run it."""

import contextlib
import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from helpings.core.faults import Foul
from helpings.sandbox import launch
from helpings.sandbox.connection import Broken, Connection
from helpings.sandbox.limits import Limits
from helpings.sandbox.program import Program


class Sandbox:
    """`files` are copied to `home` within a new folder, which `program` is then told."""

    def __init__(
        self,
        files: Mapping[str, bytes],
        home: Path,
        program: Callable[[Path], Program],
        limits: Limits,
    ) -> None:
        self.limits = limits
        self._root = Path(tempfile.mkdtemp(prefix="helpings-")).resolve()
        self._launcher = launch.Launcher(self._root)
        self._scratch: dict[Connection, Path] = {}
        self._idle: list[Connection] = []
        self._home = self._root / "code" / home
        try:
            self._home.mkdir(parents=True)
            for name, content in files.items():
                (self._home / name).parent.mkdir(parents=True, exist_ok=True)
                (self._home / name).write_bytes(content)
                (self._home / name).chmod(0o700)
            self._program = program(self._root / "code")
            self._launcher.prepare(self._program)
        except BaseException:
            self.close()
            raise
        data = Path(self._program.data).iterdir()
        self._data = [path for path in data if not path.name.endswith((".py", "__"))]

    def open(self) -> Connection:
        if self._idle:
            return self._idle.pop()
        scratch = Path(tempfile.mkdtemp(prefix="scratch-", dir=self._root))
        self._copy_data(scratch)
        process = Connection(self._launcher.start(scratch), self._program)
        self._scratch[process] = scratch
        return process

    def _copy_data(self, scratch: Path) -> None:
        """Large files are only linked. Small ones may be a log or a cache that it rewrites."""
        for path in self._data:
            small = path.is_file() and path.stat().st_size < 2**18 and not self._program.reusable
            if os.name == "posix" and not small:
                (scratch / path.name).symlink_to(path)
            else:
                (shutil.copytree if path.is_dir() else shutil.copy)(path, scratch / path.name)

    def release(self, process: Connection) -> None:
        """End a process's game. One that can start afresh waits for the next."""
        with contextlib.suppress(Foul):
            if self._program.reusable and process.ask({"type": "end"}, self.limits.to_start):
                names = {path.name for path in self._scratch[process].iterdir()}
                if names == {path.name for path in self._data}:
                    process.said()
                    self._idle.append(process)
                    return
        self._stop(process)

    def _stop(self, process: Connection) -> int:
        status = self._launcher.stop(process.child.pid)
        process.close()
        shutil.rmtree(self._scratch.pop(process), ignore_errors=True)
        return status

    def kill(self, process: Connection, broken: Broken) -> Foul:
        """Kill a broken process, and say where it was stuck or how it died."""
        message, place, trace = broken.message, "", ""
        if broken.kind == "timeout" and self._program.module and sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError):
                os.kill(process.child.pid, signal.SIGUSR1)
            own = rf'File "{re.escape(str(self._home))}.(.+)", line (\d+) in (.*)'
            frames = re.findall(own, process.last_words(0.05))[:20]
            place = f"{frames[0][0]}:{frames[0][1]}" if frames else ""
            trace = "".join('  File "{}", line {}, in {}\n'.format(*at) for at in frames[::-1])
        elif not message:
            trace = process.last_words(0.05)[-4000:]
        status = self._stop(process)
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
        for process in self._scratch:
            process.close()
