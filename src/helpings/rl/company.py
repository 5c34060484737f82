"""The other seats of an environment: built-ins, any other PLAYER, or a batched policy."""

import contextlib
import copy
import functools
import logging
import weakref
from collections.abc import Callable, Sequence
from typing import Any, Self

from helpings.core.engine import FORFEIT, OUTSIDER
from helpings.core.errors import UsageError
from helpings.core.faults import Foul
from helpings.core.game import Game
from helpings.core.learning import LearningEngine
from helpings.core.referee import Mover, penalise
from helpings.core.seat import Ints
from helpings.players import roster
from helpings.players.classes import LocalMover
from helpings.players.entrant import Entrant
from helpings.players.host import Host
from helpings.sandbox.launch import most_processes
from helpings.sandbox.limits import Limits

Policy = Callable[[Any, Any], Any]  # from observations and masks to actions, a row for each


def _is_policy(given: Any) -> bool:
    return callable(given) and not isinstance(
        given.func if isinstance(given, functools.partial) else given, type
    )


class Company:
    """Built-ins are moved by the engine. The rest are moved from here."""

    def __init__(self, game: Game, given: Sequence[Any], seats: int) -> None:
        """`seats` is how many it has over all the games."""
        self.members: list[Entrant | Policy] = list(given)
        self._host: Host | None = None
        self._users: list[None] = []  # of the host: this company and its copies
        self._movers: dict[int, dict[int, Mover]] = {}  # by row and seat
        self._reported: set[str] = set()
        players = [i for i, each in enumerate(given) if not _is_policy(each)]
        with contextlib.ExitStack() as stack:
            host = stack.enter_context(Host(game, Limits()))
            entrants = roster.seated(host, [given[i] for i in players])
            for i, entrant in zip(players, entrants, strict=True):
                self.members[i] = entrant
                if entrant.hosted and seats > (most := most_processes()):
                    raise UsageError(
                        f"{entrant.name} needs a process for each seat, and {seats:,} is more than "
                        f"{most:,}. Use fewer environments, or give a class or a batched policy."
                    )
            if any(entrant.builtin == OUTSIDER for entrant in entrants):
                stack.pop_all()
                self._use(host)
        self.builtins = [m.builtin if isinstance(m, Entrant) else OUTSIDER for m in self.members]

    def _use(self, host: Host) -> None:
        self._host = host
        self._users.append(None)
        self._release = weakref.finalize(self, _release, self._movers, self._users, host)

    def close(self) -> None:
        if self._host:
            self._release()

    def __getstate__(self) -> dict[str, Any]:
        if self._host:
            raise UsageError("An environment can be pickled only with built-ins and policies.")
        return vars(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """The copy shares the members. A process cannot be copied, so its seat starts anew."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._movers = {
            row: {seat: copy.deepcopy(m) for seat, m in own.items() if isinstance(m, LocalMover)}
            for row, own in self._movers.items()
        }
        if self._host:
            twin._use(self._host)
        return twin

    def leave(self, rows: Ints) -> None:
        _leave({row: self._movers.pop(row, {}) for row in rows.tolist()} if self._movers else {})

    def move(self, member: int, engine: LearningEngine, rows: Ints) -> None:
        """Set the actions of a member that is not a policy, in the games that wait for it."""
        entrant = self.members[member]
        assert self._host and isinstance(entrant, Entrant)
        for row in rows.tolist():
            movers, seat = self._movers.setdefault(row, {}), engine.movers.item(row)
            if seat not in movers:
                movers[seat] = self._host.sit(entrant, engine, seat, row)
            mover, engine.actions[row] = movers[seat], FORFEIT
            try:
                if not mover.out:
                    engine.actions[row] = engine.allowed(row, mover.move(engine, row))
            except Foul as foul:
                penalise(mover, engine, row, foul)
            mover.log = ""
            if (faults := engine.faults.pop(row, None)) and entrant.name not in self._reported:
                self._reported.add(entrant.name)
                notice = "%s, in the company, made a fault. Later ones are not reported. %s"
                logging.getLogger("helpings").warning(notice, entrant.name, faults[0].message)


def _release(movers: dict[int, dict[int, Mover]], users: list[None], host: Host) -> None:
    _leave(movers)
    users.pop()
    if not users:
        host.close()


def _leave(movers: dict[int, dict[int, Mover]]) -> None:
    while movers:
        for mover in movers.popitem()[1].values():
            mover.leave()
