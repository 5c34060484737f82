"""The games of a folder's earlier plans, which spare playing a game twice."""

import contextlib
from pathlib import Path

import duckdb
import numpy as np

from helpings.core.engine import Record
from helpings.core.errors import UsageError
from helpings.core.files import write_whole
from helpings.core.referee import Notes
from helpings.tournaments import parquet, schedule, store
from helpings.tournaments.job import Job
from helpings.tournaments.plan import Plan


def known(plan: Plan, job: Job, parts: list[store.Part]) -> dict[int, tuple[Record, Notes]]:
    """The moves and notes, by index, of the job's games that have been played before."""
    paths = [part.path for part in parts if part.touches(job.deals[0], job.deals[-1])]
    if not paths:
        return {}
    lineups, found = schedule.fingerprints(plan, job.lineups), []
    with parquet.connect(threads=1) as connection:
        connection.register(
            "job", {"i": np.arange(len(lineups)), "deal": job.deals, "lineup": lineups}
        )
        for path in paths:  # one by one, since they may differ in the type of `moves`
            games = f"job JOIN {parquet.scan([path])} USING (deal, lineup)"
            found += connection.execute(f"SELECT i, moves, notes FROM {games}").fetchall()
    return {row: (store.record(moves), store.notes(notes)) for row, moves, notes in found}


def prune(folder: Path) -> None:
    """Drop the copies of games that count again, so that the folder holds each game once."""
    current = store.list_parts(folder / "games")
    with parquet.connect() as connection:
        for code, parts in store.list_parts(folder / "superseded").items():
            for part in parts:
                first, last = part.start // part.lineups, (part.stop - 1) // part.lineups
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
