"""Replay files: a whole game as JSON, which needs no player and no seed to open."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from helpings.core.engine import OUTSIDER, Engine, Record
from helpings.core.errors import UsageError
from helpings.core.faults import Fault, Foul
from helpings.core.files import read_json
from helpings.core.game import Game
from helpings.core.referee import LogEntry, Notes
from helpings.core.seat import Json

FORMAT = 1


class Recording(NamedTuple):
    """A game that can be played again, from a replay or from a results folder."""

    game: Game
    engine: Engine  # before the first move
    record: Record
    players: list[str]
    notes: Notes

    def only_for(self, seats: Collection[int]) -> Recording:
        """With no other seat's words. Of their faults, only the kinds are left."""
        faults = [
            fault if fault.seat in seats else Fault(fault.seat, fault.kind, "", fault.move)
            for fault in self.notes.faults
        ]
        logs = [entry for entry in self.notes.logs if entry.seat in seats]
        return self._replace(notes=Notes(faults, logs))

    def seats_of(self, name: str) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player == name]

    def as_replay(self) -> Json:
        self.engine.reset(self.engine.rows)
        self.engine.follow(0, self.record)
        self.engine.step(self.engine.rows)
        return write(self.engine, self.players, self.notes)


class _Header(msgspec.Struct):
    deal: Json
    players: list[str]
    scores: list[float]
    faults: list[Fault]
    logs: list[LogEntry] = []


def write(engine: Engine, players: Sequence[str], notes: Notes) -> Json:
    """The finished game in an engine's first row."""
    return {
        "format": FORMAT,
        "players": list(players),
        **engine.outcome(0),
        "faults": msgspec.to_builtins(notes.faults),
        "logs": msgspec.to_builtins(notes.logs),
    }


def is_replay(path: Path) -> bool:
    try:
        stored = read_json(path, "replay")
    except UsageError:
        return False
    return isinstance(stored, dict) and {"format", "deal", "scores"} <= stored.keys()


def read(replay: object, load_game: Callable[[str], Game]) -> Recording:
    """Check a replay against the rules."""
    if not isinstance(replay, dict) or "format" not in replay:
        raise UsageError("This is not a helpings replay: it has no 'format'.")
    if replay["format"] != FORMAT:
        raise UsageError(
            f"This replay has format {replay['format']!r}, and this version of helpings reads "
            f"format {FORMAT}. If a later version wrote it, upgrade."
        )
    try:
        header = msgspec.convert(replay, _Header)
        game = load_game(str(header.deal.get("game")))
        engine = game.engine().with_deal(header.deal, np.zeros(3, np.uint64))
        record = engine.read_record(replay)
    except (msgspec.ValidationError, Foul) as error:
        raise UsageError(f"This replay is damaged: {error}") from None
    engine.follow(0, record[: engine.longest_record(engine.size)])
    engine.step(engine.rows)
    if engine.faults:
        raise UsageError(f"This replay is damaged: {engine.faults[0][0].message}")
    if not np.array_equal(engine.record(0), record) or engine.outcome(0)["scores"] != header.scores:
        raise UsageError("This replay is damaged: its moves do not lead to its scores.")
    remarks: list[Fault | LogEntry] = [*header.faults, *header.logs]
    if len(header.players) != engine.size or not all(
        0 <= remark.seat < engine.size and 0 <= remark.move < engine.moves[0] for remark in remarks
    ):
        raise UsageError("This replay is damaged: its players, faults or logs do not fit its game.")
    engine.lineups[0] = OUTSIDER
    engine.reset(engine.rows)
    return Recording(game, engine, record, header.players, Notes(header.faults, header.logs))
