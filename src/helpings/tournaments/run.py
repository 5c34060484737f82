"""Playing whichever games a results folder lacks."""

import logging
from collections.abc import Callable
from pathlib import Path

from helpings.players.host import Host
from helpings.tournaments import rows, store, superseded
from helpings.tournaments.dispatch import dispatch
from helpings.tournaments.job import Job, Tournament, play
from helpings.tournaments.plan import code_of
from helpings.tournaments.workers import Workers

_log = logging.getLogger("helpings")


def fill(
    folder: Path, tournament: Tournament, workers: Workers, progress: Callable[[int, int], object]
) -> None:
    plan = tournament.plan
    spans, earlier = store.missing(folder, plan), store.list_parts(folder / "superseded")
    done, reused, shown = plan.games - sum(span.stop - span.start for span in spans), 0, 0
    stored = f", of which {done:,} are stored" if done else ""
    _log.info("%s: %s games%s.", plan.title, f"{plan.games:,}", stored)

    def recall(job: Job) -> None:
        job.known = superseded.known(plan, job, earlier.get(code_of(job.setting), []))

    def report(under_way: int = 0) -> None:
        nonlocal shown
        progress(shown := max(shown, done + under_way), plan.games)

    report()
    pieces = dispatch(tournament, spans, workers, _play_and_pack, recall, report)
    for span, (games, seats, known) in pieces:
        store.add(folder, plan, span, games, seats)
        done, reused = done + span.stop - span.start, reused + known
        report()
    if reused:
        superseded.prune(folder)
        _log.info("%s games were found in the folder, and not played again.", f"{reused:,}")


def _play_and_pack(
    tournament: Tournament, job: Job, host: Host
) -> tuple[int, tuple[bytes, bytes, int]]:
    """The number of games played, then their two files and how many of them were known."""
    played = play(tournament, job, host)
    count = len(played.lengths)
    files = rows.games(tournament, job, played), rows.seats(tournament, job, played)
    return count, (*files, sum(index < count for index in job.known))
