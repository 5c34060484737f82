"""A tournament's report: one page to post. It holds no seed, and no player's words."""

import collections
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from helpings.analysis import handouts
from helpings.analysis.results import Results
from helpings.analysis.sweeps import sweeps
from helpings.core.files import write_whole
from helpings.core.game import Setting
from helpings.core.seat import Json
from helpings.tournaments import parquet
from helpings.web import charts, viewer
from helpings.web.page import render
from helpings.web.viewer import Show

_EARLY = 1000  # games to watch are chosen from these deals, which is quick and enough
_NAMED = 4  # players or close calls in one sentence


def write(results: Results) -> Path:
    """Write report.html in the results folder."""
    path = results.folder / handouts.REPORT
    write_whole(path, page(results).html.encode())
    return path


def page(results: Results) -> viewer.Page:
    plan, rows = results.plan, results.standings()
    game, players = results.game, [row["player"] for row in rows]
    faults = collections.defaultdict[str, collections.Counter[str]](collections.Counter)
    for group in results.faults:
        faults[group.player][group.example.kind] += group.count
    shows = list(_shows(results, players)) if players else []
    recordings = {
        number: stored.recording.only_for(())
        for number, stored in results.stored_games({show.game for show in shows}).items()
        if viewer.is_quick(stored.recording)
    }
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
        faults=faults,
        shows=[show for show in shows if show.game in recordings],
        packed={n: viewer.pack(each, viewer.draw(each)) for n, each in sorted(recordings.items())},
    )
    return viewer.Page(text)


def progress(share: float) -> str:
    if share < 0:
        return f"does worse than choosing blind, with a share of {share:.2f}".replace("-", "−")
    return f"gets {share:.0%} of the way from choosing blind to the ceiling"


def verdict(rows: Sequence[Json]) -> tuple[str, str]:
    """Who is ahead, and what is too close to call."""
    if not rows:
        return "No standings yet.", "They appear once every game of a deal has been played."
    names = [_set_apart(row["player"]) for row in rows]
    leader = names[0]
    if rows[0]["share"] is None:
        why = "No setting here leaves room to beat blind choice, so the order is by mean score."
        return "There are no shares to rank by.", why
    share = progress(rows[0]["share"])
    if len(rows) == 1:
        return f"{leader} {share}.", "It is the only ranked player."
    if rows[0]["low"] is None:
        why = "These deals are too few or too alike to tell skill from luck. Play more deals."
        return f"{leader} leads so far.", why
    tied = [name for name, row in zip(names, rows, strict=True) if row["tied_for_first"]]
    runs = [[leader]]
    for (ahead, _), name in zip(itertools.pairwise(rows), names[1:], strict=True):
        if not ahead["too_close"]:
            runs.append([])
        runs[-1].append(name)
    # Only neighbours are compared, so the two ends of a long run may well be clearly apart.
    close = [
        " and ".join(run) if len(run) == 2 else f"each step from {run[0]} down to {run[-1]}"
        for run in runs
        if len(run) > 1 and run != tied
    ]
    more = "; and more, as marked below" if len(close) > _NAMED else ""
    rest = "Every other gap in the order is clear." if len(rows) > max(len(tied), 2) else ""
    if close:
        rest = f"Too close to call: {'; '.join(close[:_NAMED])}{more}."
    if not tied:
        return f"{leader} is ahead.", f"It {share}. {rest}"
    who = (
        f"{', '.join(tied[:-1])} and {tied[-1]}" if len(tied) <= _NAMED else f"{len(tied)} players"
    )
    detail = f"{leader} {share}, but its lead may be luck. {rest}"
    return f"{who} are too close to call for first place.", detail


def _set_apart(name: str) -> str:
    """In a sentence, a name that is written right to left would swallow its neighbours."""
    return name if name.isascii() else f"\u2068{name}\u2069"


def _shows(results: Results, players: Sequence[str]) -> Iterator[Show]:
    """The leader's best and worst in the most usual setting, the runner-up's best, and a fault.

    Everyone has had each seat of each deal, so a lead over the rest there is not the deal's luck.
    """

    def oddness(setting: Setting) -> tuple[int, int]:
        changed = sum(setting.labels[o.name] != o.default for o in results.game.options)
        return abs(setting.size - results.game.size), changed

    labels = min(results.plan.settings, key=oddness).labels
    where = " AND ".join(f"{key} = {parquet.literal(value)}" for key, value in labels.items())
    rest, deals = max(len(players) - 1, 1), _EARLY if players[1:] else 1
    leads = (
        "SELECT player, deal, game, seat,"
        f" round(score - (sum(score) OVER alike - score) / {rest}, 6) AS lead"
        f" FROM seats WHERE ranked AND deal < {deals} AND {where}"
        " WINDOW alike AS (PARTITION BY deal, seat)"
    )
    rows = results.select(  # each deal's best and worst
        f"FROM ({leads}) WHERE player IN {parquet.literal(list(players[:2]))}"
        " WINDOW own AS (PARTITION BY player, deal)"
        " QUALIFY lead IN (min(lead) OVER own, max(lead) OVER own) ORDER BY lead DESC, game, seat"
    )
    setting, shown = ", ".join(f"{key} {value}" for key, value in labels.items()), set()
    if len(players) == 1 and rows:
        _, _, game, seat, _ = min(rows, key=lambda row: row[2:4])
        yield Show(f"The first game of {_set_apart(players[0])}", setting, game, seat)
    picks = [(0, "best", rows), (0, "worst", rows[::-1]), (1, "best", rows)] * (len(players) > 1)
    for place, title, ordered in picks:
        fresh = (row for row in ordered if row[0] == players[place] and row[1] not in shown)
        for name, deal, game, seat, lead in itertools.islice(fresh, 1):
            words = (
                f"{abs(lead):,.0f} points {'above' if lead >= 0 else 'below'} the rest; {setting}"
            )
            yield Show(f"{_set_apart(name)} at its {title}", words, game, seat)
            shown.add(deal)
    if results.faults:
        group = max(results.faults, key=lambda group: group.count)
        title, fault = f"A fault by {_set_apart(group.player)}", group.example
        yield Show(title, f"The commonest: {fault.kind}", group.game, fault.seat, fault.move)
