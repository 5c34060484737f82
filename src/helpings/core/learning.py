"""What a game's engine adds for the RL environments."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpings.core.engine import OUTSIDER, Engine
from helpings.core.errors import UsageError
from helpings.core.seat import Floats, Ints


class LearningEngine(Engine):
    """Its outsiders are learners. `seats` [row] or [row, i] says which of them are meant."""

    layout: dict[str, tuple[int, ...]]  # the parts of an observation, in order, with their shapes
    choices: int  # how many actions a learner has
    _dealt: NDArray[Any]  # holds the last deal

    def __init__(self, spec: Sequence[float], count: int = 1) -> None:
        super().__init__(spec, count)
        self.faulted = np.zeros(count, bool)  # whether the learner's last choice was a fault

    def reset_to(self, rows: Ints, deal: object) -> None:
        """Begin new games on a deal from a file."""
        given = self._read_deal(deal)
        if not np.array_equal(given.spec, self.spec[: len(given.spec)]):
            raise UsageError("The deal is of another size or setting than this environment.")
        self._dealt[0], self.same_deal[rows] = given._dealt[0], True
        self.reset(rows)
        self.same_deal[rows] = False

    def _blame(self, rows: Ints) -> None:
        """A learner's fault gets no message: a new policy makes them by the million."""
        learners = self.lineups[rows, self.movers[rows]] == OUTSIDER
        self.faulted[rows[learners]] = True
        super()._blame(rows[~learners])

    @abstractmethod
    def choose(self, rows: Ints, choices: Ints) -> None:
        """Set `actions` from the learners' choices, which may be any numbers at all."""

    @abstractmethod
    def encode(self, rows: Ints, seats: Ints, out: NDArray[Any], masks: NDArray[Any]) -> None:
        """Fill in what the seats observe, and which choices they have."""

    @abstractmethod
    def earned(self, rows: Ints, seats: Ints, out: Floats) -> None:
        """Fill in the sum of each seat's rewards so far. At the end it is the score."""

    @abstractmethod
    def state(self) -> dict[str, NDArray[Any]]:
        """All that is true of the games, hidden or not, in parts [row, ...] from 0 to 1."""

    @abstractmethod
    def redraw(self, row: int, rng: np.random.Generator) -> None:
        """Draw afresh all that the mover cannot see. The built-ins start anew from `keys`."""

    @abstractmethod
    def render(self, row: int, as_text: bool) -> Any:
        """The game as a spectator sees it: text, or an RGB image."""
