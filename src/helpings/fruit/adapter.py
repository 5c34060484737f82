"""Between the engine and a Python player."""

import struct
from typing import Any, ClassVar

import numpy as np

from helpings.core.errors import brief
from helpings.core.faults import Foul
from helpings.core.seat import Adapter, Json, Move, Seat
from helpings.fruit.constants import KEEP, PASS
from helpings.fruit.view import HEAD, ROW, View

_head, _row = struct.Struct(f"{HEAD}h"), struct.Struct(f"{ROW}h")


class FruitAdapter(Adapter):
    compiled: ClassVar = {"dish": "helpings.fruit.dishing"}

    def __init__(self, player: Any, seat: Seat, writable: bool) -> None:
        self._writable, self._rows = writable, b""
        self._player = player(seat)

    def move(self, observation: bytes) -> Move:
        self._rows += observation[_head.size :]
        keep = self._player.act(View(self._rows, _head.unpack_from(observation)[0], self._writable))
        if isinstance(keep, (bool, np.bool_)):
            return KEEP if keep else PASS
        expected = "True to keep the bowl or False to pass it"
        raise Foul("malformed", f"Expected {expected}, not {brief(keep)}.", type(keep).__name__)

    @staticmethod
    def to_line(observation: bytes) -> Json:
        left, *kept = _head.unpack_from(observation)
        seen = [
            {"helping": row[0], "number": row[1], "bowl": row[2:]}
            for row in _row.iter_unpack(observation[_head.size :])
        ]
        helping, bowl = seen[-1]["helping"], seen[-1]["bowl"]
        return {"helping": helping, "left": left, "bowl": bowl, "kept": kept, "seen": seen}
