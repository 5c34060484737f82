"""A tournament, from its options to its results."""

import contextlib
import logging
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from helpings import games
from helpings.analysis import handouts
from helpings.analysis.copies import notices
from helpings.analysis.results import Results
from helpings.core import streams
from helpings.core.errors import UsageError
from helpings.players import roster
from helpings.players.entrant import Entrant
from helpings.players.find import Player
from helpings.players.host import Host
from helpings.sandbox.limits import Limits
from helpings.tournaments import damage, dispatch, planner, run, store, workers
from helpings.tournaments.job import FailedReplay, Tournament
from helpings.tournaments.plan import Plan

_log = logging.getLogger("helpings")
_SUPERSEDED = "Stored games that are not in the plan no longer count, but stay in superseded/."


def tournament(
    game: str,
    players: Sequence[Player] | None = None,
    *,
    size: int | Sequence[int] | None = None,
    copies: int | Sequence[int] = 1,
    deals: int | None = None,
    seed: int | None = None,
    tables: str = "mixed",
    company: Sequence[Player] = (),
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float = Limits.seconds,
    memory_limit: float = Limits.gigabytes,
    unguarded: bool = False,
    progress: Callable[[int, int], object] = lambda done, total: None,
    **options: Any,
) -> Results:
    """Play a tournament, or the games of it that the folder `out` lacks.

    `players` defaults to the built-in ones. `options` are lists of the game's own: `flavors`, or
    `bowl` and `market`. Without `out`, the games are kept for as long as the result is.
    A folder of submissions needs a machine with guards, unless `unguarded` is given.
    """
    chosen, limits = games.load(game), Limits(time_limit, memory_limit)
    company = roster.as_list(company)
    seating = planner.choose_seating(tables, bool(company))
    grid = planner.settings(chosen, chosen.size if size is None else size, options)
    earlier = None if out is None else _resumable(Path(out), game, seed)
    if deals is None:
        deals = earlier.deals if earlier else chosen.deals
    with Host(chosen, limits) as host:
        named = chosen.regulars if players is None else roster.as_list(players)
        host.private += [] if unguarded or out is None else [Path(out).absolute()]
        ranked, mates, unplayable = roster.entered(host, named, company, grid, unguarded)
    for name, reason in unplayable.items():
        _log.warning("%s is not playable. %s", name, reason)
    if unplayable and not ranked:
        raise UsageError(
            "No submission can play. If one of those is a whole class, name it instead."
        )
    if size is None:
        sizes = planner.usual_sizes(chosen, seating, len(ranked), copies)
        grid = planner.settings(chosen, sizes, options)
    grid = planner.with_copies(grid, copies, seating)
    new_seed = streams.choose_seed(seed)
    plan = planner.make(chosen, grid, ranked, mates, seating, deals, new_seed, limits, unplayable)
    start_workers = workers.choose(ranked + mates, jobs, scheduler)

    folder = Path(tempfile.mkdtemp(prefix="helpings-") if out is None else out).absolute()
    with contextlib.ExitStack() as stack:
        if out is None:
            stack.callback(shutil.rmtree, folder)
        with store.locked(folder):
            earlier = _resumable(folder, game, seed)
            plan, ranked = _continued(plan, ranked, earlier)
            playing = Tournament(chosen, plan, ranked + mates)
            while True:
                try:
                    with start_workers(playing) as pool:
                        if playing.plan is plan and earlier and not plan.extends(earlier):
                            _log.warning("%s %s", _changes(earlier, plan), _SUPERSEDED)
                        _play(folder, playing, pool, progress)
                    break
                except FailedReplay as failed:
                    playing = dispatch.isolate(playing, failed)
        results = Results(folder)
        weakref.finalize(results, stack.pop_all().close)
    for notice in notices(results, ranked):
        _log.warning("%s", notice)
    return results


def _play(
    folder: Path, playing: Tournament, pool: workers.Workers, progress: Callable[[int, int], object]
) -> None:
    damage.set_aside(folder)
    with handouts.kept_true(folder, playing.plan, earlier := store.earlier_plan(folder)):
        store.adopt(folder, playing.plan, earlier)
        run.fill(folder, playing, pool, progress)


def _resumable(folder: Path, game: str, seed: int | None) -> Plan | None:
    earlier = store.earlier_plan(folder)
    if earlier and earlier.game != game:
        raise UsageError(f"{folder} holds a tournament of {earlier.title}. Name a new folder.")
    if earlier and seed not in (None, earlier.seed):
        raise UsageError(f"{folder} holds games of seed {earlier.seed}. Use that, or a new folder.")
    return earlier


def _continued(
    plan: Plan, ranked: list[Entrant], earlier: Plan | None
) -> tuple[Plan, list[Entrant]]:
    """Keep the folder's seed, and seat the players in the order in which they first joined it.

    A newcomer then changes the fewest tables, and an earlier field gets its old tables back.
    """
    before = [*earlier.joined, *(entry.name for entry in earlier.players)] if earlier else []
    joined = list(dict.fromkeys([*before, *(entrant.name for entrant in ranked)]))
    order = sorted(range(len(ranked)), key=lambda i: joined.index(ranked[i].name))
    plan = replace(plan, players=[plan.players[i] for i in order], joined=joined)
    plan = replace(plan, seed=earlier.seed).isolating(earlier.isolated) if earlier else plan
    return plan, [ranked[i] for i in order]


def _changes(earlier: Plan, plan: Plan) -> str:
    was, now = (
        f"{len(p.players)} players, {p.deals:,} deals, {p.description}" for p in (earlier, plan)
    )
    if was != now:
        return f"The plan was {was}; it is now {now}."
    if (earlier.time_limit, earlier.memory_limit) != (plan.time_limit, plan.memory_limit):
        return "The limits have changed."
    old, new = ({e.name: e.version for e in p.players + p.company} for p in (earlier, plan))
    found = {
        "Gone": [name for name in old if name not in new],
        "New": [name for name in new if name not in old],
        "Changed": [name for name in new if old.get(name, new[name]) != new[name]],
    }
    said = [f"{what}: {', '.join(names)}." for what, names in found.items() if names]
    return " ".join(said) or "The seating has changed."
