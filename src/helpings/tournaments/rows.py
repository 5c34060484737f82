"""Played games as the two Parquet files of a part."""

import numpy as np

from helpings.core.engine import OUTSIDER
from helpings.tournaments import parquet, schedule
from helpings.tournaments.job import Job, Played, Tournament


def games(tournament: Tournament, job: Job, played: Played) -> bytes:
    count, width = len(played.lengths), int(played.lengths.max())
    packed = np.ascontiguousarray(played.records[:, :width], "<i2").view(f"V{2 * width}")
    moves = packed.ravel().astype(object)
    for row in np.flatnonzero(played.lengths < width).tolist():
        moves[row] = moves[row][: 2 * played.lengths[row]]
    arrays = {
        "game": job.numbers[:count],
        "deal": job.deals[:count],
        "lineup": schedule.fingerprints(tournament.plan, job.lineups[:count]),
        "moves": moves,
    }
    if not played.notes:
        return parquet.encode("SELECT *, '' AS notes FROM arrays", arrays)
    arrays["notes"] = np.full(count, "", object)
    arrays["notes"][list(played.notes)] = np.array(list(played.notes.values()), object)
    return parquet.encode("FROM arrays", arrays, long_rows=True)


def seats(tournament: Tournament, job: Job, played: Played) -> bytes:
    (_, plan, entrants), count, size = tournament, len(played.lengths), job.setting.size
    arrays = {
        "game": np.repeat(job.numbers[:count], size),
        "deal": np.repeat(job.deals[:count], size),
        "seat": np.tile(np.arange(size, dtype=np.int32), count),
        "entry": job.lineups[:count].ravel(),
        **{name: column.ravel() for name, column in zip(plan.columns, played.figures, strict=True)},
    }
    # A game with a fault always has notes.
    conduct = "0 AS faults, NULL::INT AS moves, NULL::DOUBLE AS seconds"
    if played.notes:
        faults, moves, seconds = played.conduct
        untimed = np.array([e.builtin != OUTSIDER for e in entrants])[job.lineups[:count]]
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
