"""Between the engine and a Python player."""

from typing import Any

import numpy as np

from helpings.core.errors import brief, is_whole
from helpings.core.faults import Foul
from helpings.core.seat import Adapter, Json, Move, Seat
from helpings.icecream.constants import LETTERS
from helpings.icecream.course import CoursePlayer
from helpings.icecream.view import Earlier, Pass, Scoop, Turn, View


def _tables(symbols: str) -> tuple[bytes, bytes]:
    """On the line a board is a text: a symbol for each number from 0, and a dot for -1."""
    numbers, text = bytes([*range(len(symbols)), 255]), f"{symbols}.".encode()
    return bytes.maketrans(numbers, text), bytes.maketrans(text, numbers)


(_TO_LETTERS, _FROM_LETTERS), (_TO_HEX, _FROM_HEX) = _tables(LETTERS), _tables("0123456789abcdef")


class IceCreamAdapter(Adapter):
    methods = ("act", "serve")

    def __init__(self, player: Any, seat: Seat, writable: bool) -> None:
        bowls = np.zeros((seat.size, len(seat.points)), np.int64)
        helpings = (np.arange(seat.size) == seat.index).astype(np.int64)
        self._earlier, self._writable = Earlier(seat.index, (), bowls, helpings), writable
        self._player = player(seat) if hasattr(player, "act") else CoursePlayer(player, seat)

    def move(self, observation: Json) -> Move:
        if observation["turns"]:
            self._catch_up(
                [Turn(turn["seat"], tuple(turn["took"])) for turn in observation["turns"]]
            )
        move = self._player.act(View(observation, self._earlier, self._writable))
        if isinstance(move, Scoop):
            x, y = move
            if type(x) is type(y) is int or (is_whole(x) and is_whole(y)):
                return {"scoop": [int(x), int(y)]}
        if isinstance(move, Pass) and is_whole(move.to):
            return {"pass": int(move.to)}
        expected = "icecream.Scoop(x, y) or icecream.Pass(to), with whole numbers"
        raise Foul("malformed", f"Expected {expected}, not {brief(move)}.", type(move).__name__)

    @staticmethod
    def to_line(observation: Json) -> Json:
        observation["top"] = observation["top"].translate(_TO_LETTERS).decode()
        observation["height"] = observation["height"].translate(_TO_HEX).decode()
        observation["spoons"] = observation["spoons"].translate(_TO_HEX).decode()
        return observation

    @staticmethod
    def from_line(message: Json) -> Json:
        message["top"] = message["top"].encode().translate(_FROM_LETTERS)
        message["height"] = message["height"].encode().translate(_FROM_HEX)
        message["spoons"] = message["spoons"].encode().translate(_FROM_HEX)
        return message

    def _catch_up(self, turns: list[Turn]) -> None:
        """New arrays, so that a view which a player has kept stays as it was."""
        seat, history, bowls, helpings = self._earlier
        bowls, helpings = bowls.copy(), helpings.copy()
        for turn in turns:
            bowls[turn.seat] += turn.took
            helpings[turn.seat] += 1
        self._earlier = Earlier(seat, (*history, *turns), bowls, helpings)
