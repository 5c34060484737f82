"""Between the engine and a Python player."""

import string
from typing import Any

import numpy as np

from helpings.core.errors import brief, is_whole
from helpings.core.faults import Foul
from helpings.core.seat import Adapter, Json, Move, Seat
from helpings.icecream.constants import LENGTH, LETTERS, PASS, WIDTH
from helpings.icecream.course import CoursePlayer
from helpings.icecream.view import Earlier, Pass, Scoop, Turn, View


def _board(name: str, shape: tuple[int, ...], symbols: str) -> tuple[Any, ...]:
    """On the line a board is a text: a symbol for each number from 0, and a dot for -1."""
    numbers, text = bytes([*range(len(symbols)), 255]), f"{symbols}.".encode()
    return name, shape, bytes.maketrans(numbers, text), bytes.maketrans(text, numbers)


_BOARDS = (
    _board("top", (LENGTH, WIDTH), LETTERS),
    _board("height", (LENGTH, WIDTH), string.hexdigits[:16]),
    _board("spoons", (PASS,), string.hexdigits[:16]),
)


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
        if isinstance(move, Scoop) and is_whole(move.x) and is_whole(move.y):
            return {"scoop": [int(move.x), int(move.y)]}
        if isinstance(move, Pass) and is_whole(move.to):
            return {"pass": int(move.to)}
        expected = "icecream.Scoop(x, y) or icecream.Pass(to), with whole numbers"
        raise Foul("malformed", f"Expected {expected}, not {brief(move)}.", type(move).__name__)

    @staticmethod
    def to_line(observation: Json) -> Json:
        for name, _, to_text, _ in _BOARDS:
            observation[name] = observation[name].tobytes().translate(to_text).decode()
        return observation

    @staticmethod
    def from_line(message: Json) -> Json:
        for name, shape, _, from_text in _BOARDS:
            message[name] = np.ndarray(shape, np.int8, message[name].encode().translate(from_text))
        return message

    def _catch_up(self, turns: list[Turn]) -> None:
        """New arrays, so that a view which a player has kept stays as it was."""
        seat, history, bowls, helpings = self._earlier
        bowls, helpings = bowls.copy(), helpings.copy()
        for turn in turns:
            bowls[turn.seat] += turn.took
            helpings[turn.seat] += 1
        self._earlier = Earlier(seat, (*history, *turns), bowls, helpings)
