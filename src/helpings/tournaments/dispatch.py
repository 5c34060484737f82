"""Cutting the missing games into jobs, and keeping every worker busy."""

import collections
import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

import numpy as np

from helpings.sandbox import replays
from helpings.tournaments import schedule
from helpings.tournaments.job import FailedReplay, Job, Tournament, compile_engine
from helpings.tournaments.plan import Plan
from helpings.tournaments.store import Span
from helpings.tournaments.workers import Work, Workers

# These keep a job's memory to some tens of megabytes.
_MOST_SEATS = 120_000
_MOST_MOVES = 6_000_000


def _job(plan: Plan, span: Span, seconds: float) -> Job:
    deals, indices = np.divmod(np.arange(span.start, span.stop), plan.lineups_a_deal(span.setting))
    numbers = deals * plan.games_a_deal + plan.first_game(span.setting) + indices
    lineups = schedule.lineups(plan, span.setting, deals, indices)
    return Job(span.setting, numbers, deals, lineups, seconds)


def _job_size(waiting: int, unplayed: float, workers: int, fits: int, total: int) -> int:
    """How many of the waiting games a free worker takes, so that all workers end together.

    `unplayed` is what the running jobs have still to play. Hosted players need new processes for
    each job, so jobs are few, and none is a small remainder.
    """
    share = (waiting + unplayed) / workers
    least = min(fits, total // workers) // 16
    size = max(math.ceil(share / math.ceil(share / fits)), least)
    return min(fits, waiting if waiting - size < least else size)


def isolate(tournament: Tournament, failed: FailedReplay) -> Tournament:
    """Say who has failed a replay. Returns the tournament to play in place of this one."""
    found = failed.args[0]
    for name in dict.fromkeys(e.name for e in tournament.entrants if e.version in found):
        logging.getLogger("helpings").warning("%s %s", name, replays.FAILED)
    return tournament._replace(plan=tournament.plan.isolating(found))


def dispatch[T](
    tournament: Tournament,
    spans: Sequence[Span],
    workers: Workers,
    work: Work[tuple[int, T]],
    prepare: Callable[[Job], Job] = lambda job: job,
    under_way: Callable[[int], object] = lambda games: None,
) -> Iterator[tuple[Span, T]]:
    """Run `work` over the spans, and yield each piece as it is finished.

    Nobody knows how long a game takes, so a job stops when its time is up, says how many games
    it played, and the rest go back in the queue. That time grows with the run's, so that a long
    run makes few files and an interrupted one loses little. `under_way` is told how many
    games the unfinished jobs have played.
    """
    game, plan, _ = tournament
    compile_engine(game, plan.settings[0])
    began, pace = time.monotonic(), 0.0  # the last job's games a second
    waiting, total = collections.deque(spans), sum(span.games for span in spans)
    left = total  # games in `waiting`
    running: dict[Future[tuple[int, T]], tuple[Span, float]] = {}  # with when it was sent
    while waiting or running:
        count = workers.slots()
        while waiting and len(running) < count:
            now, (setting, start, stop) = time.monotonic(), waiting.popleft()
            unplayed = sum(max(span.games - pace * (now - at), 0) for span, at in running.values())
            longest = game.engine().longest_record(setting.size)
            fits = min(_MOST_SEATS // setting.size, _MOST_MOVES // longest)
            size = _job_size(left, unplayed, count, fits, total)
            span = Span(setting, start, min(stop, start + size))
            if span.stop < stop:
                waiting.appendleft(Span(setting, span.stop, stop))
            left -= span.games
            seconds = min(1 + (now - began) / 40, workers.longest)
            next_job = prepare(_job(plan, span, seconds))
            next_job.report = under_way if workers.here else None
            running[workers.submit(work, next_job)] = span, now
        if not (finished := wait(running, 1, FIRST_COMPLETED).done):
            under_way(workers.under_way())
        for future in finished:
            ((setting, start, stop), sent), (played, result) = running.pop(future), future.result()
            pace = played / (time.monotonic() - sent + 1e-9)
            if start + played < stop:
                waiting.appendleft(Span(setting, start + played, stop))
                left += waiting[0].games
            yield Span(setting, start, start + played), result
