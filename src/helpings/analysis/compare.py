"""Is A better than B? Each takes the same seat on each deal, until the answer is known."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpings import games
from helpings.analysis.statistics import RISK, running_margins
from helpings.core import streams
from helpings.core.errors import whole
from helpings.core.seat import Floats, Ints
from helpings.players import roster
from helpings.players.find import Player
from helpings.players.host import Host
from helpings.sandbox.limits import Limits
from helpings.tournaments import planner, workers
from helpings.tournaments.dispatch import dispatch, isolate
from helpings.tournaments.job import FailedReplay, Job, Tournament, play
from helpings.tournaments.store import Span

LEAST_DEALS = 100  # before any verdict
LEAST_VARIED = 50  # of those, with a difference other than the usual one, which is often 0
SAME_AFTER = 200  # deals that all have the same difference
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
    share: float | None  # the difference as a share of the way from blind to the ceiling
    unseen: float  # something that happens in fewer than this part of all deals may not have shown
    faults: tuple[int, int]
    seed: int


class _Paired(NamedTuple):
    differences: Floats  # deal by deal, and within a deal setting by setting
    faults: Floats  # [player, the same]
    room: float  # a typical setting's, from blind to the ceiling
    reason: Reason


def _varied(differences: Floats) -> Ints:
    return np.cumsum(~np.isclose(differences, np.median(differences[:LEAST_DEALS])))


def _is_enough(count: Ints | int, varied: Ints) -> NDArray[np.bool_]:
    """Whether the spread of so many differences can be trusted."""
    return (count >= LEAST_DEALS) & (varied >= LEAST_VARIED)


def verdict(differences: Floats, settings: int = 1) -> tuple[int, Reason]:
    """After how many of these differences to stop, and why. Every setting has as many."""
    count = np.arange(1, len(differences) + 1)
    is_clear = abs(np.cumsum(differences)) / count > running_margins(differences)
    is_clear &= _is_enough(count, varied := _varied(differences))
    is_fixed = (count >= SAME_AFTER) & (varied == 0)
    for stop in count[(is_clear | is_fixed) & (count % settings == 0)][:1].tolist():
        return stop, "decided" if differences[:stop].any() else "identical"
    return len(differences), "budget"


def compare(
    game: str,
    a: Player,
    b: Player,
    *,
    size: int | Sequence[int] | None = None,
    tables: str = "mixed",
    company: Sequence[Player] = (),
    budget: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    time_limit: float = Limits.seconds,
    memory_limit: float = Limits.gigabytes,
    progress: Callable[[int, int], object] = lambda done, total: None,
    **options: Any,
) -> Comparison:
    """Play A and B on the same deals, for at most `budget` games.

    Each has a random seat among `company`, or with `tables="self"` every seat.
    """
    chosen, limits = games.load(game), Limits(time_limit, memory_limit)
    grid = planner.settings(chosen, chosen.size if size is None else size, options)
    company = roster.as_list(company)
    alone = planner.choose_seating(tables, bool(company)) == "self"
    least = 2 * len(grid)
    usual = max(100 * chosen.deals, 10 * least)
    budget = whole("The budget", usual if budget is None else budget, least, MAX_BUDGET)
    with Host(chosen, limits) as host:
        pair = roster.named(roster.seated(host, [a, b]))
        mates = [] if alone else roster.seated(host, company or [chosen.baseline])
    same_code = pair[0].code() == pair[1].code()
    deals, seed = min(budget // least, 10 if same_code else budget), streams.choose_seed(seed)
    plan = planner.make(chosen, grid, pair, mates, "self" if alone else "duel", deals, seed, limits)
    duel = Tournament(chosen, plan, pair + mates)
    while True:
        try:
            differences, faults, room, reason = _play(duel, jobs, progress)
            break
        except FailedReplay as failed:
            duel = isolate(duel, failed)
    lead, widest = float(differences.mean()), max(map(chosen.score_range, grid))
    margin = float(running_margins(differences)[-1]) if differences[1:].size else np.inf
    unseen = 1 - RISK ** (1 / len(differences))
    if reason == "budget" and not _is_enough(len(differences), _varied(differences)[-1]):
        margin += unseen * widest
    return Comparison(
        players=(pair[0].name, pair[1].name),
        better=pair[lead < 0].name if reason == "decided" else None,
        reason="identical" if same_code else reason,
        games=2 * len(differences),
        difference=lead,
        low=max(lead - margin, min(lead, -widest)),
        high=min(lead + margin, max(lead, widest)),
        share=lead / room if room else None,
        unseen=unseen,
        faults=(int(faults[0].sum()), int(faults[1].sum())),
        seed=seed,
    )


def _play(duel: Tournament, jobs: int | None, progress: Callable[[int, int], object]) -> _Paired:
    plan = duel.plan
    # Growing spans keep every worker on the earliest deals, which may be all that are needed.
    ends = 2 * np.unique(np.geomspace(1, plan.deals, 40).round().astype(int))
    spans = [
        Span(setting, start, stop)
        for start, stop in itertools.pairwise([0, *ends.tolist()])
        for setting in plan.settings
    ]
    arrived, played, judged = {}, [np.empty((0, 3)) for _ in plan.settings], 0
    with workers.choose(duel.entrants, jobs, None)(duel) as pool:
        progress(0, plan.games)
        for span, rows in dispatch(duel, spans, pool, _scores):
            arrived[index := plan.settings.index(span.setting), span.start] = rows
            while (key := (index, len(played[index]))) in arrived:
                played[index] = np.concatenate([played[index], arrived.pop(key)])
            progress(sum(map(len, played)), plan.games)
            if (deals := min(map(len, played)) // 2) > judged:
                judged, paired = deals, _judge(np.array([each[: 2 * deals] for each in played]))
                if paired.reason != "budget":
                    break
    return paired


def _judge(played: Floats) -> _Paired:
    """As in the standings, each setting counts by shares, so that big bowls swamp nothing."""
    settings = len(played)
    scores, faults, rooms = played.reshape(settings, -1, 2, 3).T  # each [player, deal, setting]
    rooms = rooms[:, : -(-LEAST_DEALS // settings)].mean(axis=(0, 1))
    has_room = rooms > 1e-6
    room = float(rooms[has_room].mean()) if has_room.any() else 0
    weights = np.divide(room, rooms, np.ones(settings), where=has_room)
    differences = ((scores[0] - scores[1]) * weights).ravel()
    stop, reason = verdict(differences, settings)
    return _Paired(differences[:stop], faults.reshape(2, -1)[:, :stop], room, reason)


def _scores(duel: Tournament, job: Job, host: Host) -> tuple[int, Floats]:
    """For each game, the mean score and the faults of A's or B's seats, and the table's room."""
    played = play(duel, job, host)
    count, (score, blind, ceiling) = len(played.lengths), played.figures[:3]
    own = job.lineups[:count] < 2
    room = (ceiling - blind).mean(1)
    figures = score.mean(1, where=own), played.conduct[0].sum(1, where=own), room
    return count, np.transpose(figures)
