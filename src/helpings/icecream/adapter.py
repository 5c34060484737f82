"""Between the engine and a Python player."""

from typing import Any

import numpy as np

from helpings.core.errors import brief, is_whole
from helpings.core.faults import Foul
from helpings.core.seat import Adapter, Json, Move, Seat
from helpings.icecream import view
from helpings.icecream.constants import COLUMNS, LETTERS, PASS, SPOON_XS, SPOON_YS, TURNS
from helpings.icecream.course import CoursePlayer
from helpings.icecream.view import Earlier, Pass, Scoop, Turn, View

# On the line a board is a text: a symbol for each number from 0, and a dot for -1.
_LETTERS, _HEX = (text.encode().ljust(256, b".") for text in (LETTERS, "0123456789abcdef"))


class IceCreamAdapter(Adapter):
    methods = ("act", "serve")

    def __init__(self, player: Any, seat: Seat, writable: bool) -> None:
        bowls = np.zeros((seat.size, len(seat.points)), np.int64)
        helpings = (np.arange(seat.size) == seat.index).astype(np.int64)
        self._earlier, self._writable = Earlier(seat.index, (), bowls, helpings), writable
        self._player = player(seat) if hasattr(player, "act") else CoursePlayer(player, seat)

    def move(self, observation: bytes) -> Move:
        if len(observation) > view.ELIGIBLE + observation[view.SIZE]:
            self._catch_up(view.new_turns(observation))
        move = self._player.act(View(observation, self._earlier, self._writable))
        if isinstance(move, Scoop):
            x, y = move
            if type(x) is type(y) is int or (is_whole(x) and is_whole(y)):
                x, y = int(x), int(y)
                is_inside = 0 <= x < SPOON_XS and 0 <= y < SPOON_YS
                return x * SPOON_YS + y if is_inside else {"scoop": [x, y]}
        if isinstance(move, Pass) and is_whole(move.to):
            return PASS + to if 0 <= (to := int(move.to)) < TURNS else {"pass": to}
        expected = "icecream.Scoop(x, y) or icecream.Pass(to), with whole numbers"
        message = f"Expected {expected}, not {brief(move)}."
        if type(move) in (tuple, list, np.ndarray):  # as NumPy's `choice` makes of a Scoop
            message += " For a spoonful at those numbers, return icecream.Scoop(*numbers)."
        raise Foul("malformed", message, type(move).__name__)

    @staticmethod
    def to_line(observation: bytes) -> Json:
        return {
            "top": observation[:COLUMNS].translate(_LETTERS).decode(),
            "height": observation[view.HEIGHT : view.TOOK].translate(_HEX).decode(),
            "spoons": observation[view.SPOONS : view.ELIGIBLE].translate(_HEX).decode(),
            "room": observation[view.ROOM],
            "eligible": view.eligible(observation),
            "took": list(observation[view.TOOK : view.TOOK + observation[view.FLAVORS]]),
            "turns": [turn._asdict() for turn in view.new_turns(observation)],
        }

    def _catch_up(self, turns: list[Turn]) -> None:
        """New arrays, so that a view which a player has kept stays as it was."""
        seat, history, bowls, helpings = self._earlier
        bowls, helpings = bowls.copy(), helpings.copy()
        for turn in turns:
            bowls[turn.seat] += turn.took
            helpings[turn.seat] += 1
        self._earlier = Earlier(seat, (*history, *turns), bowls, helpings)
