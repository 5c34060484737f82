"""helpings view, helpings report."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import helpings
from helpings.cli import options as o
from helpings.cli import screen
from helpings.cli.results import write_up
from helpings.core.errors import UsageError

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
) -> None:
    """Watch a game in the browser."""
    from helpings.web.page import browse

    if source.is_dir() and game is None:
        last = helpings.Results(source).plan.games - 1
        raise UsageError(f"Say which game to watch: --game ID, from 0 to {last}.")
    page = helpings.view(
        source if game is None else helpings.Results(source).stored(game).recording
    )
    if html:
        page.save(html)
        screen.say(f"Wrote {html}")
    else:
        browse("The replay", page.cached().as_uri())


@commands.command()
def report(folder: o.Folder) -> None:
    """Write a tournament's report as one offline page, DIR/report.html, and its fault sheets."""
    write_up(helpings.Results(folder))
    screen.say(f"Wrote {folder / 'report.html'}")
