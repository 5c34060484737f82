"""helpings new, helpings check, helpings players."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from helpings.cli import options as o
from helpings.cli import screen
from helpings.core.errors import UsageError

commands = typer.Typer()


@commands.command()
def new(game: o.Game, file: Annotated[Path, Argument(metavar="FILE.py")]) -> None:
    """Write a short player to start from."""
    from helpings import games
    from helpings.core.files import quoted

    if not (starter := games.load(game).starter):
        raise UsageError(f"{games.load(game).title} has no player to start from.")
    if file.suffix != ".py":
        raise UsageError(f"A player's file must end in .py, as in {file.stem}.py.")
    if file.exists():
        raise UsageError(f"{file} already exists. Name a new file.")
    file.parent.mkdir(parents=True, exist_ok=True)
    in_docstring = json.dumps(quoted(file.name), ensure_ascii=False)[1:-1]
    file.write_text(starter.read_text("utf-8").replace("THIS_FILE", in_docstring), "utf-8")
    screen.say(f"Wrote {file}. It already plays: helpings check {game} {quoted(file)}")


@commands.command()
def check(
    game: o.Game,
    player: o.Player,
    seed: Annotated[int, Option(help="Fixes the deals.")] = 0,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
    as_json: o.AsJson = False,
) -> None:
    """Try a player on the awkward settings: alone, the largest table, the last helpings."""
    from helpings import games
    from helpings.analysis import faults
    from helpings.analysis.check import run_trials
    from helpings.sandbox.limits import Limits

    limits = Limits(**o.given(seconds=time_limit, gigabytes=memory_limit))
    trials = list(run_trials(games.load(game), player, limits, seed))
    if as_json:
        screen.say_json({"trials": trials})
        return
    rows = [
        {
            "setting": ", ".join(f"{key} {value}" for key, value in trial.labels.items()),
            "games": str(trial.games),
            "faults": str(len(trial.faults)),
            "slowest move": screen.duration(trial.slowest),
            "its score": f"{trial.score:,.0f}",
            **{name: f"{score:,.0f}" for name, score in trial.builtins.items()},
        }
        for trial in trials
    ]
    screen.say_rows(rows, left=("setting",))
    screen.say("These few games find faults. To measure strength, use: helpings compare")
    groups = faults.grouped((t.player, 0, fault) for t in trials for fault in t.faults)
    screen.say(f"\n{faults.sheet(groups) or 'No faults.'}")


@commands.command()
def players(
    game: Annotated[str | None, Argument(metavar="[GAME]", help="Only this game's.")] = None,
) -> None:
    """List the built-in players."""
    from helpings import games

    rows = [
        {"game": each.name, "player": player, "what it does": description}
        for each in ([games.load(game)] if game else games.every())
        for player, description in each.builtins.items()
    ]
    screen.say_rows(rows, left=list(rows[0]))
