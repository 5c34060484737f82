"""Starting and stopping processes: by a fork server on Linux, and plainly elsewhere."""

import contextlib
import ctypes
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from io import RawIOBase
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import msgspec

from helpings.core.errors import MachineError
from helpings.sandbox import cleanup
from helpings.sandbox.program import Program

CAN_WAIT_ON_PIPES = os.name == "posix"
_KEPT = (
    "PATH",
    "HOME",
    "LD_LIBRARY_PATH",
    "PYTHONUSERBASE",
    "PYENV_VERSION",
    "SYSTEMROOT",
    "APPDATA",
    "LOCALAPPDATA",
    "XDG_CACHE_HOME",
)
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMBA")
_ONLY_ASKING, _NO_RANDOM_ADDRESSES = 0xFFFFFFFF, 0x40000  # for personality(2)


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
        "JOBLIB_MULTIPROCESSING": "0",  # so that `n_jobs` starts no processes
        "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the memory limit
        "LOGNAME": "player",
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *import_path]),
        "PYTHONUTF8": "1",
    }


def _python(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", module, *arguments]


def most_processes() -> int:
    """Raise the limit on open files. Returns how many processes fit, at three files each."""
    if sys.platform == "win32":
        return 200
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 10_240 if hard == resource.RLIM_INFINITY else hard  # macOS refuses more
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft := max(soft, wanted), hard))
    return min((soft - 100) // 3, 2_000)


@contextlib.contextmanager
def _fixed_addresses() -> Iterator[None]:
    """Have Linux load what this thread starts at the same addresses each time, if it will.

    A processor predicts branches by address, so Pythons that take turns are twice as quick to
    answer if their code lies alike. Random addresses guard nothing here: a player is any code.
    """
    personality = ctypes.CDLL(None).personality
    before = personality(_ONLY_ASKING)
    personality(before | _NO_RANDOM_ADDRESSES)
    try:
        yield
    finally:
        personality(before)


class _ForkServer:
    def __init__(self, root: Path) -> None:
        from helpings.sandbox.guards import landlock_version

        self._lock = threading.Lock()
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, _fixed_addresses():
            self.process = subprocess.Popen(
                _python("helpings.sandbox.forkserver", str(root), str(landlock_version())),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=_environment(),
                start_new_session=True,  # it must outlive a Ctrl-C to clean up
            )

    def ask(self, request: Program | tuple[str, str] | int, pipes: Sequence[int] = ()) -> int:
        with self._lock:
            socket.send_fds(self.control, [msgspec.json.encode(request)], pipes)
            reply = msgspec.json.decode(self.control.recv(2**14) or b'"Its host has ended."')
        if isinstance(reply, str):
            raise MachineError(f"This machine cannot start a player. {reply}")
        return int(reply)


class ForkingLauncher:
    """Programs that use the same libraries share a server, and so those libraries' memory."""

    quick = True  # a new process takes milliseconds

    def __init__(self, root: Path) -> None:
        self._root, self._lock = root, threading.Lock()
        self._servers: dict[frozenset[str], _ForkServer] = {}
        self._parents: dict[int, _ForkServer] = {}

    def _server(self, program: Program) -> _ForkServer:
        libraries = frozenset(module.split(".")[0] for module in program.preload)
        with self._lock:
            if libraries not in self._servers:
                self._servers[libraries] = _ForkServer(self._root)
            return self._servers[libraries]

    def prepare(self, program: Program) -> None:
        self._server(program).ask(program)

    def start(self, program: Program, scratch: str) -> Child:
        (stdin, requests), (answers, stdout), (log, stderr) = os.pipe(), os.pipe(), os.pipe()
        ours = [os.fdopen(requests, "wb", 0), os.fdopen(answers, "rb", 0), os.fdopen(log, "rb", 0)]
        for pipe in ours:
            os.set_blocking(pipe.fileno(), False)
        try:
            server = self._server(program)
            pid = server.ask((program.code, scratch), [stdin, stdout, stderr])
            self._parents[pid] = server
            return Child(pid, *ours)
        finally:
            for theirs in (stdin, stdout, stderr):
                os.close(theirs)

    def stop(self, pid: int) -> int:
        """Kill a process and all that it started. Returns its exit status."""
        return self._parents.pop(pid).ask(pid)

    def close(self) -> None:
        for server in self._servers.values():
            server.control.close()
            server.process.wait()


class PlainLauncher:
    quick = False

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
        pass

    def start(self, program: Program, scratch: str) -> Child:
        command = (
            _python(program.module, *program.words) if program.module else program.command(scratch)
        )
        pipe, temporary = subprocess.PIPE, dict.fromkeys(("TMPDIR", "TEMP", "USERPROFILE"), scratch)
        environment = _environment(program.import_path) | temporary
        if not program.module:  # a folder that is written to is not used again
            environment["PYTHONDONTWRITEBYTECODE"] = "1"
        process = subprocess.Popen(command, 0, None, pipe, pipe, pipe, cwd=scratch, env=environment)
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
        for process in self._running.values():
            process.wait()


def _selectable(pipe: Any, to_child: bool) -> RawIOBase:
    """Windows can wait on sockets but not on pipes, so a thread copies between the two."""
    if CAN_WAIT_ON_PIPES:
        os.set_blocking(pipe.fileno(), False)
        return cast(RawIOBase, pipe)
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
