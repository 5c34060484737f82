"""Printing. Results go to standard output, and all else to standard error."""

import contextlib
import logging
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import Any

from helpings.core.errors import printable


def say(text: str = "") -> None:
    print(printable(text))


def say_json(value: Any) -> None:
    import msgspec

    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)  # which the progress bar may own


def say_rows(rows: Sequence[dict[str, str]], left: Sequence[str] = ("player",)) -> None:
    """Rows of text under their keys. Nothing is cut to fit a narrow terminal or a pipe."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in rows[0]:
        grid.add_column(heading, justify="left" if heading in left else "right")
    for row in rows:
        grid.add_row(*map(printable, row.values()))
    Console(width=500, markup=False, emoji=False, highlight=False).print(grid)


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.2f} ms"


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal. In a log file, a line now and then."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich import progress
    from rich.console import Console

    columns: list[Any] = [progress.BarColumn(), progress.MofNCompleteColumn(), "games,"]
    with progress.Progress(
        *columns,
        progress.TimeRemainingColumn(),
        "left",
        console=Console(stderr=True),
        transient=True,
        speed_estimate_period=600,
    ) as bar:

        def update(done: int, total: int) -> None:
            if not bar.task_ids:
                bar.add_task("", total=total, completed=done)
            bar.update(bar.task_ids[0], completed=done)

        yield update


def _progress_lines() -> Callable[[int, int], None]:
    marks: list[tuple[float, int]] = []

    def update(done: int, total: int) -> None:
        now = time.monotonic()
        if not marks:
            marks.append((now, done))
        elif now - marks[-1][0] > 10 * len(marks) and marks[0][1] < done < total:
            left = (now - marks[0][0]) * (total - done) / (done - marks[0][1])
            print(
                f"{done:,} of {total:,} games, {timedelta(seconds=round(left))} left",
                file=sys.stderr,
            )
            marks.append((now, done))

    return update
