"""A warm parent for one player on Linux, which forks a confined process for each seat.

It never runs the player's code itself. When the run's end of its socket closes, however the run
ended, it kills what it started and removes the player's temporary folder.
"""

import compileall
import contextlib
import gc
import importlib
import os
import resource
import shutil
import signal
import socket
import sys
import traceback
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from helpings.sandbox.guards import Guards
from helpings.sandbox.program import Program


def _warm(program: Program, code: str) -> None:
    sys.path += program.import_path
    for module in [program.module, *program.preload]:
        with contextlib.suppress(Exception):  # the player meets the same error, on its own line
            importlib.import_module(module)
    compileall.compile_dir(code, quiet=2)
    gc.freeze()  # or each fork's collector would copy every page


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
            os.execv(program.words[0], program.words)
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
    """After the program, a request is a scratch folder to start a process in, or a pid to stop."""
    running: set[int] = set()
    try:
        program = msgspec.convert(_receive(control)[0], Program)
        code = os.path.join(root, "code")
        guards = Guards([code, *program.readable], may_fork=program.may_fork)
        if program.module:
            _warm(program, code)
        while True:
            request, pipes = _receive(control)
            if isinstance(request, int):
                running.remove(request)
                reply = _stop(request)
            elif reply := os.fork():
                running.add(reply)
            else:
                control.close()
                _become_player(program, guards, request, pipes)
            for pipe in pipes:
                os.close(pipe)
            control.send(b"%d" % reply)
    except ConnectionError:
        pass
    finally:
        for pid in running:
            _stop(pid)
        shutil.rmtree(root, ignore_errors=True)


if __name__ == "__main__":
    main(socket.socket(fileno=os.dup(0)), sys.argv[1])
    os._exit(0)  # nothing to tidy, and the run is waiting
