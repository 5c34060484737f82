"""What a tournament consists of. A results folder keeps it as plan.json."""

import hashlib
from typing import Literal

import msgspec
from msgspec.structs import replace

from helpings.core.game import Setting

FORMAT = 1

Seating = Literal["mixed", "self", "company", "duel"]  # a duel is never stored


class Entry(msgspec.Struct, frozen=True):
    name: str
    source: str
    version: str  # of its code and, for a hosted player, its limits


class Plan(msgspec.Struct, frozen=True):
    format: int
    game: str
    title: str
    seed: int
    deals: int  # for each setting
    tables: Seating
    settings: list[Setting]
    players: list[Entry]  # in the order in which they joined
    company: list[Entry]
    columns: list[str]  # the game's figures for each seat
    time_limit: float
    memory_limit: float
    unplayable: dict[str, str]  # submissions that were left out, and why
    joined: list[str] = []  # all who have ever been ranked in the folder, in the order of joining
    isolated: list[str] = []  # versions that failed a replay, so that each game needs a new process

    @property
    def names(self) -> list[str]:
        """Of the players, then of the company, whose faults are never those of a ranked player."""
        ranked = [entry.name for entry in self.players]
        return ranked + [
            f"{e.name} (company)" if e.name in ranked else e.name for e in self.company
        ]

    def lineups_a_deal(self, setting: Setting) -> int:
        return len(self.players) * (setting.size if self.tables == "company" else 1)

    @property
    def games_a_deal(self) -> int:
        """Over all settings. Games are numbered deal by deal, so more deals renumber none."""
        return sum(map(self.lineups_a_deal, self.settings))

    @property
    def games(self) -> int:
        return self.deals * self.games_a_deal

    @property
    def description(self) -> str:
        """The seating and the settings, in words."""
        company = ", ".join(dict.fromkeys(entry.name for entry in self.company))
        tables = {
            "mixed": "mixed tables",
            "self": "tables of copies",
            "company": f"among {company}",
        }
        words = [tables[self.tables]]
        for key in self.settings[0].labels:
            values = dict.fromkeys(str(setting.labels[key]) for setting in self.settings)
            words.append(f"{key} {'/'.join(values)}")
        return ", ".join(words)

    def is_isolated(self, name: str) -> bool:
        entries = zip(self.names, self.players + self.company, strict=True)
        return any(name == its and entry.version.endswith("/isolated") for its, entry in entries)

    def isolating(self, found: list[str]) -> Plan:
        """Players who failed a replay get new versions, so that their games no longer count."""

        def marked(entry: Entry) -> Entry:
            failed = entry.version.split("/")[0] in found
            return replace(entry, version=f"{entry.version}/isolated") if failed else entry

        players, company = list(map(marked, self.players)), list(map(marked, self.company))
        return replace(self, players=players, company=company, isolated=self.isolated + found)

    def first_game(self, setting: Setting) -> int:
        return sum(map(self.lineups_a_deal, self.settings[: self.settings.index(setting)]))

    def extends(self, earlier: Plan) -> bool:
        """Whether every row of an earlier plan is a row of this one."""

        def shape(plan: Plan) -> object:
            seated = [(entry.name, entry.version) for entry in plan.players + plan.company]
            return plan.tables, plan.settings, len(plan.players), seated

        return self.deals >= earlier.deals and shape(self) == shape(earlier)


def code_of(setting: Setting) -> str:
    """A setting's name in file names."""
    labels = {key: value for key, value in setting.labels.items() if (key, value) != ("copies", 1)}
    named = msgspec.json.encode([labels, *map(float, setting.spec)])
    return hashlib.sha256(named).hexdigest()[:10]
