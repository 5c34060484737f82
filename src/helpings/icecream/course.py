"""Players in the 2021 course format: `Player(flavor_preference, rng, logger).serve(...)`."""

from typing import Any

import numpy as np

from helpings.core.errors import brief, is_whole
from helpings.core.faults import Foul
from helpings.core.seat import Ints, Seat
from helpings.icecream.constants import DEPTH, MAX_FLAVORS
from helpings.icecream.view import Pass, Scoop, View

# The course numbers flavors from 1 and levels from 0, and has -1 for an empty column.
_FLAVORS = np.array([*range(1, MAX_FLAVORS + 1), -1], np.int64)
_LEVELS = np.arange(-1, DEPTH, dtype=np.int64)


class CoursePlayer:
    """The callbacks are methods, so that one which a player keeps tells of the present."""

    def __init__(self, player: Any, seat: Seat) -> None:
        self._seat, self._class, self._levels = seat, player, _LEVELS
        self._flavors = range(1, len(seat.points) + 1)
        self._first_state: Any = seat.rng.bit_generator.state  # until the first move is made
        self._build()

    def _build(self) -> None:
        liked = (np.argsort(-self._seat.points) + 1).tolist()
        self._player = self._class(liked, self._seat.rng, self._seat.log)

    def get_flavors(self) -> list[int]:
        return list(self._flavors)

    def get_player_count(self) -> int:
        return self._seat.size

    def get_served(self) -> list[dict[int, int]]:
        return [dict(zip(self._flavors, bowl, strict=True)) for bowl in self._view.bowls.tolist()]

    def get_turns_received(self) -> Ints:
        return self._view.helpings.copy()

    def _serve(self) -> Any:
        return self._player.serve(
            _FLAVORS.take(self._view.top),
            self._levels.take(self._view.height),
            self._seat.index,
            self.get_flavors,
            self.get_player_count,
            self.get_served,
            self.get_turns_received,
        )

    def _serve_as_in_2021(self) -> Any:
        """Then, `level == []` was false. Now NumPy raises at it, but Python's own int does not."""
        first_state, self._first_state = self._first_state, None
        try:
            return self._serve()
        except ValueError as error:
            if self._levels is not _LEVELS or "truth value of an empty array" not in str(error):
                raise
        if first_state:  # as if the failed call had not been
            self._seat.rng.bit_generator.state = first_state
            self._build()
        self._levels = _LEVELS.astype(object)
        try:
            return self._serve()
        except BaseException:
            self._levels = _LEVELS
            raise

    def act(self, view: View) -> Scoop | Pass:
        self._view = view
        answer = self._serve_as_in_2021()
        if isinstance(answer, dict):
            action, values = answer.get("action"), answer.get("values")
            if action == "pass" and is_whole(values):
                return Pass(answer["values"])
            is_pair = isinstance(values, (tuple, list, np.ndarray)) and len(values) == 2
            if action == "scoop" and is_pair and all(map(is_whole, answer["values"])):
                return Scoop(*answer["values"])
        expected = '{"action": "scoop", "values": (i, j)} or {"action": "pass", "values": i}'
        raise Foul("malformed", f"Expected {expected}, with whole numbers, not {brief(answer)}.")
