"""Between the engine and a Python player."""

from typing import Any, ClassVar

import numpy as np

from helpings.core.errors import brief
from helpings.core.faults import Foul
from helpings.core.seat import Adapter, Json, Move, Seat
from helpings.fruit.constants import FRUITS
from helpings.fruit.view import View


class FruitAdapter(Adapter):
    compiled: ClassVar = {"dish": "helpings.fruit.dishing"}

    def __init__(self, player: Any, seat: Seat, writable: bool) -> None:
        self._writable = writable
        self._seen, self._which = np.empty((seat.size + 1, FRUITS), np.int64), list[Any]()
        self._player = player(seat)

    def move(self, observation: Json) -> Move:
        seen, which = self._seen, self._which
        for entry in observation["seen"]:
            seen[len(which)] = entry["bowl"]
            which.append((entry["helping"], entry["number"]))
        keep = self._player.act(
            View(seen[: len(which)], which, observation["left"], self._writable)
        )
        if isinstance(keep, (bool, np.bool_)):
            return bool(keep)
        expected = "True to keep the bowl or False to pass it"
        raise Foul("malformed", f"Expected {expected}, not {brief(keep)}.", type(keep).__name__)
