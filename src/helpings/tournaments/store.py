"""The results folder.

plan.json     what is being played
games/        one row a game: its moves, faults and logs
seats/        one row a seat; a file here means that its twin in games/ is whole
superseded/   games of earlier plans, which no longer count but spare playing them again
damaged/      files that could not be read
"""

import ast
import contextlib
import re
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import filelock
import msgspec
import numpy as np

from helpings.core.engine import Record
from helpings.core.errors import UsageError
from helpings.core.files import read_json, write_whole
from helpings.core.game import Setting
from helpings.core.referee import Notes
from helpings.tournaments.plan import FORMAT, Plan, code_of

PART_FOLDERS = ("seats", "games", "superseded")
_PART = re.compile(r"(\w{10})-(\d+)-(\d+)-by(\d+)(-\w+)?\.parquet")
_OURS_BEFORE_A_PLAN = {".lock", ".plan.json.part", ".DS_Store"}


class Span(NamedTuple):
    """Some of a setting's games, which are counted lineup by lineup within each deal."""

    setting: Setting
    start: int
    stop: int

    @property
    def games(self) -> int:
        return self.stop - self.start


class Part(NamedTuple):
    start: int
    stop: int
    lineups: int  # a deal
    path: Path

    @property
    def first_deal(self) -> int:
        return self.start // self.lineups

    def touches(self, first_deal: int, last_deal: int) -> bool:
        return self.first_deal <= last_deal and first_deal * self.lineups < self.stop


def read_plan(folder: Path) -> Plan:
    if not (folder / "plan.json").is_file():
        inner = sorted(folder.glob("*/plan.json"))
        hint = f" Did you mean {inner[0].parent}?" if inner else ""
        raise UsageError(f"{folder} is not a results folder: it has no plan.json.{hint}")
    stored = read_json(folder / "plan.json", "plan")
    if isinstance(stored, dict) and stored.get("format", FORMAT) != FORMAT:
        raise UsageError(
            f"{folder} has format {stored['format']!r}, and this version of helpings reads "
            f"format {FORMAT}. If a later version wrote it, upgrade."
        )
    try:
        return msgspec.convert(stored, Plan)
    except msgspec.ValidationError as error:
        raise UsageError(
            f"{folder} holds a plan.json that is not a tournament's: {error}."
        ) from None


def list_parts(folder: Path) -> dict[str, list[Part]]:
    """The files of one subfolder, in order, by their setting's code."""
    parts: dict[str, list[Part]] = {}
    for path in sorted(folder.glob("*.parquet")):
        if name := _PART.fullmatch(path.name):
            part = Part(int(name[2]), int(name[3]), int(name[4]), path)
            parts.setdefault(name[1], []).append(part)
    return parts


def twin(seats: Path) -> Path:
    return seats.parents[1] / "games" / seats.name


def record(moves: bytes | str) -> Record:
    """A game's moves. Version 0.1 with DuckDB 1.4 stored the text b'...' in place of the bytes."""
    packed = ast.literal_eval(moves) if isinstance(moves, str) else moves
    return np.frombuffer(packed, "<i2").astype(np.int16)


def notes(text: str) -> Notes:
    return msgspec.json.decode(text or "{}", type=Notes)


def runs(parts: list[Part]) -> list[tuple[int, int]]:
    """The start and stop of each unbroken run of a setting's stored games."""
    found: list[tuple[int, int]] = []
    for part in parts:
        start = found.pop()[0] if found and found[-1][1] == part.start else part.start
        found.append((start, part.stop))
    return found


def whole_deals(parts: list[Part]) -> list[range]:
    """The deals whose games are all stored. Only these count: part of a deal would be unfair."""
    deals = (range(-(-a // parts[0].lineups), b // parts[0].lineups) for a, b in runs(parts))
    return [run for run in deals if run]


def earlier_plan(folder: Path) -> Plan | None:
    """The plan of a folder that is to be written to. Anyone else's folder is refused."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Results need a folder.")
    if (folder / "plan.json").exists():
        return read_plan(folder)
    if others := {path.name for path in folder.glob("*")} - _OURS_BEFORE_A_PLAN:
        raise UsageError(f"{folder} holds other files, such as {min(others)}. Name a new folder.")
    return None


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / ".lock")
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise UsageError(f"Another run is writing to {folder}. Wait for it, or stop it.") from None
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


def adopt(folder: Path, plan: Plan, earlier: Plan | None) -> None:
    """Make `plan` the folder's. Stopping at any point leaves a folder that resumes."""
    if earlier and not plan.extends(earlier):
        for parts in list_parts(folder / "seats").values():
            for part in parts:
                part.path.unlink()
    write_whole(folder / "plan.json", msgspec.json.format(msgspec.json.encode(plan)))
    for name in PART_FOLDERS:
        (folder / name).mkdir(exist_ok=True)
        for draft in (folder / name).glob(".*.part"):
            draft.unlink()
    for path in (folder / "games").glob("*.parquet"):
        if not (folder / "seats" / path.name).exists():
            path.rename(folder / "superseded" / f"{path.stem}-{secrets.token_hex(4)}.parquet")


def missing(folder: Path, plan: Plan) -> list[Span]:
    stored, spans = list_parts(folder / "seats"), []
    for setting in plan.settings:
        start = 0
        for part in stored.get(code_of(setting), []):
            spans.append(Span(setting, start, part.start))
            start = part.stop
        spans.append(Span(setting, start, plan.deals * plan.lineups_a_deal(setting)))
    return [span for span in spans if span.start < span.stop]


def add(folder: Path, plan: Plan, span: Span, games: bytes, seats: bytes) -> None:
    lineups = plan.lineups_a_deal(span.setting)
    name = f"{code_of(span.setting)}-{span.start:012}-{span.stop:012}-by{lineups}.parquet"
    write_whole(folder / "games" / name, games)
    write_whole(folder / "seats" / name, seats)
