"""What the champions' benchmarks share. The statistics are those of the standings."""

import numpy as np

from helpings.analysis.statistics import Moments, estimate
from helpings.core import streams


def play(game, setting, seed, deals, lineups, copies=False):
    """Games of built-ins. Returns [score, blind, ceiling][game, seat], and the number of moves."""
    engine = game.engine()(setting.spec, min(len(deals), max(1024 // setting.size, 1)))
    engine.keys[:], engine.copies[:] = streams.keys(seed, setting.spec), copies
    same_deal, figures, moves = np.diff(deals, prepend=-1) == 0, [], 0
    for first in range(0, len(deals), len(engine.rows)):
        rows = engine.rows[: len(deals) - first]
        engine.deals[rows], engine.same_deal[rows] = deals[first + rows], same_deal[first + rows]
        engine.lineups[rows] = lineups[first + rows]
        engine.reset(rows)
        engine.step(rows)
        figures.append(engine.scores(rows)[:3, rows])
        moves += engine.moves[rows].sum()
    return np.concatenate(figures, axis=1), moves


def share(settings, digits=3):
    """The mean share and its 95% margin, from each setting's gains and ceiling's gains by deal."""
    shares = []
    for gains, rooms in settings:
        (moments := Moments(1)).add(gains[:, None], rooms[:, None])
        shares.append(moments.shares())
    mean, margin = estimate(shares, np.ones(1))
    return f"{mean:.{digits}f} ± {margin or 0:.{digits}f}"
