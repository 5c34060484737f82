"""Between the line protocol and a Python player."""

from typing import Any

import numpy as np

from helpings.core.errors import Foul, is_whole
from helpings.core.game import Json, Move
from helpings.core.seat import Seat, brief
from helpings.icecream.course import CoursePlayer
from helpings.icecream.view import Earlier, Pass, Scoop, Turn, View

METHODS = ("act", "serve")  # a class with either is a player


class Adapter:
    def __init__(self, player: Any, seat: Seat, writable: bool) -> None:
        bowls = np.zeros((seat.size, len(seat.points)), np.int64)
        helpings = (np.arange(seat.size) == seat.index).astype(np.int64)
        self._earlier, self._writable = Earlier(seat.index, (), bowls, helpings), writable
        self._player = player(seat) if hasattr(player, "act") else CoursePlayer(player, seat)

    def move(self, message: Json) -> Move:
        if message["turns"]:
            self._catch_up([Turn(turn["seat"], tuple(turn["took"])) for turn in message["turns"]])
        move = self._player.act(View(message, self._earlier, self._writable))
        if isinstance(move, Scoop) and is_whole(move.x) and is_whole(move.y):
            return {"scoop": [int(move.x), int(move.y)]}
        if isinstance(move, Pass) and is_whole(move.to):
            return {"pass": int(move.to)}
        expected = "icecream.Scoop(x, y) or icecream.Pass(to), with whole numbers"
        raise Foul("malformed", f"Expected {expected}, not {brief(move)}.", type(move).__name__)

    def _catch_up(self, turns: list[Turn]) -> None:
        """New arrays, so that a view which a player has kept stays as it was."""
        seat, history, bowls, helpings = self._earlier
        bowls, helpings = bowls.copy(), helpings.copy()
        for turn in turns:
            bowls[turn.seat] += turn.took
            helpings[turn.seat] += 1
        self._earlier = Earlier(seat, (*history, *turns), bowls, helpings)
