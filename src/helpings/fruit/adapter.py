"""Between the line protocol and a Python player."""

from typing import Any

import numpy as np

from helpings.core.errors import Foul
from helpings.core.game import Json, Move
from helpings.core.seat import Seat, brief, private
from helpings.fruit.shape import FRUITS
from helpings.fruit.view import View

METHODS = ("act",)  # a class with one of these is a player


class Adapter:
    def __init__(self, player: Any, seat: Seat, writable: bool) -> None:
        self._writable = writable
        self._seen = np.empty((seat.size + 1, 2 + FRUITS), np.int64)
        self._count = 0
        self._player = player(seat)

    def move(self, message: Json) -> Move:
        for entry in message["seen"]:
            self._seen[self._count] = entry["helping"], entry["number"], *entry["bowl"]
            self._count += 1
        seen = private(self._seen[: self._count], self._writable)
        view = View(
            bowl=private(message["bowl"], self._writable),
            helping=message["helping"],
            left=message["left"],
            seen=seen[:, 2:],
            seen_helping=seen[:, 0],
            seen_number=seen[:, 1],
        )
        keep = self._player.act(view)
        if isinstance(keep, bool | np.bool_):
            return bool(keep)
        expected = "True to keep the bowl or False to pass it"
        raise Foul("malformed", f"Expected {expected}, not {brief(keep)}.", type(keep).__name__)
