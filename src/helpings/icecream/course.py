"""Players in the 2021 course format: `Player(flavor_preference, rng, logger).serve(...)`."""

from typing import Any

import numpy as np

from helpings.core.errors import brief, is_whole
from helpings.core.faults import Foul
from helpings.core.seat import Seat
from helpings.icecream.constants import DEPTH, MAX_FLAVORS
from helpings.icecream.view import Pass, Scoop, View

# The course numbers flavors from 1 and levels from 0, and has -1 for an empty column.
_FLAVORS = np.array([*range(1, MAX_FLAVORS + 1), -1], np.int64)
# One entry compares a level with a list. Today's NumPy raises at that; an int does not.
_LEVELS = np.array(range(-1, DEPTH), object)


class CoursePlayer:
    def __init__(self, player: Any, seat: Seat) -> None:
        self._seat = seat
        self._flavors = range(1, len(seat.points) + 1)
        self._player = player((np.argsort(-seat.points) + 1).tolist(), seat.rng, seat.log)

    def act(self, view: View) -> Scoop | Pass:
        answer = self._player.serve(
            _FLAVORS.take(view.top),
            _LEVELS.take(view.height),
            self._seat.index,
            lambda: list(self._flavors),
            lambda: self._seat.size,
            lambda: [dict(zip(self._flavors, bowl, strict=True)) for bowl in view.bowls.tolist()],
            lambda: view.helpings.copy(),
        )
        if isinstance(answer, dict):
            action, values = answer.get("action"), answer.get("values")
            if action == "pass" and is_whole(values):
                return Pass(answer["values"])
            is_pair = isinstance(values, (tuple, list, np.ndarray)) and len(values) == 2
            if action == "scoop" and is_pair and all(map(is_whole, answer["values"])):
                return Scoop(*answer["values"])
        expected = '{"action": "scoop", "values": (i, j)} or {"action": "pass", "values": i}'
        raise Foul("malformed", f"Expected {expected}, with whole numbers, not {brief(answer)}.")
