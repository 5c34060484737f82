"""A hosted Python player's end of the line protocol."""

import contextlib
import faulthandler
import importlib
import os
import pkgutil
import signal
import sys
import threading
from typing import Any

import msgspec

from helpings.core.faults import PROMPT, Foul
from helpings.core.seat import Json
from helpings.players.fresh import Fresh, libraries
from helpings.players.instance import build
from helpings.players.loading import OwnModules, numba_seeder
from helpings.sandbox import scratch


class Brief(msgspec.Struct):
    """What a process is told of its player, as its one argument."""

    adapter: str
    package: str
    entry: list[str]
    parameters: dict[str, str]
    compiled: list[str]  # modules that must be imported before the player's code runs
    shares_files: bool


_read_brief = msgspec.json.Decoder(Brief).decode


def before_fork() -> None:
    # A ThreadPool takes one lock that is meant for processes, which the guards would refuse.
    locks = importlib.import_module("multiprocessing.synchronize")
    vars(locks)["Lock"] = lambda ctx: threading.Lock()
    if "numba" in sys.modules:
        numba_seeder()
    libraries.note_new()


def main(argument: str) -> None:
    # The protocol moves to private descriptors, so that `print` and `input` cannot touch it.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    log = os.fdopen(os.dup(2), "w", encoding="utf-8", errors="replace", buffering=1)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGUSR1, 2, all_threads=False)  # asked after a time-out

    def write(text: str) -> None:
        os.write(2, text.encode(errors="replace"))

    def read_line() -> str:
        """For the debugger. The answer that is under way then goes to the reply."""
        log.flush()
        os.write(answers, encode({**answer, "error": {"message": "", "place": PROMPT}}) + b"\n")
        reply = decode(requests.readline())
        answer["id"] = reply["id"]
        return str(reply["line"])

    debugger: Any = None
    brief = _read_brief(argument)
    adapter = pkgutil.resolve_name(brief.adapter)
    move, decode, encode = None, msgspec.json.Decoder().decode, msgspec.json.Encoder().encode
    if brief.shares_files:
        scratch.copy_on_write()
    for module in brief.compiled:  # now, so that Numba is seeded for the player
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
            numba_seeder()
    folder, has_played = os.getcwd(), False
    modules = OwnModules(folder, brief.package, brief.entry).__enter__()
    os.chdir(modules.home)
    fresh = Fresh(folder)
    for line in requests:
        request = decode(line)
        answer: Json = {"id": request["id"]}
        try:
            if move and request["type"] == "act":
                answer["move"] = move(adapter.from_line(request))
            elif debugger and request["type"] == "post_mortem":
                debugger.post_mortem()
            else:
                move = player = None
                modules.forget()
                if has_played and (log.closed or not fresh.restore()):
                    os._exit(0)  # and a new process plays the game
                sys.stdout = sys.stderr = log
                if "debugger" in request:
                    from helpings.players.debugger import Debugger

                    debugger = Debugger(read_line, log)
                has_played, modules.caching = True, "caching" in request
                player = modules.load(adapter.methods, request["seed"], brief.parameters)
                if request["type"] == "start":
                    move = build(adapter, player, request, write, folder, True)
                    answer["reusable"] = True
        except BaseException as error:
            if not (debugger or isinstance(error, Foul)):
                raise
            answer["error"] = vars(debugger.caught(error) if debugger else error)
        if not log.closed:
            log.flush()
        os.write(answers, encode(answer) + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
