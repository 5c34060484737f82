"""Going over a sample of each player's games with the champion."""

import collections
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import loky

from helpings.analysis.results import Results, StoredGame
from helpings.core.errors import UsageError
from helpings.core.review import Finding, Review
from helpings.core.seat import Json


@dataclass
class Reviewed:
    rows: list[Json] = field(default_factory=list)
    games: int = 0
    seats: int = 0

    def findings(self, method: Review) -> list[Finding]:
        """The costliest first, with each cost for one seat in one game."""
        found = method.findings(self.rows, self.seats) if self.rows else []
        if lost := sum(row["fault"] for row in self.rows):
            found.append(Finding("Faults", lost, "The referee had to move for it."))
        found.sort(key=lambda finding: -finding.cost)
        return [finding._replace(cost=finding.cost / self.seats) for finding in found]


def review(results: Results, entries: Sequence[int], rows: float) -> dict[int, Reviewed]:
    """About so many rows for each entry, or as many as its games have."""
    game, plan = results.game, results.plan
    if not game.review:
        raise UsageError(f"{game.title} has no review of moves.")
    method, wanted = game.review(), dict.fromkeys(entries, rows)
    champion = game.builtin(game.champion)
    # A tablemate that is not built in cannot be played again, so the baseline stands in for it.
    stand_ins = [
        game.builtin(entry.source if results.is_builtin(entry) else game.baseline)
        for entry in plan.players + plan.company
    ]

    def sample() -> Iterator[tuple[StoredGame, dict[int, list[int]]]]:
        for stored in results.each_stored(plan.games, wanted):
            seats = collections.defaultdict(list)
            for turn in range(size := stored.setting.size):
                seat = (stored.number + turn) % size  # so that no seat is favoured by stopping
                if (entry := stored.entries[seat]) in wanted:
                    seats[entry].append(seat)
                    wanted[entry] -= method.rows_a_seat(size)
                    if wanted[entry] <= 0:
                        del wanted[entry]
            yield stored, seats

    def go_over(job: tuple[StoredGame, dict[int, list[int]]]) -> dict[int, Reviewed]:
        (number, setting, seated, (_, engine, record, _, notes)), seats = job
        found, labels = {}, {"game": number, **setting.labels}
        for entry, own in seats.items():
            engine.reset(engine.rows)
            engine.lineups[0] = [champion if e == entry else stand_ins[e] for e in seated]
            its = method.rows(engine, record, own, notes.faults)
            found[entry] = Reviewed([labels | row for row in its], 1, len(own))
        return found

    reviewed = {entry: Reviewed() for entry in entries}
    with ThreadPoolExecutor(loky.cpu_count()) as pool:
        for found in pool.map(go_over, sample(), buffersize=64):
            for entry, part in found.items():
                reviewed[entry].rows += part.rows
                reviewed[entry].games += part.games
                reviewed[entry].seats += part.seats
    return reviewed
