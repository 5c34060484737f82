"""Between the line protocol and a Python player."""

from typing import Any

import numpy as np

from helpings.core.errors import Foul, is_whole
from helpings.core.game import Json, Move
from helpings.core.seat import Seat, brief, private
from helpings.icecream.course import CoursePlayer
from helpings.icecream.shape import LENGTH, LETTERS, WIDTH
from helpings.icecream.view import Pass, Scoop, Turn, View

METHODS = ("act", "serve")  # a class with either is a player
_NUMBERS = bytes.maketrans(f".{LETTERS}012345678".encode(), bytes([255, *range(12), *range(9)]))


class Adapter:
    def __init__(self, player: Any, seat: Seat, writable: bool) -> None:
        self._index, self._writable = seat.index, writable
        self._history: tuple[Turn, ...] = ()
        self._bowls = np.zeros((seat.size, len(seat.points)), np.int64)
        self._helpings = np.zeros(seat.size, np.int64)
        self._helpings[seat.index] = 1
        self._player = player(seat) if hasattr(player, "act") else CoursePlayer(player, seat)

    def move(self, message: Json) -> Move:
        move = self._player.act(self._view(message))
        if isinstance(move, Scoop) and is_whole(move.x) and is_whole(move.y):
            return {"scoop": [int(move.x), int(move.y)]}
        if isinstance(move, Pass) and is_whole(move.to):
            return {"pass": int(move.to)}
        expected = "icecream.Scoop(x, y) or icecream.Pass(to), with whole numbers"
        raise Foul("malformed", f"Expected {expected}, not {brief(move)}.", type(move).__name__)

    def _view(self, message: Json) -> View:
        for turn in message["turns"]:
            self._history += (Turn(turn["seat"], tuple(turn["took"])),)
            self._bowls[turn["seat"]] += turn["took"]
            self._helpings[turn["seat"]] += 1
        bowls = self._bowls.copy()
        bowls[self._index] += message["took"]
        text = (message["top"] + message["height"]).encode().translate(_NUMBERS)
        boards = private(np.frombuffer(text, np.int8).reshape(2, LENGTH, WIDTH), self._writable)
        return View(
            top=boards[0],
            height=boards[1],
            room=message["room"],
            bowls=private(bowls, self._writable),
            helpings=private(self._helpings, self._writable),
            history=self._history,
            _spoons=message["spoons"],
            _eligible=message["eligible"],
        )
