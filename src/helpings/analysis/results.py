"""A stored tournament, finished or not."""

import contextlib
import functools
import math
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import msgspec

from helpings import games
from helpings.analysis import faults, standings
from helpings.core import replay
from helpings.core.errors import UsageError, unknown, whole
from helpings.core.faults import Fault
from helpings.core.files import check_output
from helpings.core.game import Column, Setting
from helpings.core.seat import Json
from helpings.tournaments import damage, parquet, store
from helpings.tournaments.plan import Entry, code_of


class StoredGame(NamedTuple):
    number: int
    setting: Setting
    entries: list[int]  # for each seat, an index into the plan's players and then its company
    recording: replay.Recording


class _Faults(msgspec.Struct):
    faults: list[Fault] = []


class Results:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        self.plan = store.read_plan(Path(folder))
        self.game = games.load(self.plan.game)
        self._parts = store.list_parts(self.folder / "seats")
        self._tallies: dict[bool, list[standings.Tally]] = {}
        self._sound: set[Path] = set()

    @property
    def games(self) -> int:
        """How many are stored. The plan says how many there will be."""
        return sum(part.stop - part.start for parts in self._parts.values() for part in parts)

    @property
    def counted(self) -> int:
        """How many of those are of deals that everyone has played. Only they are in the figures."""
        return self.games - sum(map(len, self._uncounted))

    @functools.cached_property
    def _uncounted(self) -> list[range]:
        """The numbers of the stored games of half-played deals."""
        found = []
        for setting in self.plan.settings:
            lineups = self.plan.lineups_a_deal(setting)
            for start, stop in store.runs(self._parts.get(code_of(setting), [])):
                for deal in {start // lineups, (stop - 1) // lineups}:
                    first = deal * self.plan.games_a_deal + self.plan.first_game(setting)
                    games = range(first, first + lineups)
                    stored = games[max(start - deal * lineups, 0) : stop - deal * lineups]
                    found += [stored] * (stored != games)
        return found

    def _counted_seats(self, files: Sequence[Path]) -> str:
        """SQL for the rows of some files in seats/ that count."""
        if not self._uncounted:
            return f"FROM {parquet.scan(files)}"
        ends = ", ".join(str((games.start, games.stop)) for games in self._uncounted)
        return (
            f"FROM (FROM {parquet.scan(files)} ANTI JOIN (VALUES {ends}) AS half(low, high)"
            " ON game >= low AND game < high)"
        )

    @property
    def as_typed(self) -> Path:
        """The folder for commands that get handed out: relative, if it is in the current one."""
        here = Path.cwd()
        return self.folder.relative_to(here) if self.folder.is_relative_to(here) else self.folder

    @functools.cached_property
    def _files(self) -> list[Path]:
        parts = (self._parts.get(code_of(setting), []) for setting in self.plan.settings)
        return [part.path for of_setting in parts for part in of_setting]

    @contextlib.contextmanager
    def _reading(self, files: Sequence[Path]) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection for reading `files`. Damage to them is refused by name."""
        self._refuse([p for p in files if p not in self._sound and damage.fails_checksum(p)])
        self._sound.update(files)
        try:
            with parquet.connect() as connection:
                yield connection
        except (duckdb.Error, UnicodeDecodeError) as error:
            self._refuse(list(filter(damage.is_damaged, files)))
            if not isinstance(error, duckdb.IOException):
                raise
            raise UsageError(str(error).splitlines()[0]) from None

    def _refuse(self, damaged: Sequence[Path]) -> None:
        if damaged:
            cure = "Run the tournament again with this folder as --out, and it will be mended."
            raise UsageError(f"In {self.as_typed}, {damage.describe(damaged)} {cure}")

    def standings(self, by: str | Sequence[str] = ()) -> list[Json]:
        """One row a player, best first; with `by`, for each value of those keys."""
        keys = by.split(",") if isinstance(by, str) else list(by)
        standings.check_keys(self.plan, keys)
        if (by_seat := "seat" in keys) not in self._tallies:
            with self._reading(self._files) as connection:
                found = standings.tallies(connection, self.game, self.plan, self._parts, by_seat)
            self._tallies[by_seat] = found
        return standings.rank(self.game, self.plan, self._tallies[by_seat], keys)

    def is_builtin(self, entry: Entry) -> bool:
        return entry.source in self.game.builtins

    def shown_columns(self, rows: Sequence[Json]) -> list[Column]:
        """Those of the game's own that some standings have, and that have a heading."""
        return [c for c in self.game.columns if c.heading and rows and rows[0][c.name] is not None]

    def select(self, query: str) -> list[tuple[Any, ...]]:
        """The rows of an SQL query on `seats`: the rows of the games that count."""
        if not self._files:
            return []
        with self._reading(self._files) as connection:
            seats = f"WITH seats AS NOT MATERIALIZED ({self._counted_seats(self._files)})"
            return connection.execute(f"{seats} {query}").fetchall()

    def export(self, file: str | os.PathLike[str]) -> None:
        """Write one row for each seat of each game, as CSV or Parquet."""
        path = Path(file).absolute()
        kind = path.suffix.lower().removeprefix(".")
        if kind not in ("csv", "parquet"):
            raise UsageError(f"Export to a .csv or a .parquet file, not to {path.name}.")
        if (path.parent.parent / "plan.json").is_file() and path.parent.name in store.PART_FOLDERS:
            raise UsageError(
                f"Cannot export into {path.parent}, which holds a tournament's own files."
            )
        check_output(
            Path(file), "an export", _is_csv_export if kind == "csv" else _is_parquet_export
        )
        if not self._files:
            raise UsageError(f"{self.folder} holds no games yet.")
        columns = "*"
        if kind == "csv":  # a spreadsheet would run a name such as =cmd() as a formula
            labels = self.plan.settings[0].labels
            texts = ["player", *(key for key in labels if isinstance(labels[key], str))]
            safe = [rf"regexp_replace({key}, '^([-=+@\t\r])', '''\1') AS {key}" for key in texts]
            columns = f"* REPLACE ({', '.join(safe)})"
        draft = path.with_name(f".{path.name}.part")
        query = f"SELECT {columns} FROM {parquet.scan(self._files)}"
        try:
            with self._reading(self._files) as connection:
                # To keep the rows in order, DuckDB would buffer as many as memory allows.
                connection.execute("SET threads = 2; SET memory_limit = '300MB'")
                connection.execute(f"COPY ({query}) TO {parquet.literal(draft)} (FORMAT {kind})")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def stored(self, game: int) -> StoredGame:
        return self.stored_games([whole("The game", game, 0, self.plan.games - 1)])[game]

    def stored_games(self, numbers: Collection[int]) -> dict[int, StoredGame]:
        files = set()
        for number in numbers:
            setting, deal, index = self._place(number)
            index += deal * self.plan.lineups_a_deal(setting)
            parts = self._parts.get(code_of(setting), [])
            seats = [part.path for part in parts if part.start <= index < part.stop]
            if not seats:
                raise UsageError(f"Game {number} is not played yet. Run the tournament again.")
            files.update(seats)
        rows = self._read_games(sorted(files), f"game IN {parquet.literal(list(numbers))}", "notes")
        return {row[0]: self._game(*row) for row in rows}

    def each_stored(self, most: int, entries: Collection[int]) -> Iterator[StoredGame]:
        """Those of the first games in which one of `entries` sits. The caller may shrink that.

        A deal's games come shuffled, so that a few are a fair sample. They may lack their logs.
        """
        first, count = 0, max(32, self.plan.games_a_deal)
        while entries and first < min(most, self.plan.games):
            last = min(first + count, most)
            deals = first // self.plan.games_a_deal, (last - 1) // self.plan.games_a_deal
            files = [
                part.path
                for setting in self.plan.settings
                for part in self._parts.get(code_of(setting), [])
                if part.touches(*deals)
            ]
            block = f"game >= {first} AND game < {last}"
            for row in self._read_games(files, block, "if(faults > 0, notes, '')"):
                is_counted = not any(row[0] in games for games in self._uncounted)
                if is_counted and any(entry in entries for entry in row[-1]):
                    yield self._game(*row)
            first, count = last, max(min(4 * count, 2048), count)

    def review(self, player: str, rows: int | None = None) -> list[Json]:
        """A player's moves or turns beside the champion's: all, or about so many rows."""
        from helpings.analysis.review import review

        names = [entry.name for entry in self.plan.players]
        if player not in names:
            raise unknown("player", player, names)
        entry = names.index(player)
        return review(self, [entry], math.inf if rows is None else rows)[entry].rows

    def _place(self, number: int) -> tuple[Setting, int, int]:
        """A game's setting, its deal, and its index among that deal's games."""
        deal, index = divmod(number, self.plan.games_a_deal)
        for setting in self.plan.settings:
            if index < (lineups := self.plan.lineups_a_deal(setting)):
                break
            index -= lineups
        return setting, deal, index

    def _read_games(self, files: Sequence[Path], where: str, notes: str) -> list[tuple[Any, ...]]:
        if not files:
            return []
        twins = list(map(store.twin, files))
        with self._reading([*files, *twins]) as connection:
            return connection.execute(
                f"SELECT game, moves, {notes}, entries FROM {parquet.scan(twins)} JOIN"
                " (SELECT game, list(entry ORDER BY seat) AS entries, sum(faults) AS faults"
                f" FROM {parquet.scan(files)} WHERE {where} GROUP BY 1) USING (game)"
                f" WHERE {where} ORDER BY md5(game::TEXT)"
            ).fetchall()

    def _game(self, number: int, moves: Any, notes: Any, entries: list[int]) -> StoredGame:
        from helpings.core import streams

        plan, (setting, deal, _) = self.plan, self._place(number)
        engine = self.game.dealt(setting, streams.keys(plan.seed, setting.spec), deal)
        names = [entry.name for entry in plan.players + plan.company]
        played = store.record(moves), [names[i] for i in entries], store.notes(notes)
        return StoredGame(number, setting, entries, replay.Recording(self.game, engine, *played))

    def replay(self, game: int) -> Json:
        """A stored game as a replay. It needs none of the players."""
        return self.stored(game).recording.as_replay()

    @functools.cached_property
    def faults(self) -> list[faults.FaultGroup]:
        """Every player's faults, in the games that count, grouped."""
        return faults.grouped(self._each_fault())

    def _each_fault(self) -> Iterator[tuple[str, int, Fault]]:
        names = self.plan.names
        for start in range(0, len(self._files), 64):
            files = self._files[start : start + 64]
            faulted = f"{self._counted_seats(files)} WHERE faults > 0"
            with self._reading(files) as connection:
                if not connection.execute(f"SELECT 1 {faulted} LIMIT 1").fetchall():
                    continue
            with self._reading(twins := list(map(store.twin, files))) as connection:
                connection.execute(
                    f"SELECT game, notes, entries FROM {parquet.scan(twins)} JOIN"
                    f" (SELECT game, map(list(seat), list(entry)) AS entries {faulted} GROUP BY 1)"
                    " USING (game)"
                )
                for game, notes, entries in iter(connection.fetchone, None):
                    for fault in msgspec.json.decode(notes, type=_Faults).faults:
                        yield names[entries[fault.seat]], game, fault


def _is_csv_export(path: Path) -> bool:
    with path.open("rb") as file:
        return _is_export(file.readline(1000).decode(errors="replace").strip().split(","))


def _is_parquet_export(path: Path) -> bool:
    with contextlib.suppress(duckdb.Error), parquet.connect() as connection:
        return _is_export(connection.sql(f"FROM {parquet.scan([path])}").columns)
    return False


def _is_export(columns: list[str]) -> bool:
    return columns[:3] + columns[-3:] == ["game", "deal", "size", "faults", "moves", "seconds"]
