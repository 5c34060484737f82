"""helpings play."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import helpings
from helpings.cli import options as o
from helpings.cli import screen

commands = typer.Typer()


@commands.command()
def play(
    game: o.Game,
    players: Annotated[
        list[str],
        Argument(metavar="PLAYER...", help=f"One a seat. {o.PLAYER_HELP} 'human' seats you."),
    ],
    seed: o.Seed = None,
    flavors: o.Flavors = None,
    bowl: o.Bowl = None,
    market: o.Market = None,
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
) -> None:
    """Play one game."""
    import msgspec

    from helpings.core.files import check_output, write_whole
    from helpings.core.replay import is_replay
    from helpings.web import human

    if replay:
        check_output(replay, "a replay", is_replay)
    chosen = o.given(seed=seed, flavors=flavors, bowl=bowl, market=market, deal=deal, debug=debug)
    chosen |= o.given(time_limit=time_limit, memory_limit=memory_limit)
    with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
        result = human.play(game, players, **chosen)
    if replay:
        write_whole(replay, msgspec.json.encode(result.replay))
    if as_json:
        keys = ["players", "scores", *["individual"] * bool(result.individual), "faults", "seed"]
        screen.say_json({key: getattr(result, key) for key in keys})
    else:
        _show(result, replay)


def _show(result: "helpings.Result", replay: Path | None) -> None:
    from helpings.tournaments import faults

    rows = []
    for seat, (name, score) in enumerate(zip(result.players, result.scores, strict=True)):
        own = {"own": f"{result.individual[seat]:,}"} if result.individual else {}
        count = sum(fault.seat == seat for fault in result.faults)
        row = {"seat": str(seat), "player": name, "score": f"{round(score, 1):,}"}
        rows.append(row | own | {"faults": str(count)})
    screen.table(rows)
    screen.say(f"Seed {result.seed}.")
    if result.faults:
        groups = faults.grouped((result.players[f.seat], 0, f) for f in result.faults)
        screen.say(f"\n{faults.sheet(groups)}\n")
    if replay:
        screen.say(f"Watch it with: helpings view {replay}")
    elif result.notes.logs:
        screen.say("To read what the players printed, in the viewer, add --replay FILE.json.")
