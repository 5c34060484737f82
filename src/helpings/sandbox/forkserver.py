"""A warm parent on Linux, which forks confined processes for players.

It never runs or even reads a player's code. When the run's end of its socket closes, however
the run ended, it kills what it started and removes the players' temporary folder.
"""

import contextlib
import gc
import importlib
import os
import resource
import signal
import socket
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from helpings.sandbox.guards import Guards, limit
from helpings.sandbox.program import Program
from helpings.sandbox.scratch import remove


def _warm(program: Program) -> None:
    sys.path += [path for path in program.import_path if path not in sys.path]
    shown, warnings.showwarning = warnings.showwarning, lambda *_: None  # not the run's concern
    importlib.import_module(program.module)
    for module in program.preload:
        with contextlib.suppress(Exception):  # the player meets the same error, on its own line
            if _is_public(module):
                importlib.import_module(module)
    warnings.showwarning = shown
    sys.modules[program.module].before_fork()
    gc.freeze()  # or each fork's collector would copy every page


def _is_public(module: str) -> bool:
    """Players choose the names, and importing such as `numpy.conftest` would touch their rivals."""
    library, *parts = module.split(".")
    return len(parts) != 1 or parts[0] in getattr(sys.modules.get(library), "__all__", ())


def _confine(program: Program, guards: Guards, scratch: str) -> None:
    if program.module:
        pages = int(Path("/proc/self/statm").read_bytes().split()[0])
        limit(resource.RLIMIT_AS, pages * resource.getpagesize() + program.memory)
    else:  # other runtimes reserve far more addresses than they use
        limit(resource.RLIMIT_DATA, program.memory)
    guards.enter(scratch)


def _try_guards(program: Program, guards: Guards, root: str) -> None:
    """Raise unless a confined process can read its libraries. On some file systems it cannot."""
    ours, theirs = os.pipe()
    if not (pid := os.fork()):
        try:
            folders = [path for path in [*program.readable, root] if os.access(path, os.R_OK)]
            _confine(program, guards, root)
            for folder in filter(os.path.isdir, folders):
                os.listdir(folder)
        except BaseException as error:
            os.write(theirs, str(error).encode(errors="replace")[:1000])
        finally:
            os._exit(0)
    os.close(theirs)
    os.waitpid(pid, 0)
    with open(ours, "rb") as file:
        if said := file.read().decode(errors="replace"):
            cure = "Python and TMPDIR must be on a Linux file system, so in WSL2 not under /mnt/c."
            raise OSError(f"The guards do not work here: {said}. {cure}")


def _become_player(
    program: Program, guards: Guards, scratch: str, pipes: list[int], last_file: int
) -> NoReturn:
    try:
        os.setpgid(0, 0)
        for target, pipe in enumerate(pipes):
            os.dup2(pipe, target)
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch)
        os.environ.pop("XDG_CACHE_HOME", None)
        _confine(program, guards, scratch)
        os.closerange(3, last_file + 1)
        if program.module:
            sys.modules[program.module].main(*program.words)
        else:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            command = program.command(scratch)
            os.execve(command[0], command, {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"})
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _stop(pid: int) -> int:
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _receive(control: socket.socket) -> tuple[Any, list[int]]:
    request, pipes, _, _ = socket.recv_fds(control, 2**18, 3)
    if not request:
        raise ConnectionError
    return msgspec.json.decode(request), pipes


class _Server:
    def __init__(self, control: socket.socket, root: str, landlock: int) -> None:
        self._control, self._root, self._landlock = control, root, landlock
        self._running: set[int] = set()
        self._programs: dict[str, tuple[Program, Guards]] = {}
        self._guards: dict[object, Guards] = {}

    def serve(self) -> None:
        try:
            while True:
                request, pipes = _receive(self._control)
                try:
                    reply = self._answer(request, pipes)
                except Exception as error:  # no player's code runs here, so it is the machine's
                    reply = f"{type(error).__name__}: {error}".removeprefix("OSError: ")[-2000:]
                for pipe in pipes:
                    os.close(pipe)
                self._control.send(msgspec.json.encode(reply))
        except ConnectionError:
            pass
        finally:
            for pid in self._running:
                _stop(pid)
            remove(self._root)

    def _answer(self, request: Any, pipes: list[int]) -> int | str:
        """A request is a new program, a known one's folder with a scratch one, or a pid to stop."""
        if isinstance(request, dict):
            self._prepare(msgspec.convert(request, Program))
            return 0
        if isinstance(request, int):
            self._running.remove(request)
            return _stop(request)
        # With a layer still open, a player could add to the rules of later processes.
        last_file = max(*pipes, *(guards.layer for guards in self._guards.values()))
        if not (pid := os.fork()):
            self._control.close()
            _become_player(*self._programs[request[0]], request[1], pipes, last_file)
        self._running.add(pid)
        return pid

    def _prepare(self, program: Program) -> None:
        kind = tuple(program.readable), tuple(program.hidden), program.may_fork
        if kind not in self._guards:
            guards = Guards(*kind, self._root, self._landlock)
            _try_guards(program, guards, self._root)
            self._guards[kind] = guards
        self._programs[program.code] = program, self._guards[kind]
        if program.module:
            _warm(program)


if __name__ == "__main__":
    # With pandas comes a thread of Arrow's allocator, which is made to bear a fork.
    warnings.filterwarnings("ignore", "This process .* is multi-threaded", module="__main__")
    _Server(socket.socket(fileno=os.dup(0)), sys.argv[1], int(sys.argv[2])).serve()
    os._exit(0)  # nothing to tidy, and the run is waiting
