"""A stored tournament, finished or not."""

import contextlib
import functools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb
import msgspec
import numpy as np

from helpings import games
from helpings.core.errors import UsageError, whole
from helpings.core.files import write_whole
from helpings.core.game import Json, Record, Setting, walk
from helpings.core.referee import Fault, Notes
from helpings.tournaments import faults, parquet, standings, store
from helpings.tournaments.plan import code_of


class StoredGame(msgspec.Struct):
    setting: Setting
    deal: int
    entries: list[int]  # for each seat, an index into the plan's players and then its company
    record: Record
    notes: Notes


class _Faults(msgspec.Struct):
    faults: list[Fault] = []


class Results:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        self.plan = store.read_plan(Path(folder))
        self._parts = store.list_parts(self.folder / "seats")
        self._tallies: dict[bool, list[standings.Tally]] = {}

    @property
    def games(self) -> int:
        """How many are stored. The plan says how many there will be."""
        return sum(part.stop - part.start for parts in self._parts.values() for part in parts)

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
    def _reading(self) -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with parquet.connect() as connection:
                yield connection
        except (duckdb.IOException, duckdb.InvalidInputException) as error:
            raise UsageError(str(error).splitlines()[0]) from None

    def standings(self, by: str | Sequence[str] = ()) -> list[Json]:
        """One row a player, best first; with `by`, for each value of those keys."""
        keys = by.split(",") if isinstance(by, str) else list(by)
        standings.check_keys(self.plan, keys)
        if (by_seat := "seat" in keys) not in self._tallies:
            with self._reading() as connection:
                found = standings.tallies(connection, self.plan, self._parts, by_seat)
            self._tallies[by_seat] = found
        return standings.rank(self.plan, self._tallies[by_seat], keys)

    def select(self, query: str) -> list[tuple[Any, ...]]:
        """The rows of an SQL query on `seats`, the table that `export` writes."""
        if not self._files:
            return []
        with self._reading() as connection:
            seats = f"WITH seats AS NOT MATERIALIZED (FROM {parquet.scan(self._files)})"
            return connection.execute(f"{seats} {query}").fetchall()

    def export(self, file: str | os.PathLike[str]) -> None:
        """Write one row for each seat of each game, as CSV or Parquet."""
        path = Path(file).absolute()
        kind = path.suffix.lower().removeprefix(".")
        if kind not in ("csv", "parquet"):
            raise UsageError(f"Export to a .csv or a .parquet file, not to {path.name}.")
        if not path.parent.is_dir():
            raise UsageError(f"Cannot write {file}: there is no folder {path.parent}.")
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
            with self._reading() as connection:
                # To keep the rows in order, DuckDB would buffer as many as memory allows.
                connection.execute("SET threads = 2; SET memory_limit = '300MB'")
                connection.execute(f"COPY ({query}) TO {parquet.literal(draft)} (FORMAT {kind})")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def stored(self, game: int) -> StoredGame:
        deal, table = divmod(
            whole("The game", game, 0, self.plan.games - 1), self.plan.games_a_deal
        )
        for setting in self.plan.settings:
            if table < (tables := self.plan.tables_a_deal(setting)):
                break
            table -= tables
        for part in self._parts.get(code_of(setting), []):
            if part.start <= deal * tables + table < part.stop:
                with self._reading() as connection:
                    [(moves, notes, entries)] = connection.execute(
                        "SELECT g.moves, notes, list(entry ORDER BY seat)"
                        f" FROM {parquet.scan([store.twin(part.path)])} g"
                        f" JOIN {parquet.scan([part.path])} USING (game)"
                        f" WHERE game = {int(game)} GROUP BY ALL"
                    ).fetchall()
                record = np.frombuffer(moves, "<i2").astype(np.int16)
                notes = msgspec.json.decode(notes or "{}", type=Notes)
                return StoredGame(setting, deal, entries, record, notes)
        raise UsageError(f"Game {game} has not been played yet. Run the tournament again.")

    def replay(self, game: int) -> Json:
        """A stored game as a replay. It needs none of the players."""
        from helpings.core import replay, streams

        stored, rules = self.stored(game), games.load(self.plan.game)
        keys = streams.keys(self.plan.seed, stored.setting.spec)
        table = rules.dealt(stored.setting, keys, stored.deal)
        for _ in walk(table, stored.record):
            pass
        entries = self.plan.players + self.plan.company
        return replay.write(table, [entries[i].name for i in stored.entries], stored.notes)

    @functools.cached_property
    def faults(self) -> list[faults.FaultGroup]:
        """Every player's faults, grouped by kind and place."""
        return faults.grouped(self._each_fault())

    def _each_fault(self) -> Iterator[tuple[str, int, Fault]]:
        with self._reading() as connection:
            for start in range(0, len(self._files), 64):
                files = self._files[start : start + 64]
                faulted = f"FROM {parquet.scan(files)} WHERE faults > 0"
                if not connection.execute(f"SELECT 1 {faulted} LIMIT 1").fetchall():
                    continue
                connection.execute(
                    f"SELECT game, notes, players FROM {parquet.scan(map(store.twin, files))} JOIN"
                    f" (SELECT game, map(list(seat), list(player)) AS players {faulted} GROUP BY 1)"
                    " USING (game)"
                )
                for game, notes, players in iter(connection.fetchone, None):
                    for fault in msgspec.json.decode(notes, type=_Faults).faults:
                        yield players[fault.seat], game, fault

    def write_fault_sheets(self) -> None:
        """One text file for each player in the folder's faults/, to hand to its author."""
        sheets = dict(self.plan.unplayable)
        for entry in self.plan.players + self.plan.company:
            groups = [group for group in self.faults if group.player == entry.name]
            sheets[entry.name] = faults.sheet(groups, self.as_typed) or f"{entry.name}: no faults."
        folder, written = self.folder / "faults", set()
        folder.mkdir(exist_ok=True)
        for name, text in sheets.items():
            stem = re.sub(r"[^\w-]", "_", name)[:80]
            while stem.lower() in written:
                stem += "_"
            written.add(stem.lower())
            write_whole(folder / f"{stem}.txt", f"{text}\n".encode())
