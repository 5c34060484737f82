"""The games of a folder's earlier plans, which spare playing a game twice."""

import contextlib
from pathlib import Path

import duckdb
import numpy as np

from helpings.core.errors import UsageError
from helpings.core.files import write_whole
from helpings.tournaments import parquet, schedule, store
from helpings.tournaments.job import Job
from helpings.tournaments.plan import Plan

_MOST_NOTES = 24_000_000  # characters that a job is sent with


def recalled(plan: Plan, job: Job, parts: list[store.Part]) -> Job:
    """The job, knowing those of its games that have been played. Many notes cut it short."""
    parts = [part for part in parts if part.touches(job.deals[0], job.deals[-1])]
    if not parts:
        return job
    lineups, known, noted = schedule.fingerprints(plan, job.lineups), {}, 0
    with parquet.connect(threads=1) as connection:
        connection.register(
            "job", {"i": np.arange(len(lineups)), "deal": job.deals, "lineup": lineups}
        )
        # One by one, since they may differ in the type of `moves`.
        for part in sorted(parts, key=lambda part: part.first_deal):
            if noted > _MOST_NOTES and part.first_deal > job.deals[0]:
                job = job.only(slice(np.searchsorted(job.deals, part.first_deal)))
                break
            query = f"SELECT i, moves, notes FROM job JOIN {parquet.scan([part.path])}"
            for i, moves, notes in connection.execute(f"{query} USING (deal, lineup)").fetchall():
                known[i], noted = (store.record(moves), notes), noted + len(notes)
    job.known = {index: game for index, game in known.items() if index < len(job.deals)}
    return job


def prune(folder: Path) -> None:
    """Drop the copies of games that count again, so that the folder holds each game once."""
    current = store.list_parts(folder / "games")
    with parquet.connect() as connection:
        for code, parts in store.list_parts(folder / "superseded").items():
            for part in parts:
                first, last = part.first_deal, (part.stop - 1) // part.lineups
                if paths := [now.path for now in current.get(code, []) if now.touches(first, last)]:
                    _keep_the_rest(connection, part.path, paths)


def _keep_the_rest(connection: duckdb.DuckDBPyConnection, path: Path, current: list[Path]) -> None:
    rest = f"FROM {parquet.scan([path])} AS old ANTI JOIN {parquet.scan(current)} AS now"
    rest += " USING (deal, lineup)"
    if not connection.execute(f"{rest} LIMIT 1").fetchall():
        path.unlink()
        return
    with contextlib.suppress(UsageError):  # with no room to tidy, the copies do no harm
        write_whole(path, parquet.encode(rest, long_rows=True))
