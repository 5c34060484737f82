"""Showing a player the views of a stored game again, to meet its fault under a debugger."""

import contextlib
import logging

from helpings import games
from helpings.core import streams
from helpings.core.errors import Foul, UsageError, whole
from helpings.core.game import walk
from helpings.hosting import roster
from helpings.hosting.entrants import Player
from helpings.hosting.limits import Limits
from helpings.hosting.lobby import Lobby
from helpings.tournaments.results import Results


def relive(
    results: Results, game: int, seat: int | None, move: int | None, player: Player | None
) -> tuple[int, int, Foul | None]:
    """Give a seat's player each view that it had, up to its first fault or to `move`.

    Returns that fault's seat and move, and the fault that the player makes there now, if any.
    """
    plan, stored = results.plan, results.stored(game)
    if seat is not None:
        whole("The seat", seat, 0, stored.setting.size - 1)
    faults = [f for f in stored.notes.faults if seat in (None, f.seat) and move in (None, f.move)]
    if not faults:
        raise UsageError(f"Game {game} has no such fault. List them with: helpings faults DIR")
    target, rules = faults[0], games.load(plan.game)
    deaths = {f.move for f in stored.notes.faults if f.kind in ("timeout", "died")}
    entry = (plan.players + plan.company)[stored.entries[target.seat]]
    keys = streams.keys(plan.seed, stored.setting.spec)
    table = rules.dealt(stored.setting, keys, stored.deal)
    with Lobby(rules, Limits(plan.time_limit, plan.memory_limit), debug=True) as lobby:
        try:
            [entrant] = roster.seated(lobby, [player or entry.source])
        except UsageError as error:
            raise UsageError(f"{error} To use other code, add --player.") from None
        log = logging.getLogger("helpings")
        log.info("Replaying a fault of %s: %s. %s", entry.name, target.kind, target.message)
        if not entry.version.startswith(entrant.version):
            log.info("%s has changed since this game.", entry.name)
        mover = lobby.mover(entrant, table, target.seat, keys, stored.deal)
        for number, _ in enumerate(walk(table, stored.record)):
            if number == target.move:
                break
            if table.seat == target.seat and number in deaths:  # a new process took over here
                mover = lobby.mover(entrant, table, target.seat, keys, stored.deal)
            elif table.seat == target.seat:
                with contextlib.suppress(Foul):
                    mover.move(table)
        try:
            table.play(mover.move(table))
        except Foul as foul:
            return target.seat, target.move, foul
    return target.seat, target.move, None
