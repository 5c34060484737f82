"""A worker's share of a tournament: play some games of one setting, and pack their rows."""

import contextlib
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from helpings import games
from helpings.core import streams
from helpings.core.game import Batch, Game, Record, Setting
from helpings.core.referee import Notes
from helpings.hosting.entrants import Entrant
from helpings.hosting.limits import Limits
from helpings.hosting.lobby import Lobby
from helpings.tournaments.plan import Plan
from helpings.tournaments.schedule import Lineups

_IDLE = 3  # seconds after which a worker's warm players are let go


@dataclass
class Job:
    plan: Plan
    entrants: list[Entrant]  # the plan's players, then its company
    setting: Setting
    numbers: NDArray[np.int64]  # of the games
    deals: NDArray[np.int64]
    lineups: Lineups
    seconds: float  # when these are up, it returns the games that it has finished
    known: dict[int, tuple[Record, str]] = field(default_factory=dict)  # moves and notes, by row


class Played(NamedTuple):
    figures: NDArray[np.float64]  # [column, game, seat]
    records: NDArray[np.int16]
    lengths: NDArray[np.int64]
    notes: dict[int, Notes]  # by row, for the games that needed the referee


class _Desk:
    """Keeps a worker's lobby from job to job. On a cluster nobody says when the run is over."""

    def __init__(self) -> None:
        self._lobby: Lobby | None = None
        self._timer = threading.Timer(_IDLE, self.clear)
        self._lock = threading.RLock()

    @contextlib.contextmanager
    def lobby(self, game: Game, limits: Limits) -> Iterator[Lobby]:
        self._timer.cancel()
        with self._lock:
            if not self._lobby or (self._lobby.game, self._lobby.limits) != (game, limits):
                self.clear()
                self._lobby = Lobby(game, limits)
            try:
                yield self._lobby
            finally:
                self._timer = threading.Timer(_IDLE, self.clear)
                self._timer.daemon = True
                self._timer.start()

    def clear(self) -> None:
        with self._lock:
            self._timer.cancel()
            if self._lobby:
                self._lobby.close()


class _Worker(threading.local):
    def __init__(self) -> None:
        self.desk = _Desk()


worker = _Worker()


def play(job: Job) -> Played:
    """Play the job's first games: as many as its time allows, and at least one."""
    game, count = games.load(job.plan.game), len(job.deals)
    keys = streams.keys(job.plan.seed, job.setting.spec)
    numbers = [game.builtin(e.source) if e.kind == "builtin" else -1 for e in job.entrants]
    batch = Batch(
        job.deals,
        np.array(numbers, np.int8)[job.lineups],
        (job.lineups == job.lineups[:, :1]).all(axis=1),
        np.empty((count, game.longest_record(job.setting.size)), np.int16),
        np.zeros(count, np.int64),
    )
    notes = {}
    for row, (moves, text) in job.known.items():
        _enter(batch, row, moves)
        if text:
            notes[row] = msgspec.json.decode(text, type=Notes)
    refereed = (batch.builtins < 0).any(axis=1) & (batch.lengths == 0)
    figures, done, began = [], 0, time.monotonic()
    while done < count and (share := (time.monotonic() - began) / job.seconds) < 1:
        step = 1 if refereed.any() else min(3 * done, int(done / max(share, 1e-9)) - done) + 1
        if refereed[done]:
            notes[done] = _referee(job, game, keys, batch, done)
        rows = slice(done, done := min(done + step, count))
        figures.append(game.play_batch(job.setting, keys, Batch._make(a[rows] for a in batch)))
    notes = {row: kept for row, kept in notes.items() if row < done}
    return Played(np.concatenate(figures, 1), batch.records[:done], batch.lengths[:done], notes)


def _referee(job: Job, game: Game, keys: streams.Keys, batch: Batch, row: int) -> Notes:
    number = int(job.deals[row])
    table = game.dealt(job.setting, keys, number)
    with worker.desk.lobby(game, Limits(job.plan.time_limit, job.plan.memory_limit)) as lobby:
        notes = lobby.play(table, [job.entrants[i] for i in job.lineups[row]], keys, number)
    _enter(batch, row, table.record())
    return notes


def _enter(batch: Batch, row: int, record: NDArray[np.int16]) -> None:
    batch.records[row, : len(record)] = record
    batch.lengths[row] = len(record)


def warm(plan: Plan) -> None:
    """Compile the game's loop by playing no games: once, and not in every worker."""
    game, setting = games.load(plan.game), plan.settings[0]
    none, table = np.zeros(0, np.int64), np.zeros((0, setting.size), np.int8)
    batch = Batch(none, table, none.astype(bool), table.astype(np.int16), none)
    game.play_batch(setting, streams.keys(0), batch)
