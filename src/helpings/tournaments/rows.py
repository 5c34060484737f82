"""Played games as the two Parquet files of a part."""

import msgspec
import numpy as np

from helpings.tournaments import parquet, schedule
from helpings.tournaments.job import Job, Played, play


def stored(job: Job) -> tuple[int, tuple[bytes, bytes, int]]:
    """Work whose games are stored: their count, then their two files and how many were known."""
    played = play(job)
    count = len(played.lengths)
    return count, (_games(job, played), _seats(job, played), sum(row < count for row in job.known))


def _games(job: Job, played: Played) -> bytes:
    count, width = len(played.lengths), int(played.lengths.max())
    packed = np.ascontiguousarray(played.records[:, :width], "<i2").view(f"V{2 * width}")
    moves = packed.ravel().astype(object)
    for row in np.flatnonzero(played.lengths < width).tolist():
        moves[row] = moves[row][: 2 * played.lengths[row]]
    arrays = {
        "game": job.numbers[:count],
        "deal": job.deals[:count],
        "lineup": schedule.fingerprints(job.plan, job.lineups[:count]),
        "moves": moves,
    }
    if not played.notes:
        return parquet.encode("*, '' AS notes", arrays)
    arrays["notes"] = np.full(count, "", object)
    for row, notes in played.notes.items():
        arrays["notes"][row] = msgspec.json.encode(notes).decode()
    return parquet.encode("*", arrays)


def _seats(job: Job, played: Played) -> bytes:
    plan, count, size = job.plan, len(played.lengths), job.setting.size
    arrays = {
        "game": np.repeat(job.numbers[:count], size),
        "deal": np.repeat(job.deals[:count], size),
        "seat": np.tile(np.arange(size, dtype=np.int32), count),
        "entry": job.lineups[:count].ravel(),
        **{name: column.ravel() for name, column in zip(plan.columns, played.figures, strict=True)},
    }
    conduct = "0 AS faults, NULL::INT AS moves, NULL::DOUBLE AS seconds"
    if played.notes:
        faults, moves, seconds = np.zeros((3, count, size))
        for row, notes in played.notes.items():
            np.add.at(faults[row], [fault.seat for fault in notes.faults], 1)
            moves[row], seconds[row] = notes.moves, notes.seconds
        # The compiled loop keeps no clock, so built-ins are not timed on either path.
        untimed = np.array([e.kind == "builtin" for e in job.entrants])[job.lineups[:count]]
        moves[untimed] = seconds[untimed] = np.nan
        arrays |= {"faults": faults.ravel(), "moves": moves.ravel(), "seconds": seconds.ravel()}
        conduct = "faults::INT AS faults, moves::INT AS moves, seconds"
    names = parquet.choices([entrant.name for entrant in job.entrants])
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
    return parquet.encode(", ".join(columns), arrays)
