"""What a game's engine adds for the RL environments."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpings.core.engine import OUTSIDER, Engine
from helpings.core.seat import Floats, Ints


class LearningEngine(Engine):
    """Its outsiders are learners. `seats` [row] or [row, i] says which of them are meant."""

    layout: dict[str, tuple[int, ...]]  # the parts of an observation, in order, with their shapes
    choices: int  # how many actions a learner has

    def __init__(self, spec: Sequence[float], count: int = 1) -> None:
        super().__init__(spec, count)
        self.faulted = np.zeros(count, bool)  # whether the learner's last choice was a fault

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
    def render(self, row: int, as_text: bool) -> Any:
        """The game as a spectator sees it: text, or an RGB image."""
