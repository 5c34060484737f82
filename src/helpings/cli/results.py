"""Commands that read a results folder."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import helpings
from helpings.cli import options as o
from helpings.cli import screen
from helpings.core.errors import unknown

if TYPE_CHECKING:
    from helpings.core.faults import Foul

commands = typer.Typer()


def summary(results: helpings.Results, by: list[str]) -> dict[str, Any]:
    return {
        "games": results.games,
        "standings": results.standings(by),
        "planned": results.plan.games,
        "seed": results.plan.seed,
        "unplayable": results.plan.unplayable,
    }


def show(results: helpings.Results, by: list[str], as_json: bool) -> None:
    from helpings.analysis.sweeps import sweeps

    if as_json:
        screen.say_json(summary(results, by))
        return
    plan, rows = results.plan, results.standings(by)
    count = f"{results.games:,}" + (f" of {plan.games:,}" if results.games < plan.games else "")
    screen.say(f"{plan.title}: {count} games, {plan.description}, seed {plan.seed}")
    if rows:
        timed = any(row["seconds_a_move"] is not None for row in rows)
        columns = results.shown_columns(rows)
        screen.say_rows([_cells(row, by, columns, timed) for row in rows], left=("player", " "))
        screen.say("Share: 0 is choosing blind, 1 is the ceiling.")
        if results.counted < results.games:
            screen.say(
                f"Only the {results.counted:,} games of deals that everyone has played count."
            )
    else:
        screen.say("No deal has been played by everyone yet.")
    if any(row["too_close"] for row in rows):
        screen.say("~ Too close to call against the next player down. More --deals may tell.")
    for sweep in sweeps(plan, results.standings()):
        screen.say(f"The best of a sweep was partly lucky. Confirm it with: {sweep.command()}")
    for name, reason in plan.unplayable.items():
        screen.say(f"Not playable: {name}. {reason.splitlines()[0]}")


def _cells(row: dict[str, Any], by: list[str], columns: list[Any], timed: bool) -> dict[str, str]:
    margin = "" if row["lead_high"] is None else f" ± {row['lead_high'] - row['lead']:.3f}"
    cells = {key: str(row[key]) for key in [*by, "player"]} | {
        "share": "-" if row["share"] is None else f"{row['share']:z.3f}",
        "95% interval": "-" if row["low"] is None else f"{row['low']:z.3f} to {row['high']:z.3f}",
        "lead over next": "-" if row["lead"] is None else f"{row['lead']:z.3f}{margin}",
        " ": "~" * row["too_close"],
        "score": f"{row['score']:,.1f}",
    }
    cells |= {column.heading: format(row[column.name], column.format) for column in columns}
    cells |= {"games": f"{row['games']:,}", "faults": f"{row['faults']:,}"}
    return cells | ({"a move": screen.duration(row["seconds_a_move"])} if timed else {})


def write_up(results: helpings.Results) -> None:
    from helpings.analysis import handouts
    from helpings.web import player_pages, report

    handouts.write_fault_sheets(results)
    report.write(results)
    player_pages.write(results)


@commands.command()
def standings(
    folders: Annotated[
        list[Path], Argument(metavar="DIR...", help="A results folder, or one for each week.")
    ],
    by: Annotated[str, o.listed("Split by size, seat or the game's own options.")] = "",
    as_json: o.AsJson = False,
) -> None:
    """Show the standings of a tournament, finished or not, or of several side by side."""
    from helpings.analysis import weeks

    every, keys = list(map(helpings.Results, folders)), o.words(by) or []
    if len(every) == 1:
        show(every[0], keys, as_json)
        return
    rows, unlike = weeks.side_by_side(every, keys), weeks.differences(every)
    if as_json:
        screen.say_json({"folders": list(map(str, folders)), "standings": rows, "unlike": unlike})
        return
    if rows:
        screen.say_rows([_week_cells(row, keys, folders) for row in rows])
    screen.say("Shares, with their 95% margins." if rows else "No deal has been played yet.")
    for folder, week in zip(folders, every, strict=True):
        if week.games < week.plan.games:
            screen.say(f"{folder} is unfinished: {week.games:,} of {week.plan.games:,} games.")
    if unlike:
        screen.say(f"These plans are not comparable. They differ in: {', '.join(unlike)}.")


def _week_cells(row: dict[str, Any], by: list[str], folders: list[Path]) -> dict[str, str]:
    cells = {key: str(row[key]) for key in [*by, "player"]}
    for folder, share, margin in zip(folders, row["shares"], row["margins"], strict=True):
        text = "-" if share is None else f"{share:z.3f}" + (f" ± {margin:.3f}" if margin else "")
        cells[os.path.join(folder, "")] = text  # with its slash, it is no other heading
    return cells | {"change": "-" if row["change"] is None else f"{row['change']:+z.3f}"}


@commands.command()
def export(
    folder: o.Folder, file: Annotated[Path, Argument(metavar="FILE", help=".csv or .parquet")]
) -> None:
    """Write one row for each seat of each game."""
    results = helpings.Results(folder)
    results.export(file)
    screen.say(f"Wrote {file}")
    if half := results.games - results.counted:
        screen.say(
            f"{half:,} of its games are of half-played deals, which the standings leave out."
        )


@commands.command()
def faults(
    folder: o.Folder,
    player: Annotated[str | None, Argument(metavar="[NAME]", help="Only this player's.")] = None,
) -> None:
    """List faults by kind and place, each with the command that shows it again."""
    from helpings.analysis.faults import sheet

    results = helpings.Results(folder)
    names = results.plan.names
    if player in results.plan.unplayable:
        screen.say(f"Not playable. {results.plan.unplayable[player]}")
        return
    if player is not None and player not in names:
        raise unknown("player", player, names)
    groups = [group for group in results.faults if player in (None, group.player)]
    screen.say(sheet(groups, folder) or "No faults.")


@commands.command()
def debug(
    source: Annotated[
        Path, Argument(metavar="DIR | NAME.html", help="A results folder, or a player's page.")
    ],
    game: Annotated[int, Option(metavar="ID", help="The game with the fault.")],
    seat: Annotated[int | None, Option(help="Whose fault.", show_default="the first")] = None,
    move: Annotated[int | None, Option(help="Which fault.", show_default="the first")] = None,
    player: Annotated[str | None, Option(help="Use this code in place of the entry's.")] = None,
) -> None:
    """Replay a stored fault into its player, confined but untimed, and open the debugger."""
    from helpings.analysis.debug import replay_fault, stored_case
    from helpings.web.player_pages import case_in

    if source.is_file():
        case = case_in(source, game, seat, move)
    else:
        results = helpings.Results(source)
        case = stored_case(results.plan, results.stored(game), seat, move)
    seat, move = case.fault.seat, case.fault.move

    def show(foul: Foul | None) -> None:
        if foul is None:
            screen.say(f"Seat {seat} makes no fault at move {move} now. Nothing is timed here.")
        else:
            screen.say(
                f"Seat {seat}, move {move}: {foul.kind}. {foul.message}\n{foul.trace}".rstrip()
            )

    replay_fault(case, player, show)
