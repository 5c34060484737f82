"""What a game declares. It imports nothing compiled, so that commands start quickly."""

import itertools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec

from helpings.core.engine import Engine, Keys, Record
from helpings.core.errors import UsageError, unknown, whole
from helpings.core.files import distinct_name
from helpings.core.learning import LearningEngine
from helpings.core.review import Review
from helpings.core.seat import Adapter, Floats, Json


class Setting(msgspec.Struct, frozen=True):
    """A table size with the game's own options."""

    labels: dict[str, int | str]  # as the standings show them, "size" first
    spec: list[float]  # the numbers that fix its deals, size first

    @property
    def size(self) -> int:
        return int(self.spec[0])

    @property
    def teams(self) -> int:
        """How many places a mixed table has for players, each with its copies."""
        return self.size // int(self.labels.get("copies", 1))


class Option(NamedTuple):
    """It becomes a command-line option, a key of plans and a column of the results."""

    name: str
    default: int | str
    help: str
    resolve: Callable[[Any], tuple[int | str, list[float]]]  # a value's label, and its numbers


class Column(NamedTuple):
    """A figure for each seat, besides score, blind and ceiling. Standings give its mean."""

    name: str
    heading: str = ""  # without one it is stored, but left out of tables
    help: str = ""
    format: str = ",.0f"
    # For a figure that is not stored but worked out, if it exists, from one setting's totals of
    # the other columns [player], its seating and the setting.
    derive: Callable[[Mapping[str, Floats], str, Setting], Floats | None] | None = None


class Display(Protocol):
    """A module that draws a game. The viewer runs the scripts and styles in its folder."""

    __name__: str
    CONSTANTS: Json  # for those scripts

    def frames(self, engine: Any, record: Record) -> Json:
        """Play a record on a fresh engine, noting all that is to be drawn."""

    def figures(self, engine: Any, row: int) -> Json:
        """What a human's page shows besides the mover's view. It must follow from that view.

        Its `turn` is a number that is the same for moves that belong together.
        """


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    max_size: int
    size: int  # the usual one
    builtins: Mapping[str, str]  # name and description; the index is its number
    builtins_code: Path  # a file or folder; when it changes, their games are played again
    baseline: str  # the usual company
    score_range: Callable[[Setting], float]  # no two scores of a seat can differ by more
    adapter: type[Adapter]
    engine: Callable[[], type[Engine]]  # a function, so that it is imported only when needed

    populations: Sequence[str] = ()  # built-ins that are drawn afresh for each seat, as company
    options: Sequence[Option] = ()
    columns: Sequence[Column] = ()
    cooperative: bool = False  # a seat's score counts its tablemates' points
    deals: int = 200  # a tournament's default
    sizes: Sequence[int] = ()  # a tournament's default, if not just `size`
    demo: Json = field(default_factory=dict)  # the options of a tournament of a few seconds
    awkward: Sequence[Json] = ()  # the settings that `helpings check` tries
    starter: Path | None = None  # what `helpings new` writes
    java: Path | None = None  # the sources that host the course's Java players
    display: Callable[[], Display] | None = None
    review: Callable[[], Review] | None = None
    learning: Callable[[], type[LearningEngine]] | None = None

    @property
    def stored_columns(self) -> list[str]:
        return ["score", "blind", "ceiling", *(c.name for c in self.columns if not c.derive)]

    @property
    def regulars(self) -> list[str]:
        """The built-ins of a default tournament, weakest first."""
        return [name for name in self.builtins if name not in self.populations]

    @property
    def champion(self) -> str:
        return self.regulars[-1]

    def option(self, name: str) -> Option:
        options = {option.name: option for option in self.options}
        if name not in options:
            raise unknown(f"{self.title} option", name, options)
        return options[name]

    def setting(self, size: int | None = None, **options: Any) -> Setting:
        """Check a size and options. Any that is None takes its default."""
        given = {self.option(name).name: v for name, v in options.items() if v is not None}
        size = self.size if size is None else size
        size = whole(f"The size of a table of {self.title}", size, 1, self.max_size)
        setting = Setting({"size": size}, [size])
        for name, default, _, resolve in self.options:
            setting.labels[name], numbers = resolve(given.get(name, default))
            setting.spec.extend(numbers)
        return setting

    def grid(self, sizes: Sequence[int], options: Mapping[str, Sequence[Any]]) -> list[Setting]:
        """Every combination, once."""
        settings: dict[str, Setting] = {}
        labelled = [_labelled(self.option(name), values) for name, values in options.items()]
        for size, *chosen in itertools.product(sizes, *labelled):
            setting = self.setting(size, **{name: value for name, value, _ in chosen})
            setting.labels.update({name: label for name, _, label in chosen})
            if settings.setdefault(str(setting.labels), setting) != setting:
                raise UsageError(f"Two settings share the name {setting.labels}. Rename one.")
        return list(settings.values())

    def dealt(self, setting: Setting, keys: Keys, number: int) -> Engine:
        """An engine with one of a setting's deals in its only row, before the first move."""
        engine = self.engine()(setting.spec)
        engine.keys[0], engine.deals[0] = keys, number
        engine.reset(engine.rows)
        return engine

    def builtin(self, name: str) -> int:
        if name not in self.builtins:
            raise unknown(f"built-in {self.title} player", name, self.builtins)
        return list(self.builtins).index(name)


def _labelled(option: Option, values: Sequence[Any]) -> list[tuple[str, Any, int | str]]:
    """Each value with its label. A file whose label another value has is named by its path."""
    resolved = [
        (value, *option.resolve(option.default if value is None else value)) for value in values
    ]
    found = []
    for value, label, numbers in resolved:
        others = [
            str(other) for other, its, theirs in resolved if its == label and theirs != numbers
        ]
        by_path = others and os.path.isfile(str(value))
        found.append((option.name, value, distinct_name(str(value), others) if by_path else label))
    return found
