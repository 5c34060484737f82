"""What a Python player sees."""

from functools import cached_property

import numpy as np

from helpings.core.seat import Ints, private
from helpings.fruit.constants import FRUITS

# An observation is 64-bit numbers. Its head has the helping, `left` and the seat's two bowls. Then
# come the bowls that have newly reached the seat, and after those each one's helping and number.
HEAD = 4
_NUMBER = np.dtype(np.int64)
BOWL_BYTES, WHICH_BYTES = FRUITS * _NUMBER.itemsize, 2 * _NUMBER.itemsize


class View:
    def __init__(self, bowls: bytes, which: bytes, helping: int, left: int, writable: bool) -> None:
        own = bytearray if writable else bytes  # the quickest way to an array of its own
        # [i, fruit]: every bowl that has reached you so far
        self.seen: Ints = np.ndarray((len(bowls) // BOWL_BYTES, FRUITS), _NUMBER, own(bowls))
        # [fruit]: the last of those, which is on offer
        self.bowl: Ints = np.ndarray(FRUITS, _NUMBER, own(bowls[-BOWL_BYTES:]))
        self.helping = helping  # 0 or 1
        self.left = left  # bowls that will reach you after this one, in this helping
        self._which, self._writable = which, writable

    @cached_property
    def seen_helping(self) -> Ints:
        """[i]: the helping of each bowl in `seen`."""
        return private(np.frombuffer(self._which, _NUMBER)[::2], self._writable)

    @cached_property
    def seen_number(self) -> Ints:
        """[i]: its number in that helping. The gaps were kept before they reached you."""
        return private(np.frombuffer(self._which, _NUMBER)[1::2], self._writable)

    def __repr__(self) -> str:
        return f"View(bowl={self.bowl}, helping={self.helping}, left={self.left})"
