"""A hosted Python player's end of the line protocol."""

import bdb
import contextlib
import faulthandler
import importlib
import os
import signal
import sys
import threading
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import msgspec

from helpings.core.faults import PROMPT, Foul
from helpings.core.line import LENGTH_BYTES
from helpings.core.seat import Json, Move
from helpings.players.fresh import Fresh, libraries
from helpings.players.instance import build
from helpings.players.loading import OwnModules, numba_seeder
from helpings.players.printing import Output


class Brief(msgspec.Struct):
    """What a process is told of its player, as its one argument."""

    adapter_module: str
    adapter: str
    package: str
    entry: list[str]
    parameters: dict[str, str]
    compiled: list[str]  # modules that must be imported before the player's code runs
    shares_files: bool


_AT_A_BREAKPOINT = "It stopped at a breakpoint. Remove that, or use: helpings play --debug"
_read_brief = msgspec.json.Decoder(Brief).decode
_decode, _encode = msgspec.json.Decoder().decode, msgspec.json.Encoder().encode


def before_fork() -> None:
    # A ThreadPool takes one lock that is meant for processes, which the guards would refuse.
    locks = importlib.import_module("multiprocessing.synchronize")
    vars(locks)["Lock"] = lambda ctx: threading.Lock()
    # So that a Pool meets the guards' own refusal, and not an error in pickling that lock.
    multiprocessing = importlib.import_module("multiprocessing")
    multiprocessing.set_start_method("fork", force=True)
    vars(multiprocessing)["set_start_method"] = lambda method, force=False: None  # only one may
    if "numba" in sys.modules:
        numba_seeder()
    libraries.note_new()


class _Server:
    def __init__(self, brief: Brief) -> None:
        # The protocol moves to private descriptors, so that `print` and `input` cannot touch it.
        self._requests, self._answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._output = Output()
        if hasattr(faulthandler, "register"):
            faulthandler.register(signal.SIGUSR1, 2, all_threads=False)  # asked after a time-out
        self._adapter = attrgetter(brief.adapter)(importlib.import_module(brief.adapter_module))
        if brief.shares_files:
            from helpings.sandbox import scratch  # only now, as most processes can do without

            scratch.copy_on_write()
        for module in brief.compiled:  # now, so that Numba is seeded for the player
            with contextlib.suppress(ImportError):
                importlib.import_module(module)
                numba_seeder()
        self._folder, self._parameters = os.getcwd(), brief.parameters
        self._modules = OwnModules(self._folder, brief.package, brief.entry).__enter__()
        os.chdir(self._modules.home)
        self._fresh, self._id = Fresh(self._folder), -1
        self._move: Callable[[bytes], Move] | None = None
        self._debugger: Any = None

    def serve(self) -> None:
        read = self._requests.read
        while head := read(LENGTH_BYTES):
            try:
                if head[0] or not self._move:
                    answer = self._obey(_decode(head + self._requests.readline()))
                elif type(answer := self._move(read(int.from_bytes(head)))) is not int:
                    answer = {"move": answer}
            except BaseException as error:
                if isinstance(error, bdb.BdbQuit) and not self._debugger:
                    error = Foul("crash", _AT_A_BREAKPOINT, str(error))
                if not (self._debugger or isinstance(error, Foul)):
                    raise
                answer = {"error": vars(self._debugger.caught(error) if self._debugger else error)}
            self._send(answer)

    def _send(self, answer: Json | int) -> None:
        self._output.flush()
        if isinstance(answer, int):
            os.write(self._answers, b"%d\n" % answer)
        else:
            os.write(self._answers, _encode({"id": self._id, **answer}) + b"\n")

    def _obey(self, request: Json) -> Json | int:
        has_played, self._id = self._id >= 0, request["id"]
        if request["type"] == "post_mortem":
            self._debugger.post_mortem()
            return {}
        self._output.stop()
        self._move = None
        self._modules.forget()
        if has_played and not self._fresh.restore():
            os._exit(0)  # and a new process plays the game
        stream = self._output.start()
        if "debugger" in request:
            from helpings.players.debugger import Debugger

            self._debugger = Debugger(self._read_line, stream)
        self._modules.caching = "caching" in request
        player = self._modules.load(self._adapter.methods, request["seed"], self._parameters)
        self._fresh.note(player)
        if request["type"] != "start":
            return {}
        self._move = build(self._adapter, player, request, self._output.log, self._folder, True)
        return 0

    def _read_line(self) -> str:
        """For the debugger. The answer that is under way then goes to the reply."""
        self._send({"error": {"message": "", "place": PROMPT}})
        reply = _decode(self._requests.readline())
        self._id = reply["id"]
        return str(reply["line"])


def main(argument: str) -> None:
    _Server(_read_brief(argument)).serve()


if __name__ == "__main__":
    main(*sys.argv[1:])
