"""The files of a results folder that are made from its games, to be handed out."""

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


def _stems(plan: Plan) -> dict[str, str]:
    stems, taken = dict[str, str](), set[str]()
    for name in dict.fromkeys([*plan.unplayable, *plan.names]):
        stem = re.sub(r"[^\w-]", "_", name).encode()[:160].decode(errors="ignore")[:80]
        while stem.lower() in taken:
            stem += "_"
        stems[name] = stem
        taken.add(stem.lower())
    return stems


def _sheet_paths(folder: Path, plan: Plan) -> dict[str, Path]:
    return {name: folder / "faults" / f"{stem}.txt" for name, stem in _stems(plan).items()}


def page_paths(folder: Path, plan: Plan) -> dict[str, Path]:
    return {name: folder / "players" / f"{stem}.html" for name, stem in _stems(plan).items()}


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
        own = *_sheet_paths(folder, of).values(), *page_paths(folder, of).values()
        for path in (folder / REPORT, *own):
            path.unlink(missing_ok=True)

    if plan == earlier and not store.missing(folder, plan):
        yield
        return
    remove(earlier or plan)
    try:
        yield
    finally:
        remove(plan)  # `helpings report` may have been run meanwhile
