"""A person in a seat: a mover that waits for a browser."""

import contextlib
import logging
import threading
from collections.abc import Sequence
from typing import Any

from helpings import games, single
from helpings.core.errors import Foul
from helpings.core.game import Json, Move, Table
from helpings.hosting.entrants import Entrant, Player, split_label

_PATIENCE = 10  # seconds that a request waits for news, and that the last page waits to be fetched


class Human:
    """The referee's thread calls `move`, and the server's threads `news` and `answer`.

    All that the browser learns of a game in progress is what any hosted player is sent.
    """

    seconds, out = 0.0, False

    def __init__(self, start: Json) -> None:
        self.start = {key: start[key] for key in ("seat", "size", "points")}
        self.ending: str | None = None  # the replay's page
        self.ending_seen = threading.Event()
        self._changed = threading.Condition()
        self._table: Table | None = None  # only while the referee waits for us
        self._asked = 0
        self._move: Move = None
        self._closed = False

    def move(self, table: Table) -> Move:
        with self._changed:
            self._table, self._asked = table, self._asked + 1
            self._changed.notify_all()
            while self._table:
                self._changed.wait(1)  # Windows cannot interrupt an endless wait
            return self._move

    def said(self) -> str:
        return ""

    def leave(self) -> None:
        pass

    def close(self, ending: str | None = None) -> None:
        with self._changed:
            self.ending, self._table, self._closed = ending or self.ending, None, True
            self._changed.notify_all()

    def news(self) -> Json:
        """The seat's view if it is asked to move, after a while's wait for that."""
        with self._changed:
            self._changed.wait_for(lambda: self._table or self._closed, _PATIENCE)
            view = self._table.message(0)[0] if self._table else None
            return {"asked": self._asked, "view": view, "over": self.ending is not None}

    def answer(self, asked: int, move: Move) -> str | None:
        """Hand the referee a move, or say why it is refused. A repeated answer is dropped."""
        with self._changed:
            if self._table and asked == self._asked:
                try:
                    self._table.check(move)
                except Foul as foul:
                    return foul.message
                self._move, self._table = move, None
                self._changed.notify_all()
            return None


def play(game: str, players: Sequence[Player], **options: Any) -> single.Result:
    """`helpings.play`, where each PLAYER `human` is a seat in the browser."""
    labels = [split_label(player) for player in players]
    if not any(player == "human" for _, player in labels):
        return single.play(game, players, **options)
    from helpings.web import page, server, viewer

    humans: list[Human] = []
    with contextlib.ExitStack() as stack:

        def seat(start: Json) -> Human:
            humans.append(human := Human(start))
            address = stack.enter_context(server.serving(games.load(game), human))
            page.browse(f"Take seat {start['seat']}", address)
            return human

        seated = [
            Entrant(label or "human", "local", "human", "", seat=seat) if who == "human" else given
            for given, (label, who) in zip(players, labels, strict=True)
        ]
        result = single.play(game, seated, **options)
        for human in humans:
            ending = viewer.view(result.replay, seat=human.start["seat"], at_end=True)
            human.close(ending.html)
        logging.getLogger("helpings").info("To watch it again: %s", ending.cached().as_uri())
        for human in humans:
            human.ending_seen.wait(_PATIENCE)
    return result
