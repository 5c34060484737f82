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

from helpings.sandbox.guards import Guards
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


def _become_player(program: Program, guards: Guards, scratch: str, pipes: list[int]) -> NoReturn:
    try:
        os.setpgid(0, 0)
        for target, pipe in enumerate(pipes):
            os.dup2(pipe, target)
        os.closerange(3, max(pipes) + 1)
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch)
        if program.module:
            pages = int(Path("/proc/self/statm").read_bytes().split()[0])
            limit = pages * resource.getpagesize() + program.memory
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        else:  # other runtimes reserve far more addresses than they use
            resource.setrlimit(resource.RLIMIT_DATA, (program.memory, program.memory))
        guards.enter(scratch)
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


def main(control: socket.socket, root: str) -> None:
    """A request is a new program, a known one's folder with a scratch folder, or a pid to stop."""
    running: set[int] = set()
    programs: dict[str, tuple[Program, Guards]] = {}
    try:
        while True:
            request, pipes = _receive(control)
            if isinstance(request, dict):
                program, reply = msgspec.convert(request, Program), 0
                guards = Guards(program.readable, may_fork=program.may_fork)
                programs[program.code] = program, guards
                if program.module:
                    _warm(program)
            elif isinstance(request, int):
                running.remove(request)
                reply = _stop(request)
            elif reply := os.fork():
                running.add(reply)
            else:
                control.close()
                _become_player(*programs[request[0]], request[1], pipes)
            for pipe in pipes:
                os.close(pipe)
            control.send(b"%d" % reply)
    except ConnectionError:
        pass
    finally:
        for pid in running:
            _stop(pid)
        remove(root)


if __name__ == "__main__":
    main(socket.socket(fileno=os.dup(0)), sys.argv[1])
    os._exit(0)  # nothing to tidy, and the run is waiting
