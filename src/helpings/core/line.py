"""What both ends of the line to a hosted player agree on. Imports nothing compiled.

A Python player is asked for a move with an observation's length and then its bytes. It answers
with a line that holds just an action, if it can, and it answers a `start` with 0. All else is JSON,
as for any player.
"""

from typing import NamedTuple

MAX_LINE_BYTES = 2**16
MAX_START_BYTES = 256  # for a relay to send
LENGTH_BYTES = 4  # the highest first, so that a request starts with 0 and not with {
# Milliseconds in which most answers come; until then the log is left alone. A wait that would end
# before the kernel's next tick sets a hardware timer, which in a virtual machine costs 5 µs.
QUICK = 11


class Line(NamedTuple):
    """All that it takes to ask a process for its next move."""

    start: bytes  # of its game, unless it has answered that
    requests: int  # these three are file descriptors
    answers: int
    log: int
    clock: int  # of its CPU time
    charged: float  # that clock at its last answer
    limit: float
    told: int  # items of history
    keeps: bool  # its observations, for a replay. It must not be able to tell
