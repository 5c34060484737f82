"""A page for each player's author. Of its rivals it holds only what the report shows."""

import base64
import binascii
import collections
import gzip
import re
import statistics
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import loky
import msgspec

from helpings.analysis import handouts
from helpings.analysis.debug import Case, stored_case
from helpings.analysis.faults import FaultGroup
from helpings.analysis.results import Results, StoredGame
from helpings.analysis.review import Reviewed, review
from helpings.core.errors import UsageError
from helpings.core.files import quoted, write_whole
from helpings.core.seat import Json
from helpings.players import parameters
from helpings.sandbox import replays
from helpings.web import report, viewer
from helpings.web.page import render
from helpings.web.viewer import Show

_FIELD = 4  # with more players than this, each has a smaller sample of games, down to a third
_DECISIONS, _WEAK_SETTINGS = 3, 5
_MOST_FAULTS = 20  # that come with their games
_LOG_TAIL = 2000  # characters
_CASE = re.compile(r'data-case="(\d+) (\d+) (\d+) ([\w+/=]+)"')


def write(results: Results) -> None:
    """Write players/NAME.html for each ranked or unplayable player that is not built in."""
    game, plan = results.game, results.plan
    entries = {e.name: i for i, e in enumerate(plan.players) if not results.is_builtin(e)}
    if not (entries or plan.unplayable):
        return
    reviewed = {}
    if game.review and entries:
        rows = game.review().ROWS * min(max(_FIELD / len(entries), 1 / 3), 1)
        reviewed = review(results, list(entries.values()), rows)
    writer, paths = _Writer(results), handouts.page_paths(results.folder, plan)
    (results.folder / "players").mkdir(exist_ok=True)

    def one(name: str) -> None:
        text = writer.page(name, reviewed.get(entries.get(name, -1), Reviewed()), paths[name].name)
        write_whole(paths[name], text.encode())

    with ThreadPoolExecutor(loky.cpu_count()) as pool:
        list(pool.map(one, [*entries, *plan.unplayable]))


class _Writer:
    def __init__(self, results: Results) -> None:
        self._results, self._standings = results, results.standings()
        self._method = results.game.review() if results.game.review else None
        self._keys = list(results.plan.settings[0].labels)
        self._by_setting = collections.defaultdict[tuple[object, ...], list[Json]](list)
        for row in results.standings(self._keys):
            if row["share"] is not None:
                self._by_setting[tuple(map(row.get, self._keys))].append(row)
        self._faults = results.faults
        self._drawn: dict[int, bytes] = {}  # rivals often share a game

    def page(self, name: str, reviewed: Reviewed, file: str) -> str:
        results, method = self._results, self._method
        groups = [group for group in self._faults if group.player == name]
        costly = sorted(reviewed.rows, key=lambda row: row["fault"] - row["cost"])[:_DECISIONS]
        shows = [
            Show(
                f"{row['cost']:,.1f} points",
                method.describe(row),
                row["game"],
                row["seat"],
                row["move"],
            )
            for row in costly
            if method and row["cost"] - row["fault"] >= 0.05
        ]
        numbers = {show.game for show in shows} | {group.game for group in groups[:_MOST_FAULTS]}
        stored = results.stored_games(numbers)
        packed = {n: self._packed(stored[n], name) for n in sorted(stored)}
        ranked = [(i, row) for i, row in enumerate(self._standings, 1) if row["player"] == name]
        return render(
            "player",
            results.game,
            name=name,
            file=file,
            own_code=self._own_code(name),
            plan=results.plan,
            rank=ranked[0] if ranked else None,
            rows=self._standings,
            progress=report.progress,
            weak=self._weak_settings(name),
            reviewed=reviewed,
            findings=reviewed.findings(method) if method else [],
            shows=[show for show in shows if packed[show.game]],
            faults=[self._fault(group, stored.get(group.game)) for group in groups],
            slowed=replays.FAILED if results.plan.is_isolated(name) else "",
            packed={number: frames for number, frames in packed.items() if frames},
        )

    def _own_code(self, name: str) -> str:
        """What its author might type for it."""
        source = next((e.source for e in self._results.plan.players if e.name == name), "")
        if source.startswith("cmd:"):
            return '"cmd:YOUR COMMAND"'
        return quoted("mine.py" + source.removeprefix(parameters.split(source)[0]))

    def _packed(self, stored: StoredGame, name: str) -> str:
        recording = stored.recording
        if not viewer.is_quick(recording):
            return ""
        if stored.number not in self._drawn:
            self._drawn[stored.number] = zlib.compress(viewer.draw(recording), 1)
        drawn = zlib.decompress(self._drawn[stored.number])
        return viewer.pack(recording.only_for(recording.seats_of(name)), drawn)

    def _weak_settings(self, name: str) -> Sequence[Json]:
        """Those in which it is furthest behind the middle of the field, and then lowest."""
        found = [
            {
                "labels": dict(zip(self._keys, values, strict=True)),
                "row": row,
                "rank": rank,
                "best": rows[0]["share"],
                "middle": statistics.median(each["share"] for each in rows),
            }
            for values, rows in self._by_setting.items()
            for rank, row in enumerate(rows, 1)
            if row["player"] == name
        ]
        found.sort(key=lambda each: (each["row"]["share"] - each["middle"], each["row"]["share"]))
        return found[:_WEAK_SETTINGS] if found[1:] else []

    def _fault(self, group: FaultGroup, stored: StoredGame | None) -> Json:
        fault, log, case = group.example, "", ""
        if stored and fault.kind != "forfeit":
            logs = stored.recording.notes.logs
            log = "".join(e.text for e in logs if e.seat == fault.seat and e.move <= fault.move)
            found = stored_case(self._results.plan, stored, fault.seat, fault.move)
            case = f"{group.game} {fault.seat} {fault.move} {viewer.squeezed(found.packed())}"
        return {"group": group, "log": log[-_LOG_TAIL:], "case": case}


def case_in(page: Path, game: int, seat: int | None, move: int | None) -> Case:
    """A fault that a player's page holds."""
    for *where, packed in _CASE.findall(page.read_text("utf-8", "replace")):
        pairs = zip((game, seat, move), where, strict=True)
        if all(wanted in (None, int(its)) for wanted, its in pairs):
            try:
                return Case.unpacked(gzip.decompress(base64.b64decode(packed)))
            except OSError, EOFError, zlib.error, binascii.Error, msgspec.DecodeError:
                raise UsageError(f"{page} is damaged. Ask for it again.") from None
    raise UsageError(f"{page} holds no such fault. Copy a command from a player's own page.")
