"""The games of a folder's earlier plans, which spare playing a game twice."""

import contextlib
from pathlib import Path

import duckdb
import numpy as np

from helpings.tournaments import parquet, schedule, store
from helpings.tournaments.job import Job

_DAMAGED = (duckdb.IOException, duckdb.InvalidInputException)  # its games are just played again


def known(job: Job, parts: list[store.Part]) -> dict[int, tuple[bytes, str]]:
    """The moves and notes, by row, of the job's games that have been played before."""
    paths = [part.path for part in parts if part.touches(job.deals[0], job.deals[-1])]
    if not paths:
        return {}
    lineups = schedule.fingerprints(job.plan, job.lineups)
    found = []
    with parquet.connect(threads=1) as connection, contextlib.suppress(*_DAMAGED):
        connection.register(
            "job", {"i": np.arange(len(lineups)), "deal": job.deals, "lineup": lineups}
        )
        query = f"SELECT i, moves, notes FROM job JOIN {parquet.scan(paths)} USING (deal, lineup)"
        found = connection.execute(query).fetchall()
    return {row: (moves, notes) for row, moves, notes in found}


def prune(folder: Path) -> None:
    """Drop the copies of games that count again, so that the folder holds each game once."""
    current = store.list_parts(folder / "games")
    with parquet.connect() as connection:
        for code, parts in store.list_parts(folder / "superseded").items():
            for part in parts:
                first, last = part.start // part.tables, (part.stop - 1) // part.tables
                if paths := [now.path for now in current.get(code, []) if now.touches(first, last)]:
                    with contextlib.suppress(*_DAMAGED):
                        _keep_the_rest(connection, part.path, paths)


def _keep_the_rest(connection: duckdb.DuckDBPyConnection, path: Path, current: list[Path]) -> None:
    draft = path.with_name(f".{path.name}.part")
    rest = f"{parquet.scan([path])} AS old ANTI JOIN {parquet.scan(current)} AS now"
    copy = f"COPY (FROM {rest} USING (deal, lineup)) TO {parquet.literal(draft)} (FORMAT parquet)"
    [(count,)] = connection.execute(copy).fetchall()
    draft.replace(path)
    if not count:
        path.unlink()
