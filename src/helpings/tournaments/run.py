"""Playing whichever games a results folder lacks."""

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
from helpings.core import streams
from helpings.core.errors import UsageError
from helpings.hosting import roster
from helpings.hosting.entrants import Entrant, Player
from helpings.hosting.limits import Limits
from helpings.hosting.lobby import Lobby
from helpings.tournaments import damage, handouts, planner, rows, store, superseded, workers
from helpings.tournaments.dispatch import dispatch
from helpings.tournaments.job import Job, warm
from helpings.tournaments.plan import Plan, code_of
from helpings.tournaments.results import Results

_log = logging.getLogger("helpings")


def tournament(
    game: str,
    players: Sequence[Player] | None = None,
    *,
    size: int | Sequence[int] | None = None,
    deals: int | None = None,
    seed: int | None = None,
    tables: str = "mixed",
    company: Sequence[Player] = (),
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float = Limits.seconds,
    memory_limit: float = Limits.gigabytes,
    progress: Callable[[int, int], object] = lambda done, total: None,
    **options: Any,
) -> Results:
    """Play a tournament, or the games of it that the folder `out` lacks.

    `players` defaults to the built-in ones. `options` are lists of the game's own: `flavors`, or
    `bowl` and `market`. Without `out`, the games are kept for as long as the result is.
    """
    rules, limits = games.load(game), Limits(time_limit, memory_limit)
    company = roster.as_list(company)
    seating = planner.seating(tables, bool(company))
    grid = planner.settings(rules, rules.sizes if size is None else size, options)
    earlier = None if out is None else _resumable(Path(out), game, seed)
    if deals is None:
        deals = earlier.deals if earlier else rules.deals
    with Lobby(rules, limits) as lobby:
        named = list(rules.builtins) if players is None else roster.as_list(players)
        ranked, mates, unplayable = roster.entered(lobby, named, company)
    for name, reason in unplayable.items():
        _log.warning("%s is not playable. %s", name, reason)
    if size is None:
        grid = planner.settings(rules, planner.usual_sizes(rules, seating, len(ranked)), options)
    new_seed = streams.choose_seed(seed)
    plan = planner.make(rules, grid, ranked, mates, seating, deals, new_seed, limits, unplayable)
    hired = workers.hire(ranked + mates, jobs, scheduler)

    folder = Path(tempfile.mkdtemp(prefix="helpings-") if out is None else out).absolute()
    with contextlib.ExitStack() as stack:
        if out is None:
            stack.callback(shutil.rmtree, folder)
        with store.locked(folder), hired as crew:
            earlier = _resumable(folder, game, seed)
            plan, ranked = _continued(plan, ranked, earlier)
            if earlier and not plan.extends(earlier):
                _announce_change(earlier, plan)
            damage.set_aside(folder)
            with handouts.kept_true(folder, plan, earlier):
                store.adopt(folder, plan, earlier)
                _fill(folder, plan, ranked + mates, crew, progress)
        results = Results(folder)
        weakref.finalize(results, stack.pop_all().close)
    return results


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
    return replace(plan, seed=(earlier or plan).seed), [ranked[i] for i in order]


def _announce_change(earlier: Plan, plan: Plan) -> None:
    was, now = (
        f"{len(p.players)} players, {p.deals:,} deals, {p.description}" for p in (earlier, plan)
    )
    _log.warning(
        "%s. Stored games that are not in the plan no longer count, but stay in superseded/.",
        "Players' code or limits have changed"
        if was == now
        else f"The plan was {was}; it is now {now}",
    )


def _fill(
    folder: Path,
    plan: Plan,
    entrants: list[Entrant],
    crew: workers.Workers,
    progress: Callable[[int, int], object],
) -> None:
    spans, earlier = store.missing(folder, plan), store.list_parts(folder / "superseded")
    done = plan.games - sum(span.stop - span.start for span in spans)
    stored = f", of which {done:,} are stored" if done else ""
    _log.info("%s: %s games%s.", plan.title, f"{plan.games:,}", stored)
    reused = 0

    def recall(job: Job) -> None:
        job.known = superseded.known(job, earlier.get(code_of(job.setting), []))

    warm(plan)
    progress(done, plan.games)
    for span, (games_file, seats_file, kept) in dispatch(
        plan, entrants, spans, crew, rows.stored, recall
    ):
        store.add(folder, plan, span, games_file, seats_file)
        reused += kept
        done += span.stop - span.start
        progress(done, plan.games)
    if reused:
        superseded.prune(folder)
        _log.info("%s games were found in the folder, and not played again.", f"{reused:,}")
