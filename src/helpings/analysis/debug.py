"""Showing a player the views of a stored game again, to meet its fault under a debugger."""

import contextlib
import logging

from helpings.analysis.results import Results
from helpings.core.errors import UsageError, whole
from helpings.core.faults import Foul
from helpings.players import roster
from helpings.players.find import Player
from helpings.players.host import Host
from helpings.sandbox.limits import Limits


def replay_fault(
    results: Results, game: int, seat: int | None, move: int | None, player: Player | None
) -> tuple[int, int, Foul | None]:
    """Give a seat's player each view that it had, up to its first fault or to `move`.

    Returns that fault's seat and move, and the fault that the player makes there now, if any.
    """
    plan, stored = results.plan, results.stored(game)
    _, engine, record, _, notes = stored.recording
    if seat is not None:
        whole("The seat", seat, 0, stored.setting.size - 1)
    faults = [f for f in notes.faults if seat in (None, f.seat) and move in (None, f.move)]
    if not faults:
        raise UsageError(f"Game {game} has no such fault. List them with: helpings faults DIR")
    target = faults[0]
    deaths = {f.move for f in notes.faults if f.kind in ("timeout", "died")}
    entry = (plan.players + plan.company)[stored.entries[target.seat]]
    with Host(results.game, Limits(plan.time_limit, plan.memory_limit), debug=True) as host:
        try:
            [entrant] = roster.seated(host, [player or entry.source])
        except UsageError as error:
            raise UsageError(f"{error} To use other code, add --player.") from None
        log = logging.getLogger("helpings")
        log.info("Replaying a fault of %s: %s. %s", entry.name, target.kind, target.message)
        if not entry.version.startswith(entrant.version):
            log.info("%s has changed since this game.", entry.name)
        mover = host.sit(entrant, engine, target.seat)
        for number, _ in enumerate(engine.walk(record)):
            if number == target.move:
                break
            if engine.movers[0] == target.seat and number in deaths:  # a new process took over here
                mover = host.sit(entrant, engine, target.seat)
            elif engine.movers[0] == target.seat:
                with contextlib.suppress(Foul):
                    mover.move(engine, 0)
        try:
            engine.check(0, mover.move(engine, 0))
        except Foul as foul:
            return target.seat, target.move, foul
    return target.seat, target.move, None
