"""Starting and stopping processes: by a fork server on Linux, and plainly elsewhere."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from io import RawIOBase
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import msgspec

from helpings.sandbox import cleanup
from helpings.sandbox.program import Program

_KEPT = ("PATH", "HOME", "LD_LIBRARY_PATH", "PYTHONUSERBASE", "PYENV_VERSION", "SYSTEMROOT")
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMBA")


class Child(NamedTuple):
    """A process and our non-blocking ends of its standard streams."""

    pid: int
    requests: RawIOBase
    answers: RawIOBase
    log: RawIOBase


def _environment(import_path: Sequence[str] = ()) -> dict[str, str]:
    """Little is passed on, since the user's environment may hold secrets."""
    return {
        **{name: os.environ[name] for name in _KEPT if name in os.environ},
        **{f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD},
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *import_path]),
        "PYTHONUTF8": "1",
    }


def _python(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", module, *arguments]


def unenforced() -> list[str]:
    if sys.platform != "linux":
        return ["files", "sockets", "other processes"]
    from helpings.sandbox import guards

    return guards.unenforced()


class ForkingLauncher:
    def __init__(self, root: Path) -> None:
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))  # three pipes for each seat
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = subprocess.Popen(
                _python("helpings.sandbox.forkserver", str(root)),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=_environment(),
                start_new_session=True,  # it must outlive a Ctrl-C to clean up
            )

    def prepare(self, program: Program) -> None:
        self._control.send(msgspec.json.encode(program))

    def _ask(self, request: str | int, pipes: list[int]) -> int:
        socket.send_fds(self._control, [msgspec.json.encode(request)], pipes)
        reply = self._control.recv(32)
        if not reply:
            raise ConnectionError("The process that hosts a player has ended.")
        return int(reply)

    def start(self, scratch: Path) -> Child:
        (stdin, requests), (answers, stdout), (log, stderr) = os.pipe(), os.pipe(), os.pipe()
        ours = [os.fdopen(requests, "wb", 0), os.fdopen(answers, "rb", 0), os.fdopen(log, "rb", 0)]
        for pipe in ours:
            os.set_blocking(pipe.fileno(), False)
        try:
            return Child(self._ask(str(scratch), [stdin, stdout, stderr]), *ours)
        finally:
            for theirs in (stdin, stdout, stderr):
                os.close(theirs)

    def stop(self, pid: int) -> int:
        """Kill a process and all that it started. Returns its exit status."""
        return self._ask(pid, [])

    def close(self) -> None:
        self._control.close()
        self._server.wait()


class PlainLauncher:
    def __init__(self, root: Path) -> None:
        self._running: dict[int, subprocess.Popen[bytes]] = {}
        self._cleaner = subprocess.Popen(
            _python("helpings.sandbox.cleanup", str(root)),
            stdin=subprocess.PIPE,
            bufsize=0,
            env=_environment(),
            start_new_session=True,
        )
        self._pids = cast(IO[bytes], self._cleaner.stdin)

    def prepare(self, program: Program) -> None:
        self._command = _python(program.module, *program.words) if program.module else program.words
        self._environment = _environment(program.import_path)

    def start(self, scratch: Path) -> Child:
        pipe, temporary = subprocess.PIPE, dict.fromkeys(("TMPDIR", "TEMP"), str(scratch))
        process = subprocess.Popen(
            self._command, 0, None, pipe, pipe, pipe, cwd=scratch, env=self._environment | temporary
        )
        self._running[process.pid] = process
        self._pids.write(b"%d\n" % process.pid)
        streams = [(process.stdin, True), (process.stdout, False), (process.stderr, False)]
        return Child(process.pid, *(_selectable(*stream) for stream in streams))

    def stop(self, pid: int) -> int:
        cleanup.kill_family(pid)
        self._pids.write(b"%d\n" % -pid)
        return self._running.pop(pid).wait()

    def close(self) -> None:
        self._pids.close()
        self._cleaner.wait()


def _selectable(pipe: Any, to_child: bool) -> RawIOBase:
    """Windows can wait on sockets but not on pipes, so a thread copies between the two."""
    ours, far = socket.socketpair()

    def copy() -> None:
        with contextlib.suppress(OSError), pipe, far, far.makefile("rwb", 0) as relay:
            shutil.copyfileobj(*((relay, pipe) if to_child else (pipe, relay)))

    threading.Thread(target=copy, daemon=True).start()
    ours.setblocking(False)
    with ours:  # the socket stays open for as long as its file does
        return ours.makefile("rwb", 0)


Launcher: type[ForkingLauncher | PlainLauncher]
Launcher = ForkingLauncher if sys.platform == "linux" else PlainLauncher
