"""Between the engine and a Python player."""

from typing import Any

import numpy as np

from helpings.core.errors import brief
from helpings.core.faults import Foul
from helpings.core.seat import Adapter, Json, Move, Seat, private
from helpings.fruit.constants import FRUITS
from helpings.fruit.view import View


class FruitAdapter(Adapter):
    def __init__(self, player: Any, seat: Seat, writable: bool) -> None:
        self._writable = writable
        self._seen = np.empty((seat.size + 1, 2 + FRUITS), np.int64)
        self._count = 0
        self._player = player(seat)

    def move(self, observation: Json) -> Move:
        for entry in observation["seen"]:
            self._seen[self._count] = entry["helping"], entry["number"], *entry["bowl"]
            self._count += 1
        seen = private(self._seen[: self._count], self._writable)
        view = View(
            bowl=private(observation["bowl"], self._writable),
            helping=observation["helping"],
            left=observation["left"],
            seen=seen[:, 2:],
            seen_helping=seen[:, 0],
            seen_number=seen[:, 1],
        )
        keep = self._player.act(view)
        if isinstance(keep, bool | np.bool_):
            return bool(keep)
        expected = "True to keep the bowl or False to pass it"
        raise Foul("malformed", f"Expected {expected}, not {brief(keep)}.", type(keep).__name__)
