"""The global generators, `random` and `numpy.random`, for players that share our process."""

import random
from typing import Any

import numpy as np


def seed(number: int) -> None:
    random.seed(number)
    np.random.seed(number)


class OwnGenerators:
    """Within a `with` block they go on from the last such block, and not from the caller's use."""

    def __init__(self) -> None:
        self._other: tuple[Any, Any] | None = None

    def _swap(self, *_: object) -> None:
        other, self._other = self._other, (random.getstate(), np.random.get_state(legacy=False))
        if other:
            random.setstate(other[0])
            np.random.set_state(other[1])

    __enter__ = __exit__ = _swap
