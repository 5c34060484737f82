"""A worker's share of a tournament: some games of one setting."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from helpings.core import streams
from helpings.core.engine import OUTSIDER, Record
from helpings.core.game import Game, Setting
from helpings.core.referee import Notes
from helpings.core.seat import Floats, Ints
from helpings.players.entrant import Entrant
from helpings.players.host import Host
from helpings.tournaments import order, store
from helpings.tournaments.notes_file import NotesFile
from helpings.tournaments.plan import Plan
from helpings.tournaments.schedule import Lineups

# Built-ins play several games at a call, but few enough to stay in the processor's cache.
_MOST_ROWS, _MOST_SEATS, _CALL_SECONDS = 128, 4096, 0.004
_NOTHING = Notes()


class Tournament(NamedTuple):
    """What a worker is sent once."""

    game: Game
    plan: Plan
    entrants: list[Entrant]  # the plan's players, then its company


class FailedReplay(Exception):
    """Its argument has the versions whose games must be played again, each in a new process."""


@dataclass
class Job:
    setting: Setting
    numbers: Ints  # of the games
    deals: Ints
    lineups: Lineups
    seconds: float  # when these are up, it returns the games that it has finished
    # By index, the moves and the stored notes of games that have been played before.
    known: dict[int, tuple[Record, str]] = field(default_factory=dict)
    report: Callable[[int], object] | None = None  # is told how many games have been played

    def only(self, games: slice) -> Job:
        """A new job of these games, with none known."""
        return Job(
            self.setting, self.numbers[games], self.deals[games], self.lineups[games], self.seconds
        )


class Played(NamedTuple):
    figures: Floats  # [column, game, seat]
    records: Record  # [game, :length]
    lengths: Ints
    conduct: Floats  # [faults or moves or seconds, game, seat], from the notes

    def only(self, games: slice) -> Played:
        figures, records, lengths, conduct = self
        return Played(figures[:, games], records[games], lengths[games], conduct[:, games])


def play(tournament: Tournament, job: Job, host: Host, notes: NotesFile | None = None) -> Played:
    """Play the job's first games: as many as its time allows, and at least one."""
    (game, plan, entrants), (count, size) = tournament, job.lineups.shape
    builtins = np.array([entrant.builtin for entrant in entrants], np.int8)[job.lineups]
    copies = (job.lineups == job.lineups[:, :1]).all(axis=1)
    same_deal = np.diff(job.deals, prepend=-1) == 0
    refereed = (builtins == OUTSIDER).any(axis=1)
    refereed[list(job.known)] = False
    most = 1 if refereed.any() else min(_MOST_ROWS, _MOST_SEATS // size, count)
    engine = game.engine()(job.setting.spec, most)
    engine.keys[:] = streams.keys(plan.seed, job.setting.spec)
    figures = np.empty((len(plan.columns), count, size))
    records = np.empty((count, engine.longest_record(size)), np.int16)
    lengths, conduct = np.empty(count, np.int64), np.zeros((3, count, size))

    def note(index: int, noted: Notes) -> None:
        if noted != _NOTHING:
            if notes:
                notes.add(index, noted)
            conduct[0, index] = (
                np.bincount([f.seat for f in noted.faults], minlength=size) if noted.faults else 0
            )
            conduct[1:, index] = (noted.moves, noted.seconds) if noted.moves else 0

    def play_some(first: int, step: int) -> None:
        rows, games = engine.rows[:step], slice(first, first + step)
        engine.deals[:step], engine.same_deal[:step] = job.deals[games], same_deal[games]
        engine.lineups[:step], engine.copies[:step] = builtins[games], copies[games]
        engine.reset(rows)
        for row in range(step if job.known else 0):
            if first + row in job.known:
                record, noted = job.known[first + row]
                engine.follow(row, record)
                note(first + row, store.notes(noted))
        if refereed[first]:
            note(first, host.play(engine, [entrants[i] for i in job.lineups[first].tolist()]))
        else:
            engine.step(rows)
            for row, faults in engine.faults.items():
                note(first + row, Notes(faults))
        figures[:, games] = engine.scores(rows)[:, :step]
        moves, lengths[games] = engine.records(rows)
        records[games, : moves.shape[1]] = moves

    done, began = 0, time.monotonic()
    if refereed.any():
        same_deal[:] = False
        indices = order.of_games(job.deals, size, plan.tables, job.seconds, host, notes)
        for played, index in enumerate(indices, 1):
            play_some(index, 1)
            done = max(done, index + 1)
            if job.report and time.monotonic() - began > 1:
                began = time.monotonic()
                job.report(played)
        if found := host.failed_replays(at_end=job.numbers[done - 1] == plan.games - 1):
            raise FailedReplay(found)
    else:
        while done < count and (spent := time.monotonic() - began + 1e-9) < job.seconds:
            step = max(min(most, count - done, 4 * done, int(done * _CALL_SECONDS / spent)), 1)
            play_some(done, step)
            done += step
    return Played(figures, records, lengths, conduct).only(slice(done))


def compile_engine(game: Game, setting: Setting) -> None:
    """Play no games, so that the engine is compiled once and not in every worker."""
    engine = game.engine()(setting.spec)
    for call in (engine.reset, engine.step, engine.scores):
        call(engine.rows[:0])
