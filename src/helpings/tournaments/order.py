"""The order in which a job's refereed games are played, and where the job stops.

A process may not meet a deal twice, and a player is in many games of each deal. Played deal by
deal, each game would need new processes. So a job plays one lineup over many deals, then the next.
"""

import time
from collections.abc import Iterator

import numpy as np

from helpings.core.seat import Ints
from helpings.players.host import Host
from helpings.tournaments.notes_file import NotesFile
from helpings.tournaments.plan import Seating

_WORTH_IT = 100  # a job lasts this many times what it takes to launch its new processes
_LONGEST = 300  # seconds
_MOST_NOTES = 100_000_000  # bytes. Compressed, they are in memory until they are stored


def of_games(
    deals: Ints, size: int, seating: Seating, seconds: float, host: Host, notes: NotesFile | None
) -> Iterator[int]:
    """Each index is to be played before the next is asked for. In the end they have no gap."""
    firsts = np.flatnonzero(np.diff(deals, prepend=-1))
    ends = [*firsts[1:].tolist(), len(deals)]
    places = np.arange(len(deals)) - np.searchsorted(deals, deals)  # within the deal
    lineups = int(places.max()) + 1
    stride = 1 if seating == "self" else size  # lineups this far apart share no ranked player
    began, played = time.monotonic(), list[int]()

    def restart_seconds() -> float:
        """What one lineup's new processes cost, where the order can spare any."""
        boxes = [box for box in host.sandboxes.values() if box.once_a_deal or seating == "self"]
        return size * max((box.restart_seconds for box in boxes), default=0)

    def is_full(times: int) -> bool:
        """Whether the job has no room for more, if it is to be so many times what it is now."""
        allowed = max(seconds, min(_WORTH_IT * lineups * restart_seconds(), _LONGEST))
        used = max((time.monotonic() - began) / allowed, notes.size / _MOST_NOTES if notes else 0)
        return times * used > 1 or bool(host.failed_replays())

    # One game of each deal, of varied players, shows how many deals there is time for.
    for number, (first, end) in enumerate(zip(firsts.tolist(), ends, strict=True)):
        choices = range(first, end, stride)
        yield (index := choices[number % len(choices)])
        played.append(index)
        if is_full(lineups) or not restart_seconds():
            break
    if len(played) > 1:
        order = np.lexsort((places[:end], places[:end] % stride))
        for index in order[~np.isin(order, played)].tolist():
            if host.failed_replays():  # the job is void
                return
            yield index
        return
    for index in range(1, len(deals)):
        if is_full(1):
            return
        yield index
