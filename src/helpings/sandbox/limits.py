"""What a hosted player may use."""

import math
from dataclasses import dataclass

from helpings.core.errors import UsageError

STRIKES = 3  # time-outs and deaths before a seat forfeits the game
BACKSTOP = 3  # times the CPU limit, in seconds of waiting
MAX_PROCESSES = 32
MAX_FILE_BYTES = 64 * 2**20
MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES, MAX_SCRATCH_DEPTH = 128 * 2**20, 5_000, 100


@dataclass(frozen=True)
class Limits:
    seconds: float = 1.0  # of CPU time, for one move
    gigabytes: float = 2.0

    def __post_init__(self) -> None:
        for what, value in (("time", self.seconds), ("memory", self.gigabytes)):
            if not isinstance(value, int | float) or not value > 0:
                raise UsageError(f"The {what} limit must be a number above 0, not {value!r}.")
        if not 0.1 <= self.gigabytes <= 1024:
            raise UsageError(f"The memory limit must be 0.1 to 1,024 GB, not {self.gigabytes}.")

    @property
    def to_start(self) -> float:
        """CPU seconds for importing and constructing a player."""
        return 5 * max(self.seconds, 1)

    @property
    def memory(self) -> int:
        return math.ceil(self.gigabytes * 2**30)
