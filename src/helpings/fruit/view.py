"""What a Python player sees."""

import numpy as np

from helpings.core.seat import Ints, lazy, private
from helpings.fruit.constants import FRUITS

# An observation is 16-bit numbers. Its head has `left` and the seat's two bowls. Then each bowl
# that has newly reached the seat has a row: its helping, its number and its fruits.
HEAD, ROW = 3, 2 + FRUITS


class View:
    def __init__(self, rows: bytes, left: int, writable: bool) -> None:
        self._rows = table = np.ndarray((len(rows) // (2 * ROW), ROW), np.int16, rows)
        self.seen = private(table[:, 2:], writable)  # [i, fruit]: every bowl that has reached you
        self.bowl = private(self.seen[-1], writable)  # [fruit]: the last of those, now on offer
        self.helping: int = table.item(-ROW)  # 0 or 1
        self.left = left  # bowls that will reach you after this one, in this helping
        self._writable = writable

    @lazy
    def seen_helping(self) -> Ints:
        """[i]: the helping of each bowl in `seen`."""
        return private(self._rows[:, 0], self._writable)

    @lazy
    def seen_number(self) -> Ints:
        """[i]: its number in that helping. The gaps were kept before they reached you."""
        return private(self._rows[:, 1], self._writable)

    def __repr__(self) -> str:
        return f"View(bowl={self.bowl}, helping={self.helping}, left={self.left})"
