"""A person in a seat: a mover that waits for a browser."""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from helpings.api import one_game
from helpings.core.engine import Engine
from helpings.core.faults import Foul
from helpings.core.game import Game
from helpings.core.referee import Mover
from helpings.core.seat import Json, Move
from helpings.players.entrant import Entrant
from helpings.players.find import Player, split_label
from helpings.players.host import Host

# In seconds. A page asks for news again at once, so one that is silent for longer has been closed.
_PATIENCE = 2
_MOMENT = 0.3  # that the others may take without the page saying that it waits

Rest = Literal["turn", "game"]


class Human(Mover):
    """The referee's thread calls `move`, and the server's threads `news` and `answer`.

    All that the browser learns of a game in progress follows from what a hosted player is sent.
    """

    def __init__(self, game: Game, start: Json) -> None:
        from helpings.web.page import display_of

        self.game, self.start, self._display = game, start, display_of(game)
        self.ending: str | None = None  # the replay's page
        self.ending_seen = threading.Event()
        self.last_heard = time.monotonic()
        self._changed = threading.Condition()
        self._engine: Engine | None = None  # only while the referee waits for us
        self._view: Json | None = None  # the last that it was asked about
        self._asked = 0
        self._action = 0
        self._handed_over: Rest | None = None
        self._closed = False

    def move(self, engine: Engine, row: int) -> int:
        figures = self._display.figures(engine, row)
        with self._changed:
            if self._handed_over == "turn" and self._view and self._view["turn"] != figures["turn"]:
                self._handed_over = None
            if not self._handed_over:
                self._view = self.game.adapter.to_line(engine.observe(row, 0)[0]) | figures
                self._engine, self._asked = engine, self._asked + 1
                self._changed.notify_all()
            while self._engine:
                self._changed.wait(1)  # Windows cannot interrupt an endless wait
            if self._handed_over:
                return engine.advice(row, self.game.builtin(self.game.champion))
            return self._action

    def close(self, ending: str | None = None) -> None:
        with self._changed:
            self.ending, self._engine, self._closed = ending or self.ending, None, True
            self._changed.notify_all()

    def _state(self) -> str:
        if self._closed:
            return "stopped" if self.ending is None else "over"
        return f"asked {self._asked}" if self._engine else "waiting"

    def news(self, known: str) -> Json:
        """After a while's wait for the state to differ from the one that the page knows."""
        with self._changed:
            self.last_heard = time.monotonic()
            self._changed.wait_for(lambda: self._state() != known, _PATIENCE)
            self._changed.wait_for(lambda: self._state() != "waiting", _MOMENT)
            return {"state": self._state(), "asked": self._asked, "view": self._view}

    def answer(self, asked: int, move: Move, rest: Rest | None) -> str | None:
        """Hand the referee a move, or the champion the `rest`. Or else say why it is refused."""
        with self._changed:
            if not (self._engine and asked == self._asked):
                return "That question had been answered already, perhaps in another tab."
            try:
                if not rest:
                    self._action = self._engine.check(0, move)
            except Foul as foul:
                return foul.message
            self._handed_over, self._engine = rest, None
            self._changed.notify_all()
            return None


@dataclass(frozen=True, eq=False)
class HumanPlayer(Entrant):
    shared: bool = False  # several people play, perhaps in one browser
    humans: list[Human] = field(default_factory=list)  # one for each seat that it has taken
    servers: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)
    local = True

    def sit(self, host: Host, start: Json) -> Mover:
        from helpings.web import page, server

        told = {key: start[key] for key in ("seat", "size", "points")}
        human = Human(host.game, told | {"name": self.name, "shared": self.shared})
        self.humans.append(human)
        page.browse(f"Take seat {start['seat']}", self.servers.enter_context(server.serving(human)))
        return human


@contextlib.contextmanager
def playing(game: str, players: Sequence[Player], **options: Any) -> Iterator[one_game.Result]:
    """`helpings.play`, where each PLAYER `human` is a seat in the browser.

    Their pages get the replay only after the block, so that no browser can hold up the result.
    """
    labels = [split_label(player) for player in players]
    if not (people := sum(player == "human" for _, player in labels)):
        yield one_game.play(game, players, **options)
        return
    from helpings.web import viewer

    person = HumanPlayer("human", "human", "", shared=people > 1)
    with person.servers:
        seated = [
            (label or "human", person) if who == "human" else given
            for given, (label, who) in zip(players, labels, strict=True)
        ]
        yield (result := one_game.play(game, seated, **options))
        for human in person.humans:
            ending = viewer.view(result.replay, seat=human.start["seat"], at_end=True)
            human.close(ending.html)
        logging.getLogger("helpings").info("To watch it again: %s", ending.cached().as_uri())
        for human in person.humans:
            while time.monotonic() < human.last_heard + 2 * _PATIENCE:
                if human.ending_seen.wait(0.1):
                    break
