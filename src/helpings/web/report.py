"""A tournament's report: one page to hand out."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from helpings.analysis import handouts
from helpings.analysis.results import Results
from helpings.analysis.sweeps import sweeps
from helpings.core.files import write_whole
from helpings.core.game import Setting
from helpings.core.seat import Json
from helpings.tournaments import parquet
from helpings.web import charts, viewer
from helpings.web.page import render

_CROWD = 200  # a game with more seats takes seconds to pack, so a report holds none
_EARLY = 1000  # games to watch are chosen from these deals, which is quick and enough
_NAMED = 4  # close calls in one sentence


class Pick(NamedTuple):
    """A game worth watching, and where it opens."""

    title: str
    game: int
    seat: int
    move: int = 0


def write(results: Results) -> Path:
    """Write report.html in the results folder."""
    path = results.folder / handouts.REPORT
    write_whole(path, page(results).html.encode())
    return path


def page(results: Results) -> viewer.Page:
    plan, rows = results.plan, results.standings()
    game, players = results.game, [row["player"] for row in rows]
    text = render(
        "report",
        game,
        plan=plan,
        games=results.games,
        counted=results.counted,
        rows=rows,
        columns=results.shown_columns(rows),
        verdict=verdict(rows),
        axis=charts.share_axis(rows),
        heat=charts.heat_map(results, players),
        seat_charts=charts.seat_charts(results, players),
        sweeps=[(sweep, charts.sweep_charts(sweep)) for sweep in sweeps(plan, rows)],
        times=charts.time_bars(rows, plan.time_limit),
        faults=results.faults,
        folder=results.as_typed,
        shows=list(_shows(results, players)),
    )
    return viewer.Page(text)


def verdict(rows: Sequence[Json]) -> tuple[str, str]:
    """Who is ahead, and what is too close to call."""
    if not rows:
        return "No standings yet.", "They appear once every game of a deal has been played."
    leader = rows[0]["player"]
    if rows[0]["share"] is None:
        why = "No setting here leaves room to beat blind choice, so the order is by mean score."
        return "There are no shares to rank by.", why
    share = f"{rows[0]['share']:.0%} of the way from choosing blind to the ceiling"
    if len(rows) == 1:
        return f"{leader} gets {share}.", "It is the only ranked player."
    if rows[0]["low"] is None:
        why = "These deals are too few or too alike to tell skill from luck. Play more deals."
        return f"{leader} leads so far.", why
    runs = [[leader]]
    for ahead, row in itertools.pairwise(rows):
        if not ahead["too_close"]:
            runs.append([])
        runs[-1].append(row["player"])
    # Only neighbours are compared, so the two ends of a long run may well be clearly apart.
    close = [
        " and ".join(run) if len(run) == 2 else f"each step from {run[0]} down to {run[-1]}"
        for run in runs
        if len(run) > 1 and run != runs[0][:2]
    ]
    more = "; and more, as marked below" if len(close) > _NAMED else ""
    rest = "Every other gap in the order is clear." if len(rows) > 2 else ""
    if close:
        rest = f"Too close to call: {'; '.join(close[:_NAMED])}{more}."
    if rows[0]["too_close"]:
        detail = f"{leader} gets {share}, but its lead may be luck. {rest}"
        return f"{leader} and {rows[1]['player']} are too close to call.", detail
    return f"{leader} is ahead.", f"It gets {share}. {rest}"


def _picks(results: Results, players: Sequence[str]) -> Iterator[Pick]:
    """The leader's best and worst in the most usual setting, the runner-up's best, and a fault."""

    def oddness(setting: Setting) -> tuple[int, int]:
        changed = sum(setting.labels[o.name] != o.default for o in results.game.options)
        return abs(setting.size - results.game.size), changed

    labels = min(results.plan.settings, key=oddness).labels
    where = " AND ".join(f"{key} = {parquet.literal(value)}" for key, value in labels.items())
    rows = results.select(
        "SELECT player, max((score - blind, game, seat)), min((score - blind, game, seat))"
        f" FROM seats WHERE ranked AND deal < {_EARLY} AND {where}"
        f" AND player IN {parquet.literal(list(players[:2]))}"
        " GROUP BY player"
    )
    for player, best, worst in sorted(rows, key=lambda row: players.index(row[0])):
        yield Pick(f"{player} at its best", *best[1:])
        if player == players[0] and worst != best:
            yield Pick(f"{player} at its worst", *worst[1:])
    if results.faults:
        group = max(results.faults, key=lambda group: group.count)
        yield Pick(f"A fault by {group.player}", group.game, group.example.seat, group.example.move)


def _shows(results: Results, players: Sequence[str]) -> Iterator[Json]:
    for pick in _picks(results, players) if players and results.game.display else ():
        setting, _, recording = results.stored(pick.game)
        if setting.size <= _CROWD:
            frames = viewer.pack(recording, pick.seat, pick.move)
            score = recording.engine.outcome(0)["scores"][pick.seat]
            yield pick._asdict() | {"labels": setting.labels, "score": score, "frames": frames}
