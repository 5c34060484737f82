"""Playing whichever games a results folder lacks."""

import logging
from collections.abc import Callable
from pathlib import Path

from helpings.players.host import Host
from helpings.tournaments import rows, store, superseded
from helpings.tournaments.dispatch import dispatch
from helpings.tournaments.job import Job, Tournament, play
from helpings.tournaments.notes_file import NotesFile
from helpings.tournaments.plan import code_of
from helpings.tournaments.workers import Workers

_log = logging.getLogger("helpings")


def fill(
    folder: Path, tournament: Tournament, workers: Workers, progress: Callable[[int, int], object]
) -> None:
    plan = tournament.plan
    spans, earlier = store.missing(folder, plan), store.list_parts(folder / "superseded")
    done, reused, shown = plan.games - sum(span.games for span in spans), 0, 0
    stored = f", of which {done:,} are stored" if done else ""
    _log.info("%s: %s games%s.", plan.title, f"{plan.games:,}", stored)

    def recall(job: Job) -> Job:
        return superseded.recalled(plan, job, earlier.get(code_of(job.setting), []))

    def report(under_way: int = 0) -> None:
        nonlocal shown
        progress(shown := max(shown, done + under_way), plan.games)

    report()
    pieces = dispatch(tournament, spans, workers, _play_and_pack, recall, report)
    try:
        for (setting, start, _), (parts, known) in pieces:
            while parts:  # emptied, or it would stay in memory all through the next job
                within, games, seats = parts.pop(0)
                span = store.Span(setting, start + within.start, start + within.stop)
                store.add(folder, plan, span, games, seats)
                done += span.games
            reused += known
            report()
    except KeyboardInterrupt:
        lost = " Those of unfinished batches will be played again." * (shown > done)
        _log.info("%s of %s games are stored.%s", f"{done:,}", f"{plan.games:,}", lost)
        raise
    if reused:
        superseded.prune(folder)
        _log.info("%s games were found in the folder, and not played again.", f"{reused:,}")


def _play_and_pack(
    tournament: Tournament, job: Job, host: Host
) -> tuple[int, tuple[list[tuple[slice, bytes, bytes]], int]]:
    """The number of games played, then each part's games and two files, and how many were known."""
    with NotesFile(len(job.deals)) as notes:
        played = play(tournament, job, host, notes)
        count, parts = len(played.lengths), []
        for games, noted in notes.parts(count):
            part = tournament, job.only(games), played.only(games)
            parts.append((games, rows.games(*part, noted), rows.seats(*part, bool(noted))))
    return count, (parts, sum(index < count for index in job.known))
