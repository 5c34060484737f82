"""Showing a player the views of a stored game again, to meet its fault under a debugger."""

import bdb
import contextlib
import logging
import math
import os
import signal
import sys
from collections.abc import Callable

from helpings.analysis.results import Results
from helpings.core.errors import UsageError, printable, whole
from helpings.core.faults import PROMPT, QUIT, Foul
from helpings.core.referee import Mover
from helpings.core.seat import Json, Move
from helpings.players import roster
from helpings.players.find import Player
from helpings.players.host import Host
from helpings.players.mover import HostedMover
from helpings.players.python import PythonPlayer
from helpings.sandbox.limits import Limits


class _Debugged(HostedMover):
    """Relays between the terminal and a debugger that is confined with its player."""

    def _ask(self, request: Json, limit: float) -> Move:
        while True:
            usual = signal.getsignal(signal.SIGINT)
            if sys.stdin.isatty():
                signal.signal(signal.SIGINT, self._interrupt)
            try:
                return super()._ask(request, limit)
            except Foul as foul:
                if foul.place != PROMPT:
                    raise bdb.BdbQuit if foul.place == QUIT else foul from None
            finally:
                signal.signal(signal.SIGINT, usual)
                print(printable(self.log), end="", flush=True)
                self.log = ""
            request = {"type": request["type"], "line": sys.stdin.readline()}

    def _interrupt(self, *_: object) -> None:
        """The first Ctrl-C is for the player, and a second for us."""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if (
            self._process
            and os.name == "posix"
            and os.getpgid(self._process.child.pid) != os.getpgrp()
        ):
            os.kill(self._process.child.pid, signal.SIGINT)

    def post_mortem(self) -> None:
        if self._process:
            self._ask({"type": "post_mortem"}, math.inf)


def replay_fault(
    results: Results,
    game: int,
    seat: int | None,
    move: int | None,
    player: Player | None,
    show: Callable[[int, int, Foul | None], None],
) -> None:
    """Give a seat's player each view that it had, up to its first fault or to `move`.

    `show` is told that fault's seat and move, and the fault that the player makes there now, if
    any. On a terminal, the debugger then opens.
    """
    plan, stored = results.plan, results.stored(game)
    _, engine, record, _, notes = stored.recording
    if seat is not None:
        whole("The seat", seat, 0, stored.setting.size - 1)
    faults = [f for f in notes.faults if seat in (None, f.seat) and move in (None, f.move)]
    if not faults:
        raise UsageError(f"Game {game} has no such fault. List them with: helpings faults DIR")
    target = faults[0]
    deaths = {f.move for f in notes.faults if f.kind in ("timeout", "died")}
    entry = (plan.players + plan.company)[stored.entries[target.seat]]
    with Host(results.game, Limits(math.inf, plan.memory_limit)) as host:
        try:
            [entrant] = roster.seated(host, [player or entry.source])
        except UsageError as error:
            raise UsageError(f"{error} To use other code, add --player.") from None
        log = logging.getLogger("helpings")
        log.info("Replaying a fault of %s: %s. %s", entry.name, target.kind, target.message)
        if not entry.version.startswith(entrant.version):
            log.info("%s has changed since this game.", entry.name)

        def sit() -> Mover:
            if not isinstance(entrant, PythonPlayer):
                return host.sit(entrant, engine, target.seat)
            start = host.start_message(engine, target.seat) | {"debugger": True}
            return _Debugged(host.sandbox(entrant), start, None, host.game, entrant.beside)

        mover = sit()
        for number, _ in enumerate(engine.walk(record)):
            if number == target.move:
                break
            if engine.movers[0] == target.seat and number in deaths:  # a new process took over here
                mover = sit()
            elif engine.movers[0] == target.seat:
                with contextlib.suppress(Foul):
                    mover.move(engine, 0)
        try:
            engine.check(0, mover.move(engine, 0))
        except Foul as foul:
            show(target.seat, target.move, foul)
            if foul.kind == "crash" and isinstance(mover, _Debugged) and sys.stdin.isatty():
                mover.post_mortem()
        else:
            show(target.seat, target.move, None)
