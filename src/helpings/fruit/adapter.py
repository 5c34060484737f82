"""Between the engine and a Python player."""

import struct
from typing import Any, ClassVar

import numpy as np

from helpings.core.errors import brief
from helpings.core.faults import Foul
from helpings.core.seat import Adapter, Json, Move, Seat
from helpings.fruit.constants import FRUITS, KEEP, PASS
from helpings.fruit.view import BOWL_BYTES, HEAD, WHICH_BYTES, View

_head, _bowl, _which = (struct.Struct(f"{count}q") for count in (HEAD, FRUITS, 2))


def _new_bowls(observation: bytes) -> tuple[bytes, bytes]:
    """Their fruits, and their helpings and numbers."""
    count = (len(observation) - _head.size) // (BOWL_BYTES + WHICH_BYTES)
    middle = _head.size + count * BOWL_BYTES
    return observation[_head.size : middle], observation[middle:]


class FruitAdapter(Adapter):
    compiled: ClassVar = {"dish": "helpings.fruit.dishing"}

    def __init__(self, player: Any, seat: Seat, writable: bool) -> None:
        self._writable, self._bowls, self._which = writable, b"", b""
        self._player = player(seat)

    def move(self, observation: bytes) -> Move:
        helping, left, _, _ = _head.unpack_from(observation)
        bowls, which = _new_bowls(observation)
        self._bowls += bowls
        self._which += which
        keep = self._player.act(View(self._bowls, self._which, helping, left, self._writable))
        if isinstance(keep, (bool, np.bool_)):
            return KEEP if keep else PASS
        expected = "True to keep the bowl or False to pass it"
        raise Foul("malformed", f"Expected {expected}, not {brief(keep)}.", type(keep).__name__)

    @staticmethod
    def to_line(observation: bytes) -> Json:
        helping, left, *kept = _head.unpack_from(observation)
        bowls, which = _new_bowls(observation)
        pairs = zip(_which.iter_unpack(which), _bowl.iter_unpack(bowls), strict=True)
        seen = [{"helping": its, "number": number, "bowl": bowl} for (its, number), bowl in pairs]
        bowl = seen[-1]["bowl"]
        return {"helping": helping, "left": left, "bowl": bowl, "kept": kept, "seen": seen}
