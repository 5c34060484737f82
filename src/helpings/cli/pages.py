"""helpings view, helpings report."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import helpings
from helpings.cli import options as o
from helpings.cli import screen
from helpings.cli.results import write_up
from helpings.core.errors import UsageError, unknown

commands = typer.Typer()


@commands.command()
def view(
    source: Annotated[
        Path, Argument(metavar="FILE.json | DIR", help="A replay, or a results folder.")
    ],
    game: Annotated[int | None, Option(metavar="ID", help="Which of the folder's games.")] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write it as one offline page instead.")
    ] = None,
    reader: Annotated[
        str | None, Option("--for", metavar="NAME", help="Keep only this player's logs.")
    ] = None,
) -> None:
    """Watch a game in the browser. A page that is written from a folder holds nobody's logs."""
    from helpings.web import viewer
    from helpings.web.page import browse

    if source.is_dir() and game is None:
        last = helpings.Results(source).plan.games - 1
        raise UsageError(f"Say which game to watch: --game ID, from 0 to {last}.")
    stored = source if game is None else helpings.Results(source).stored(game).recording
    recording = viewer.recording_of(stored)
    seats = recording.seats_of(reader or "")
    if reader is not None and not seats:
        raise unknown("player in this game", reader, dict.fromkeys(recording.players))
    if seats or (html and game is not None):
        recording = recording.only_for(seats)
    page = viewer.view(recording, seat=min(seats, default=None))
    if html:
        page.save(html)
        screen.say(f"Wrote {html}")
    else:
        browse("The replay", page.cached().as_uri())


@commands.command()
def report(folder: o.Folder) -> None:
    """Write DIR/report.html to post, and each player's own page and fault sheet."""
    write_up(helpings.Results(folder))
    screen.say(f"Wrote {folder / 'report.html'}")
