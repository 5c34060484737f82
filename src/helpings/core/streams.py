"""Addressed randomness: SplitMix64 streams, each named by a key, a deal's number and a seat.

Stored games name their deal by its seed, so everything here is frozen with the results format.
"""

import hashlib
import json
import math
import secrets
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from helpings.core.engine import Keys
from helpings.core.errors import whole
from helpings.core.jit import Struct, inlined, kernel

STREAM = np.dtype([("state", np.uint64)], align=True)
DEALER, REFEREE, SEATS = range(3)  # whose key is whose
_STEP = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def choose_seed(seed: int | None) -> int:
    """The user's seed, or one too large to guess."""
    return secrets.randbits(63) if seed is None else whole("The seed", seed, 0, 2**64 - 1)


def keys(seed: int, spec: Sequence[float] = ()) -> Keys:
    """The three keys of a setting. The hash is one-way, so no key betrays another."""
    name = json.dumps([seed, [float(number) for number in spec]])
    return np.frombuffer(hashlib.sha256(name.encode()).digest()[:24], "<u8").copy()


def player_seed(keys: Keys, deal: int, seat: int) -> int:
    """The seed handed to a player's own code. It tells nothing of any other stream."""
    digest = hashlib.sha256(f"{keys.item(SEATS)} {deal} {seat}".encode()).digest()
    return int.from_bytes(digest[:4], "little")


@inlined
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inlined
def address(stream: Struct, key: np.uint64, deal: int, seat: int) -> None:
    stream.state = _mix(_mix(key + np.uint64(deal) * _STEP) + np.uint64(seat))


@inlined
def _draw(stream: Struct) -> np.uint64:
    stream.state += _STEP
    return _mix(stream.state)


@inlined
def two_below(stream: Struct, m: int, n: int) -> tuple[int, int]:
    """Two independent whole numbers, below `m` and below `n`, for the price of one."""
    bits = _draw(stream)
    high, low = int(np.int64(bits >> _HALF)), int(np.int64(np.uint32(bits)))
    return (high * m) >> 32, (low * n) >> 32


@inlined
def below(stream: Struct, n: int) -> int:
    return two_below(stream, n, n)[0]


@inlined
def uniform(stream: Struct) -> float:
    """Strictly between 0 and 1."""
    return (float(np.int64(_draw(stream) >> np.uint64(12))) + 0.5) / 2.0**52


@inlined
def between(stream: Struct, low: float, high: float) -> float:
    return low + (high - low) * uniform(stream)


@inlined
def shuffle(stream: Struct, items: NDArray[np.integer], count: int) -> None:
    """Shuffle the first `count` items."""
    for i in range(count - 1, 0, -2):
        j, k = two_below(stream, i + 1, i)
        items[i], items[j] = items[j], items[i]
        items[i - 1], items[k] = items[k], items[i - 1]


@inlined
def draw_points(stream: Struct, points: NDArray[np.integer], count: int) -> None:
    """A random ranking: the points 1 to `count`, in any order."""
    for i in range(count):
        points[i] = i + 1
    shuffle(stream, points, count)


@kernel
def gamma(stream: Struct, shape: float) -> float:
    """A Gamma(shape) variate, by Marsaglia and Tsang's method."""
    if shape == 1:
        return -math.log(uniform(stream))
    scale = uniform(stream) ** (1 / shape) if shape < 1 else 1.0
    d = shape - 1 / 3 + (shape < 1)
    while True:
        x = math.sqrt(-2 * math.log(uniform(stream))) * math.cos(2 * math.pi * uniform(stream))
        v = (1 + x / math.sqrt(9 * d)) ** 3
        u = uniform(stream)
        if v > 0 and (u < 1 - 0.0331 * x**4 or math.log(u) < x * x / 2 + d * (1 - v + math.log(v))):
            return scale * d * v
