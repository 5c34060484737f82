"""Is A better than B? Each takes the same seats on the same deals, until the answer is known."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from helpings import games
from helpings.core import streams
from helpings.core.errors import whole
from helpings.hosting import roster
from helpings.hosting.entrants import Player
from helpings.hosting.limits import Limits
from helpings.hosting.lobby import Lobby
from helpings.tournaments import job, planner, workers
from helpings.tournaments.dispatch import dispatch
from helpings.tournaments.statistics import Floats, anytime_margins
from helpings.tournaments.store import Span

SAME_AFTER = 50  # deals without a single difference

Reason = Literal["decided", "identical", "budget"]


@dataclass(frozen=True)
class Comparison:
    players: tuple[str, str]
    better: str | None
    reason: Reason  # why it stopped
    games: int
    difference: float  # the first player's mean score less the second's
    margin: float | None  # 95%, and valid wherever it stopped
    faults: tuple[int, int]
    seed: int


def verdict(differences: Floats) -> tuple[int, Reason]:
    """After how many of these deals to stop, and why."""
    if len(differences) >= SAME_AFTER and not differences[:SAME_AFTER].any():
        return SAME_AFTER, "identical"
    means = np.cumsum(differences) / np.arange(1, len(differences) + 1)
    clear = np.flatnonzero(abs(means) > anytime_margins(differences))
    return (int(clear[0]) + 1, "decided") if len(clear) else (len(differences), "budget")


def compare(
    game: str,
    a: Player,
    b: Player,
    *,
    size: int | None = None,
    company: Sequence[Player] = (),
    budget: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    time_limit: float = Limits.seconds,
    memory_limit: float = Limits.gigabytes,
    progress: Callable[[int, int], object] = lambda done, total: None,
    **options: Any,
) -> Comparison:
    """Play A and B in every seat among `company`, deal by deal, for at most `budget` games."""
    rules, limits = games.load(game), Limits(time_limit, memory_limit)
    setting = rules.setting(rules.size if size is None else size, **options)
    tables = 2 * setting.size
    usual = max(100 * rules.deals, SAME_AFTER * tables)
    budget = whole("The budget of games", usual if budget is None else budget, tables, 10**9)
    with Lobby(rules, limits) as lobby:
        # The two never meet, so a new version may import the old.
        pair = roster.named(roster.seated(lobby, [a, b], rivals=set()))
        mates = roster.seated(lobby, roster.as_list(company) or [rules.baseline])
    deals, seed = min(budget // tables, planner.MAX_DEALS), streams.choose_seed(seed)
    plan = planner.make(rules, [setting], pair, mates, "company", deals, seed, limits)
    ends = np.unique(np.geomspace(1, deals, 100).round().astype(int)) * tables
    spans = [Span(setting, *ends) for ends in itertools.pairwise([0, *ends.tolist()])]

    arrived, played = {}, np.empty((0, 2))
    with workers.hire(pair + mates, jobs, None) as crew:
        job.warm(plan)
        progress(0, plan.games)
        for span, rows in dispatch(plan, pair + mates, spans, crew, _scores):
            arrived[span.start] = rows
            while len(played) in arrived:
                played = np.concatenate([played, arrived.pop(len(played))])
            whole_deals = played[: len(played) // tables * tables].reshape(-1, 2, setting.size, 2)
            differences = (whole_deals[:, 0, :, 0] - whole_deals[:, 1, :, 0]).mean(axis=1)
            deals, reason = verdict(differences)
            progress(len(played), plan.games)
            if reason != "budget":
                break
    difference, margin = differences[:deals].mean(), anytime_margins(differences[:deals])[-1]
    faults = whole_deals[:deals, :, :, 1].sum(axis=(0, 2))
    return Comparison(
        players=(pair[0].name, pair[1].name),
        better=pair[int(difference < 0)].name if reason == "decided" else None,
        reason=reason,
        games=deals * tables,
        difference=float(difference),
        margin=float(margin) if np.isfinite(margin) else None,
        faults=(int(faults[0]), int(faults[1])),
        seed=seed,
    )


def _scores(given: job.Job) -> tuple[int, Floats]:
    """For each game, the score and the number of faults of the seat that A or B has."""
    played = job.play(given)
    count = len(played.lengths)
    seats = given.lineups[:count].argmin(axis=1)
    rows = np.zeros((count, 2))
    rows[:, 0] = played.figures[0, np.arange(count), seats]
    for row, notes in played.notes.items():
        rows[row, 1] = sum(fault.seat == seats[row] for fault in notes.faults)
    return count, rows
