"""The files of a results folder that are made from its games: the report and the fault sheets."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from helpings.analysis import faults
from helpings.analysis.results import Results
from helpings.core.errors import printable
from helpings.core.files import write_whole
from helpings.sandbox import replays
from helpings.tournaments import store
from helpings.tournaments.plan import Plan

REPORT = "report.html"


def _sheet_paths(folder: Path, plan: Plan) -> dict[str, Path]:
    stems: dict[str, str] = {}
    for name in dict.fromkeys([*plan.unplayable, *plan.names]):
        stem = re.sub(r"[^\w-]", "_", name)[:80]
        while stem.lower() in map(str.lower, stems.values()):
            stem += "_"
        stems[name] = stem
    return {name: folder / "faults" / f"{stem}.txt" for name, stem in stems.items()}


def write_fault_sheets(results: Results) -> None:
    """One text file for each player in the folder's faults/, to hand to its author."""
    (results.folder / "faults").mkdir(exist_ok=True)
    for name, path in _sheet_paths(results.folder, results.plan).items():
        groups = [group for group in results.faults if group.player == name]
        parts = results.plan.unplayable.get(name), faults.sheet(groups, results.as_typed)
        text = "\n\n".join(filter(None, parts)) or f"{name}: no faults."
        if results.plan.is_isolated(name):
            text += f"\n\n{name} {replays.FAILED}"
        write_whole(path, printable(f"{text}\n").encode())


@contextlib.contextmanager
def kept_true(folder: Path, plan: Plan, earlier: Plan | None) -> Iterator[None]:
    """Around a run: if it changes the folder, remove the handouts that would be out of date."""

    def remove(of: Plan) -> None:
        for path in (folder / REPORT, *_sheet_paths(folder, of).values()):
            path.unlink(missing_ok=True)

    if plan == earlier and not store.missing(folder, plan):
        yield
        return
    remove(earlier or plan)
    try:
        yield
    finally:
        remove(plan)  # `helpings report` may have been run meanwhile
