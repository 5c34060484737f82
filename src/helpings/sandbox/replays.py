"""Checking that a process which has played before plays as a new one would."""

import random
from typing import Any

from helpings.core.faults import Foul
from helpings.sandbox.connection import Broken, Request
from helpings.sandbox.limits import Limits
from helpings.sandbox.pool import Pool, Process
from helpings.sandbox.program import Program

type Transcript = list[tuple[Request, Any]]  # a seat's requests in a game, with the answers
FAULT = ("fault",)  # in place of an answer; JSON has no tuples

FAILED = (
    "did not repeat its moves when one of its games was replayed in a new process. So each of its "
    "games gets a new process, which is slower. To be fast, it must keep nothing from one game to "
    "the next, must not go by the clock, and must take its randomness from seat.rng, random or "
    "numpy.random (or, for a command, from the seed that it is sent)."
)

_MOST_REQUESTS = 1_000  # that wait to be replayed
_chance = random.Random()  # not from the run's seed, so that nobody knows which games are chosen


class Replays:
    """Where programs are few and their games short, replays are cheap, so there are more."""

    def __init__(self, pool: Pool, program: Program, limits: Limits) -> None:
        self.failed = False
        self._pool, self._program, self._limits = pool, program, limits
        self._games = self._last_check = 0
        self._length = 4  # of the last transcript
        self._waiting: list[Transcript] = []

    def wants_next(self) -> bool:
        """Whether to keep the transcript of a game that a used process is about to play."""
        self._games += 1
        chance = max(3, 150 / (self._pool.programs * self._length)) / self._games
        return self._program.seeded and _chance.random() < max(chance, 1 / 500)

    def add(self, transcript: Transcript) -> None:
        """Where new processes are slow, the transcripts wait to share one, the latest first."""
        self._waiting.insert(0, transcript)
        self._length = max(len(transcript), 4)
        while sum(map(len, self._waiting[1:])) > _MOST_REQUESTS:
            self._waiting.pop()
        programs = self._pool.programs  # each needs a process for its check, so many wait longer
        due = max(self._last_check, programs) * (0.25 + 1.25 * programs)
        if self._pool.launcher.quick or self._games >= due:
            self.check()

    def check(self) -> None:
        entries = [entry for transcript in self._waiting for entry in transcript]
        self._waiting, self._last_check = [], self._games
        if entries and not self.failed:
            process = self._pool.start(self._program)
            try:
                self.failed = any(self._ask(process, asked) != said for asked, said in entries)
            except Broken:
                self.failed = True
            finally:
                self._pool.stop(process)

    def _ask(self, process: Process, request: Request) -> Any:
        is_start = isinstance(request, dict) and request["type"] == "start"
        limit = self._limits.to_start if is_start else self._limits.seconds
        try:
            return process.ask(request, limit)
        except Broken:
            raise
        except Foul:
            return FAULT
