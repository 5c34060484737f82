"""The players of a tournament that are one player under several parameters."""

import collections
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from helpings import games
from helpings.core.errors import UsageError
from helpings.core.files import quoted
from helpings.core.seat import Json
from helpings.players import parameters
from helpings.sandbox.limits import Limits
from helpings.tournaments.plan import Plan


@dataclass
class Sweep:
    name: str
    plan: Plan
    rows: list[tuple[dict[str, str], Json]]  # parameters and standing, best first

    @property
    def varied(self) -> list[str]:
        names = dict.fromkeys(name for values, _ in self.rows for name in values)
        return [name for name in names if len({v.get(name) for v, _ in self.rows}) > 1]

    def command(self, folders: bool = True) -> str:
        """Tries the best against the next on fresh deals. A page that is posted has no folders."""

        def typed(source: str) -> str:
            here = source.removeprefix(os.path.join(Path.cwd(), ""))
            return here if folders else parameters.without_folders(source)

        def option(key: str, label: Any) -> str:
            try:
                games.load(plan.game).setting(**{key: label})
            except UsageError:  # the label of a file, or of a market within a plan
                return "FILE"
            return str(label)

        plan, sources = self.plan, {entry.name: entry.source for entry in self.plan.players}
        pair = [typed(sources[row["player"]]) for _, row in self.rows[:2]]
        words = ["helpings", "compare", plan.game, *pair]
        for key in (key for key in plan.settings[0].labels if key != "copies"):
            labels = dict.fromkeys(setting.labels[key] for setting in plan.settings)
            words += [f"--{key}", ",".join(option(key, label) for label in labels)]
        if (plan.time_limit, plan.memory_limit) != (Limits.seconds, Limits.gigabytes):
            words += ["--time-limit", f"{plan.time_limit:g}"]
            words += ["--memory-limit", f"{plan.memory_limit:g}"]
        words += ["--tables", "self"] * (plan.tables == "self")
        if plan.company:
            words += ["--company", ",".join(typed(entry.source) for entry in plan.company)]
        return " ".join(map(quoted, words))


def sweeps(plan: Plan, standings: Sequence[Json]) -> list[Sweep]:
    found = collections.defaultdict(list)
    for row in standings:
        name, pairs = parameters.pairs_in(row["player"])
        if pairs and row["share"] is not None:
            found[name].append((dict(pairs), row))
    return [Sweep(name, plan, rows) for name, rows in found.items() if rows[1:]]
