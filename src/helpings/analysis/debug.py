"""Showing a player the views of a stored game again, to meet its fault under a debugger."""

import bdb
import contextlib
import logging
import math
import os
import signal
import sys
from collections.abc import Callable
from typing import NamedTuple, Self

import msgspec

from helpings import games
from helpings.analysis.results import StoredGame
from helpings.core import replay, streams
from helpings.core.errors import UsageError, printable, whole
from helpings.core.faults import PROMPT, QUIT, Fault, Foul
from helpings.core.referee import Mover
from helpings.core.replay import Recording
from helpings.core.seat import Json, Move
from helpings.players import roster
from helpings.players.find import Player
from helpings.players.host import Host
from helpings.players.mover import HostedMover
from helpings.players.python import PythonPlayer
from helpings.sandbox.connection import Request
from helpings.sandbox.limits import Limits
from helpings.tournaments.plan import Plan


class _Debugged(HostedMover):
    """Relays between the terminal and a debugger that is confined with its player."""

    def _ask(self, request: Request, limit: float) -> Move:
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
            request = {"type": "line", "line": sys.stdin.readline()}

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


class Case(NamedTuple):
    """All that it takes to meet a fault again."""

    recording: Recording
    fault: Fault
    seed: int  # the seat's own, which tells nothing of the tournament's
    memory_limit: float
    version: str  # of the code that made it
    source: str = ""  # where that code lay

    def packed(self) -> bytes:
        """For its author, so with no rival's words and no path."""
        recording = self.recording.only_for(self.recording.seats_of(self.player))
        return msgspec.json.encode([recording.as_replay(), *self[1:-1]])

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        given, *rest = msgspec.json.decode(packed, type=tuple[Json, Fault, int, float, str])
        case = cls(replay.read(given, games.load), *rest)  # type: ignore[arg-type]
        if case.fault not in case.recording.notes.faults:
            raise UsageError("This page is damaged: its fault is not of its game.")
        return case

    @property
    def player(self) -> str:
        return self.recording.players[self.fault.seat]


def stored_case(plan: Plan, stored: StoredGame, seat: int | None, move: int | None) -> Case:
    """A stored game's first fault, or its first of that seat and move."""
    engine, faults = stored.recording.engine, stored.recording.notes.faults
    if seat is not None:
        whole("The seat", seat, 0, stored.setting.size - 1)
    for fault in faults:
        if seat in (None, fault.seat) and move in (None, fault.move):
            entry = (plan.players + plan.company)[stored.entries[fault.seat]]
            seed = streams.player_seed(engine.keys[0], engine.deals.item(0), fault.seat)
            return Case(
                stored.recording, fault, seed, plan.memory_limit, entry.version, entry.source
            )
    raise UsageError(f"Game {stored.number} has no such fault. List them with: helpings faults DIR")


def replay_fault(case: Case, player: Player | None, show: Callable[[Foul | None], None]) -> None:
    """Give a seat's player each view that it had, up to the fault.

    `show` is told the fault that the player makes there now, if any. On a terminal, the debugger
    then opens.
    """
    (game, engine, record, _, notes), target = case.recording, case.fault
    deaths = {f.move for f in notes.faults if f.kind in ("timeout", "died")}
    if not (player or case.source):
        raise UsageError("Name the code that is to meet this fault, as in: --player mine.py")
    with Host(game, Limits(math.inf, case.memory_limit)) as host:
        try:
            [entrant] = roster.seated(host, [player or case.source])
        except UsageError as error:
            hint = "" if player else " To use other code, add --player."
            raise UsageError(f"{error}{hint}") from None
        log = logging.getLogger("helpings")
        log.info("Replaying a fault of %s: %s. %s", case.player, target.kind, target.message)
        if target.kind == "timeout":
            log.info("There is no time limit here. If it hangs, press Ctrl-C.")
        if not (player or case.version.startswith(entrant.version)):
            log.info("%s has changed since this game.", case.player)

        def sit() -> Mover:
            start = host.start_message(engine, target.seat) | {"seed": case.seed}
            if not isinstance(entrant, PythonPlayer):
                return entrant.sit(host, start)
            start |= {"debugger": True}
            return _Debugged(host.sandbox(entrant), start, None, game, entrant.beside)

        mover = sit()
        for _ in engine.walk(record, [target.seat]):
            if engine.moves[0] == target.move:
                break
            if engine.moves[0] in deaths:  # a new process took over here
                mover = sit()
            else:
                with contextlib.suppress(Foul):
                    mover.move(engine, 0)
        try:
            engine.allowed(0, mover.move(engine, 0))
        except Foul as foul:
            show(foul)
            if foul.kind == "crash" and isinstance(mover, _Debugged) and sys.stdin.isatty():
                mover.post_mortem()
        else:
            show(None)
