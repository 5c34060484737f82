"""Cutting the missing games into jobs, and keeping every worker busy."""

import collections
import logging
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
    prepare: Callable[[Job], None] = lambda job: None,
    under_way: Callable[[int], object] = lambda games: None,
) -> Iterator[tuple[Span, T]]:
    """Run `work` over the spans, and yield each piece as it is finished.

    Nobody knows how long a game takes, so a job stops when its time is up, says how many games
    it played, and the rest go back in the queue. That time grows with the run's, so that a long
    run makes few files and an interrupted one loses little. `under_way` is told how many
    games the unfinished jobs have played.
    """
    game, plan, entrants = tournament
    compile_engine(game, plan.settings[0])
    began = time.monotonic()
    waiting, total = collections.deque(spans), sum(span.stop - span.start for span in spans)
    left = total
    running: dict[Future[tuple[int, T]], Span] = {}
    # A job in hand keeps the workers busy while the last one's results are written. But hosted
    # players' jobs are long, and one that was cut so early would often be the last to end.
    one_in_hand = not any(entrant.hosted for entrant in entrants)
    while waiting or running:
        count = workers.slots()
        while waiting and len(running) < count + (count > 1 and one_in_hand):
            unassigned = left - sum(span.stop - span.start for span in running.values())
            setting, start, stop = waiting.popleft()
            longest = game.engine().longest_record(setting.size)
            fits = min(_MOST_SEATS // setting.size, _MOST_MOVES // longest)
            # At first a worker gets its whole share. Later jobs shrink, so that all end together.
            share = -(-(left if left == total else unassigned) // count)
            most = min(fits, max(share, min(fits, -(-total // count)) // 8))
            span = Span(setting, start, min(stop, start + most))
            if span.stop < stop:
                waiting.appendleft(Span(setting, span.stop, stop))
            seconds = min(1 + (time.monotonic() - began) / 40, workers.longest)
            prepare(next_job := _job(plan, span, seconds))
            next_job.report = under_way if workers.here else None
            running[workers.submit(work, next_job)] = span
        if not (finished := wait(running, 1, FIRST_COMPLETED).done):
            under_way(workers.under_way())
        for future in finished:
            (setting, start, stop), (played, result) = running.pop(future), future.result()
            left -= played
            if start + played < stop:
                waiting.appendleft(Span(setting, start + played, stop))
            yield Span(setting, start, start + played), result
