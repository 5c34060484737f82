"""Replay files: a whole game as JSON, which needs no player and no seed to open."""

from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from helpings.core import streams
from helpings.core.errors import Foul, UsageError
from helpings.core.files import read_json
from helpings.core.game import Game, Json, Record, Table, walk
from helpings.core.referee import Fault, LogEntry, Notes

FORMAT = 1


class _Header(msgspec.Struct):
    deal: Json
    players: list[str]
    scores: list[float]
    faults: list[Fault]
    logs: list[LogEntry] = []


def write(table: Table, players: Sequence[str], notes: Notes) -> Json:
    return {
        "format": FORMAT,
        "players": list(players),
        **table.outcome(),
        "faults": msgspec.to_builtins(notes.faults),
        "logs": msgspec.to_builtins(notes.logs),
    }


def is_replay(path: Path) -> bool:
    try:
        stored = read_json(path, "replay")
    except UsageError:
        return False
    return isinstance(stored, dict) and {"format", "deal", "scores"} <= stored.keys()


def read(replay: object, load_game: Callable[[str], Game]) -> tuple[Game, Table, Record]:
    """Check a replay against the rules. Returns a table before its first move, and the moves."""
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
        table, record = game.table(header.deal, streams.keys(0), 0), game.read_record(replay)
        moves = sum(1 for _ in walk(table, record))
    except (msgspec.ValidationError, Foul) as error:
        raise UsageError(f"This replay is damaged: {error}") from None
    if table.record().tolist() != record.tolist() or table.outcome()["scores"] != header.scores:
        raise UsageError("This replay is damaged: its moves do not lead to its scores.")
    remarks: list[Fault | LogEntry] = [*header.faults, *header.logs]
    if len(header.players) != table.size or not all(
        0 <= remark.seat < table.size and 0 <= remark.move < moves for remark in remarks
    ):
        raise UsageError("This replay is damaged: its players, faults or logs do not fit its game.")
    return game, game.table(header.deal, streams.keys(0), 0), record
