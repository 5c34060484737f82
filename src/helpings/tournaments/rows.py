"""Played games as the two Parquet files of a part."""

import numpy as np

from helpings.core.engine import OUTSIDER
from helpings.tournaments import parquet, schedule
from helpings.tournaments.job import Job, Played, Tournament


def games(tournament: Tournament, job: Job, played: Played, notes: dict[int, str]) -> bytes:
    count, width = len(played.lengths), int(played.lengths.max())
    packed = np.ascontiguousarray(played.records[:, :width], "<i2").view(f"V{2 * width}")
    moves = packed.ravel().astype(object)
    for row in np.flatnonzero(played.lengths < width).tolist():
        moves[row] = moves[row][: 2 * played.lengths[row]]
    arrays = {
        "game": job.numbers,
        "deal": job.deals,
        "lineup": schedule.fingerprints(tournament.plan, job.lineups),
        "moves": moves,
    }
    if not notes:
        return parquet.encode("SELECT *, '' AS notes FROM arrays", arrays)
    arrays["notes"] = np.full(count, "", object)
    arrays["notes"][list(notes)] = np.array(list(notes.values()), object)
    return parquet.encode("FROM arrays", arrays, long_rows=True)


def seats(tournament: Tournament, job: Job, played: Played, is_noted: bool) -> bytes:
    (_, plan, entrants), count, size = tournament, len(played.lengths), job.setting.size
    arrays = {
        "game": np.repeat(job.numbers, size),
        "deal": np.repeat(job.deals, size),
        "seat": np.tile(np.arange(size, dtype=np.int32), count),
        "entry": job.lineups.ravel(),
        **{name: column.ravel() for name, column in zip(plan.columns, played.figures, strict=True)},
    }
    conduct = "0 AS faults, NULL::INT AS moves, NULL::DOUBLE AS seconds"
    if is_noted:  # as any game with a fault is
        faults, moves, seconds = played.conduct
        untimed = np.array([e.builtin != OUTSIDER for e in entrants])[job.lineups]
        moves[untimed] = seconds[untimed] = np.nan
        arrays |= {"faults": faults.ravel(), "moves": moves.ravel(), "seconds": seconds.ravel()}
        conduct = "faults::INT AS faults, moves::INT AS moves, seconds"
    names = parquet.choices([entrant.name for entrant in entrants])
    columns = [
        "game, deal",
        *(
            f"{parquet.choices([value])}[1] AS {key}"
            if isinstance(value, str)
            else f"{value} AS {key}"
            for key, value in job.setting.labels.items()
        ),
        f"seat, {names}[entry + 1] AS player, entry, entry < {len(plan.players)} AS ranked",
        *plan.columns,
        conduct,
    ]
    return parquet.encode(f"SELECT {', '.join(columns)} FROM arrays", arrays)
