"""Is A better than B? Each takes the same seat on each deal, until the answer is known."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from helpings import games
from helpings.analysis.statistics import evidence, lower_bound
from helpings.core import streams
from helpings.core.errors import whole
from helpings.core.seat import Floats
from helpings.players import roster
from helpings.players.find import Player
from helpings.players.host import Host
from helpings.sandbox.limits import Limits
from helpings.tournaments import planner, workers
from helpings.tournaments.dispatch import dispatch, isolate
from helpings.tournaments.job import FailedReplay, Job, Tournament, play
from helpings.tournaments.store import Span

SAME_AFTER = 200  # deals without a single difference
MAX_BUDGET = 10**7

Reason = Literal["decided", "identical", "budget"]


@dataclass(frozen=True)
class Comparison:
    players: tuple[str, str]
    better: str | None
    reason: Reason  # why it stopped
    games: int
    difference: float  # the first player's mean score less the second's
    low: float  # its 95% interval, valid wherever the run stopped
    high: float
    faults: tuple[int, int]
    seed: int


def verdict(differences: Floats) -> tuple[int, Reason]:
    """After how many of these deals to stop, and why. Differences are scaled to -1 to 1."""
    if len(differences) >= SAME_AFTER and not differences[:SAME_AFTER].any():
        return SAME_AFTER, "identical"
    clear = np.flatnonzero(np.maximum(evidence(differences), evidence(-differences)) > 0)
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
    """Play A and B among `company`, in a random seat of each deal, for at most `budget` games."""
    chosen, limits = games.load(game), Limits(time_limit, memory_limit)
    setting = chosen.setting(size, **options)
    budget = whole("The budget", 100 * chosen.deals if budget is None else budget, 2, MAX_BUDGET)
    with Host(chosen, limits) as host:
        # The two never meet, so a new version may import the old.
        pair = roster.named(roster.seated(host, [a, b], rivals=set()))
        mates = roster.seated(host, roster.as_list(company) or [chosen.baseline])
    same_code = pair[0].code() == pair[1].code()
    deals, seed = min(budget // 2, 10 if same_code else budget), streams.choose_seed(seed)
    plan = planner.make(chosen, [setting], pair, mates, "duel", deals, seed, limits)
    duel, widest = Tournament(chosen, plan, pair + mates), chosen.score_range(setting)
    while True:
        try:
            scores, faults, deals, reason = _play(duel, jobs, progress)
            break
        except FailedReplay as failed:
            duel = isolate(duel, failed)
    differences = (scores[0] - scores[1])[:deals]
    return Comparison(
        players=(pair[0].name, pair[1].name),
        better=pair[int(differences.mean() < 0)].name if reason == "decided" else None,
        reason="identical" if same_code else reason,
        games=2 * deals,
        difference=float(differences.mean()),
        low=widest * lower_bound(differences / widest),
        high=-widest * lower_bound(-differences / widest),
        faults=(int(faults[0, :deals].sum()), int(faults[1, :deals].sum())),
        seed=seed,
    )


def _play(
    duel: Tournament, jobs: int | None, progress: Callable[[int, int], object]
) -> tuple[Floats, Floats, int, Reason]:
    """Scores and faults [player, deal], then the verdict."""
    plan, [setting] = duel.plan, duel.plan.settings
    # Growing spans keep every worker on the earliest deals, which may be all that are needed.
    ends = 2 * np.unique(np.geomspace(1, plan.deals, 40).round().astype(int))
    spans = [Span(setting, *ends) for ends in itertools.pairwise([0, *ends.tolist()])]
    arrived, played = {}, np.empty((0, 2))
    with workers.choose(duel.entrants, jobs, None)(duel) as pool:
        progress(0, plan.games)
        for span, rows in dispatch(duel, spans, pool, _scores):
            arrived[span.start] = rows
            while len(played) in arrived:
                played = np.concatenate([played, arrived.pop(len(played))])
            scores, faults = played[: len(played) // 2 * 2].reshape(-1, 2, 2).T
            deals, reason = verdict((scores[0] - scores[1]) / duel.game.score_range(setting))
            progress(len(played), plan.games)
            if reason != "budget":
                break
    return scores, faults, deals, reason


def _scores(duel: Tournament, job: Job, host: Host) -> tuple[int, Floats]:
    """For each game, the score and the number of faults of the seat that A or B has."""
    played = play(duel, job, host)
    count = len(played.lengths)
    seats = job.lineups[:count].argmin(axis=1)
    return count, np.array([played.figures[0], played.conduct[0]])[:, np.arange(count), seats].T
