"""helpings tournament, helpings compare."""

import logging
import time
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import helpings
from helpings.cli import options as o
from helpings.cli import results, screen
from helpings.core.errors import UsageError

commands = typer.Typer()


@commands.command()
@o.with_game_options(lists=True)
def tournament(
    game: Annotated[
        str | None, Argument(metavar="[GAME | FILE.toml]", help="Every game, if left out.")
    ] = None,
    players: Annotated[
        list[str] | None,
        Argument(metavar="[PLAYER]...", help=f"{o.PLAYER_HELP} Or a folder of submissions."),
    ] = None,
    size: o.Sizes = None,
    copies: Annotated[str | None, o.listed("Seats that each player has at its table.", "1")] = None,
    deals: Annotated[int | None, Option(help="Deals for each setting.")] = None,
    seed: o.Seed = None,
    tables: o.Tables = None,
    company: o.Company = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where to store or resume.", show_default="new, in results/"),
    ] = None,
    jobs: o.Jobs = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
    unguarded: Annotated[
        bool, Option("--unguarded", help="Run submissions even where they cannot be confined.")
    ] = False,
    as_json: o.AsJson = False,
    **options: Any,
) -> None:
    """Rank players on the same deals. The same command on the same folder resumes."""
    chosen = o.given(
        players=players or None,
        size=o.numbers("size", size),
        copies=o.numbers("copies", copies),
        deals=deals,
        seed=seed,
        tables=tables,
        company=o.players(company),
        out=out,
        jobs=jobs,
        scheduler=scheduler,
        time_limit=time_limit,
        memory_limit=memory_limit,
        unguarded=unguarded or None,
        **o.option_lists(options),
    )
    if game is None:
        _every_game(chosen, as_json)
        return
    plan: dict[str, Any] = {"game": game}
    if game.lower().endswith(".toml"):
        from helpings.tournaments import plan_file

        plan = plan_file.read(Path(game))
    plan |= chosen
    plan.setdefault("out", _new_folder(plan["game"]))
    finished = _run(plan)
    results.show(finished, [], as_json)


def _new_folder(game: str) -> Path:
    name = f"{game}-{time.strftime('%Y%m%d-%H%M%S')}"
    while Path("results", name).exists():
        name += "+"
    return Path("results", name)


def _run(plan: dict[str, Any], resume: Path | None = None) -> helpings.Results:
    from helpings.core.files import quoted

    log = logging.getLogger("helpings")
    try:
        with screen.progress_bar() as progress:
            finished = helpings.tournament(**plan, progress=progress)
    except KeyboardInterrupt:
        if "out" in plan:
            folder = quoted(resume or plan["out"])
            log.info("Stopped. To resume, run the same command with --out %s", folder)
        raise
    if "out" in plan:
        results.write_up(finished)
        log.info("Results, report.html and each player's own page are in %s", plan["out"])
    return finished


def _every_game(chosen: dict[str, Any], as_json: bool) -> None:
    from helpings import games
    from helpings.core import streams
    from helpings.tournaments import store

    every = {game.name: game for game in games.every()}
    own = {option.name for game in every.values() for option in game.options}
    if {*own, "company"} & chosen.keys():
        raise UsageError(f"Those options need a game. Choose from: {', '.join(every)}.")
    summaries: dict[str, Any] = {}
    seed = streams.choose_seed(chosen.get("seed"))
    for game in every:
        plan = {"game": game, "deals": None, **every[game].demo, "seed": seed}
        if "out" in chosen and store.earlier_plan(chosen["out"] / game):
            del plan["seed"], plan["deals"]  # the folder has its own
        out = {"out": chosen["out"] / game} if "out" in chosen else {}
        finished = _run(plan | chosen | out, resume=chosen.get("out"))
        summaries[game] = results.summary(finished, [])
        seed = finished.plan.seed
        if not as_json:
            results.show(finished, [], as_json)
            screen.say()
    if as_json:
        each = summaries.values()
        rows = [{"game": game, **row} for game in summaries for row in summaries[game]["standings"]]
        screen.say_json(
            {
                "games": sum(summary["games"] for summary in each),
                "standings": rows,
                "planned": sum(summary["planned"] for summary in each),
                "seed": seed if all(summary["seed"] == seed for summary in each) else None,
                "unplayable": {k: v for summary in each for k, v in summary["unplayable"].items()},
            }
        )


@commands.command()
@o.with_game_options(lists=True)
def compare(
    game: o.Game,
    a: Annotated[str, Argument(metavar="A", help=o.PLAYER_HELP)],
    b: Annotated[str, Argument(metavar="B", help="The other player.")],
    size: o.Sizes = None,
    tables: o.Tables = None,
    company: o.Company = None,
    budget: Annotated[int | None, Option(metavar="GAMES", help="Stop after this many.")] = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
    as_json: o.AsJson = False,
    **options: Any,
) -> None:
    """Is A better than B? Plays until it can say."""
    from helpings.core.files import quoted

    chosen = o.given(size=o.numbers("size", size), tables=tables, company=o.players(company))
    chosen |= o.given(budget=budget, seed=seed, jobs=jobs, **o.option_lists(options))
    chosen |= o.given(time_limit=time_limit, memory_limit=memory_limit)
    with screen.progress_bar() as progress:
        found = helpings.compare(game, a, b, progress=progress, **chosen)
    if as_json:
        screen.say_json(found)
        return
    first, second = found.players[:: -1 if found.difference < 0 else 1]
    low, high = (-found.high, -found.low) if found.difference < 0 else (found.low, found.high)
    lead = f"{abs(found.difference):,.2f} points a game (95% interval {low:,.2f} to {high:,.2f})"
    sentences = {
        "decided": f"{first} is better than {second}, by {lead}.",
        "identical": f"{first} and {second} play alike: neither is better.",
        "budget": f"Too close to call: {first} leads {second} by {lead}. Try a larger --budget.",
    }
    screen.say(sentences[found.reason])
    if found.share and found.reason != "identical":
        screen.say(f"That is {abs(found.share):.3f} in share.")
    for name, player, faults in zip(found.players, (a, b), found.faults, strict=True):
        if faults:
            check = f"helpings check {game} {quoted(player)}"
            screen.say(f"{name} made {faults:,} faults, which count. See them with: {check}")
    screen.say(
        f"{found.games:,} games, seed {found.seed}. A disaster in fewer than 1 deal in "
        f"{1 / found.unseen:,.0f} could have gone unseen."
    )
