"""A person in a seat: a mover that waits for a browser."""

import contextlib
import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from helpings.api import one_game
from helpings.core.engine import Engine
from helpings.core.faults import Foul
from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json, Move
from helpings.players.entrant import Entrant
from helpings.players.find import Player, split_label
from helpings.players.host import Host

_PATIENCE = 10  # seconds that a request waits for news, and that the last page waits to be fetched


class Human(Mover):
    """The referee's thread calls `move`, and the server's threads `news` and `answer`.

    All that the browser learns of a game in progress follows from what a hosted player is sent.
    """

    def __init__(self, game: Game, start: Json) -> None:
        self.game = game
        self.start = {key: start[key] for key in ("seat", "size", "points")}
        self.ending: str | None = None  # the replay's page
        self.ending_seen = threading.Event()
        self._changed = threading.Condition()
        self._engine: Engine | None = None  # only while the referee waits for us
        self._asked = 0
        self._move: Move = None
        self._closed = False

    def move(self, engine: Engine, row: int) -> Move:
        with self._changed:
            self._engine, self._asked = engine, self._asked + 1
            self._changed.notify_all()
            while self._engine:
                self._changed.wait(1)  # Windows cannot interrupt an endless wait
            return self._move

    def close(self, ending: str | None = None) -> None:
        with self._changed:
            self.ending, self._engine, self._closed = ending or self.ending, None, True
            self._changed.notify_all()

    def news(self) -> Json:
        """The seat's view if it is asked to move, after a while's wait for that."""
        with self._changed:
            self._changed.wait_for(lambda: self._engine or self._closed, _PATIENCE)
            view = None
            if (engine := self._engine) and self.game.display:
                view = self.game.adapter.to_line(engine.observe(0, 0)[0])
                view |= self.game.display().figures(engine, 0)
            return {"asked": self._asked, "view": view, "over": self.ending is not None}

    def answer(self, asked: int, move: Move) -> str | None:
        """Hand the referee a move, or say why it is refused. A repeated answer is dropped."""
        with self._changed:
            if self._engine and asked == self._asked:
                try:
                    self._engine.check(0, move)
                except Foul as foul:
                    return foul.message
                self._move, self._engine = move, None
                self._changed.notify_all()
            return None


@dataclass(frozen=True, eq=False)
class HumanPlayer(Entrant):
    humans: list[Human] = field(default_factory=list)  # one for each seat that it has taken
    servers: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)
    local = True

    def sit(self, host: Host, start: Json) -> Mover:
        from helpings.web import page, server

        page.display_of(host.game)
        self.humans.append(human := Human(host.game, start))
        page.browse(f"Take seat {start['seat']}", self.servers.enter_context(server.serving(human)))
        return human


def play(game: str, players: Sequence[Player], **options: Any) -> one_game.Result:
    """`helpings.play`, where each PLAYER `human` is a seat in the browser."""
    labels = [split_label(player) for player in players]
    if not any(player == "human" for _, player in labels):
        return one_game.play(game, players, **options)
    from helpings.web import viewer

    person = HumanPlayer("human", "human", "")
    with person.servers:
        seated = [
            (label or "human", person) if who == "human" else given
            for given, (label, who) in zip(players, labels, strict=True)
        ]
        result = one_game.play(game, seated, **options)
        for human in person.humans:
            ending = viewer.view(result.replay, seat=human.start["seat"], at_end=True)
            human.close(ending.html)
        logging.getLogger("helpings").info("To watch it again: %s", ending.cached().as_uri())
        for human in person.humans:
            human.ending_seen.wait(_PATIENCE)
    return result
