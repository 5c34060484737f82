"""helpings play."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import helpings
from helpings.cli import options as o
from helpings.cli import screen

if TYPE_CHECKING:
    from helpings.core.game import Column

commands = typer.Typer()


@commands.command()
@o.with_game_options()
def play(
    game: o.Game,
    players: Annotated[
        list[str],
        Argument(metavar="PLAYER...", help=f"One a seat. {o.PLAYER_HELP} 'human' seats you."),
    ],
    seed: o.Seed = None,
    deal: Annotated[
        Path | None, Option(metavar="FILE", help="Play this deal, or this replay's.")
    ] = None,
    replay: Annotated[Path | None, Option(metavar="FILE.json", help="Save the game.")] = None,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
    debug: Annotated[
        bool, Option("--debug", help="Run Python players here, untimed: breakpoint() works.")
    ] = False,
    as_json: o.AsJson = False,
    **options: Any,
) -> None:
    """Play one game."""
    import msgspec

    from helpings import games
    from helpings.core.files import check_output, write_whole
    from helpings.core.replay import is_replay
    from helpings.web import human

    if replay:
        check_output(replay, "a replay", is_replay)
    chosen = o.given(seed=seed, deal=deal, debug=debug, **options)
    chosen |= o.given(time_limit=time_limit, memory_limit=memory_limit)
    with contextlib.ExitStack() as stack:
        with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
            result = stack.enter_context(human.playing(game, players, **chosen))
        if replay:
            write_whole(replay, msgspec.json.encode(result.replay))
        columns = [column for column in games.load(game).columns if column.name in result.replay]
        if as_json:
            keys = ["players", "scores", *(column.name for column in columns), "faults", "seed"]
            screen.say_json({key: getattr(result, key) for key in keys})
        else:
            _show(result, columns, replay)
        sys.stdout.flush()


def _show(result: helpings.Result, columns: list[Column], replay: Path | None) -> None:
    import numpy as np

    from helpings.analysis import faults
    from helpings.core.files import quoted

    rows = []
    for seat, (name, score) in enumerate(zip(result.players, result.scores, strict=True)):
        row = {
            "seat": str(seat),
            "player": name,
            "score": f"{np.round(score, 1):,}",
        }
        row |= {c.heading: format(result.replay[c.name][seat], c.format) for c in columns}
        rows.append(row | {"faults": str(sum(fault.seat == seat for fault in result.faults))})
    screen.say_rows(rows)
    screen.say(f"Seed {result.seed}.")
    if result.faults:
        groups = faults.grouped((result.players[f.seat], 0, f) for f in result.faults)
        screen.say(f"\n{faults.sheet(groups)}\n")
    if replay:
        screen.say(f"Watch it with: helpings view {quoted(replay)}")
    elif result.notes.logs:
        screen.say("To read what the players printed, in the viewer, add --replay FILE.json.")
