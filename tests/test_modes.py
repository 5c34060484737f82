"""Each pair of ways to run a tournament, from the command line to all that reads its folder.

A new option of `helpings tournament` belongs in MODES.
"""

import collections
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
from allpairspy import AllPairs
from conftest import cli, cli_here, cli_json, player, write

import helpings
from helpings.web import charts

MODES = {
    "game": ["fruit", "icecream"],
    "seating": ["mixed", "self", "company"],
    "kind": ["built-in", "file", "folder", "course", "command"],
    "size": [1, 2, 4],  # the field is of three
    "deals": [1, 3],
    "ending": ["finished", "finished by two workers", "interrupted"],
}
BUILTINS = {
    "fruit": ["blind", "threshold", "secretary"],
    "icecream": ["random", "greedy", "champion"],
}

# The command itself, with a game a file, and Ctrl-C when one game is left.
INTERRUPTED = """
import contextlib, helpings.cli
from helpings.tournaments import dispatch

@contextlib.contextmanager
def progress_bar():
    def update(done, total):
        if done == total - 1:
            raise KeyboardInterrupt
    yield update

dispatch._MOST_MOVES = int(sys.argv.pop())
helpings.cli.screen.progress_bar = progress_bar
helpings.cli.main()
"""


def entrant(game, kind):
    """A player of a kind. All but the built-in fault at every move."""
    if kind == "built-in":
        return BUILTINS[game][2]
    if kind == "file":
        return player(Path("mine.py"), "return 1 / 0")
    if kind == "folder":
        write(Path("team/moves.py"), "BEST = None")
        return player(Path("team/player.py"), "return BEST", top="from .moves import BEST").parent
    if kind == "command":
        loop = "for i, _ in enumerate(sys.stdin): print(json.dumps({'id': i}), flush=True)"
        script = write(Path("bot.py"), f"import json, sys\n{loop}")
        return "cmd:" + shlex.join([sys.executable, str(script)])
    if game == "icecream":
        methods = "def __init__(self, *given): pass\n    def serve(self, *given): return {}"
        return write(Path("old.py"), f"class Player:\n    {methods}")
    if not shutil.which("javac"):
        pytest.skip("needs a JDK")
    java = """
    package fruit.g1;
    public class Player extends fruit.sim.Player {
        public void init(int diners, int[] points) {}
        public boolean pass(int[] bowl, int id, int round, boolean canPick, boolean mustTake) {
            if (canPick && !mustTake) throw new IllegalStateException();
            return false;
        }
    }
    """
    return write(Path("g1/Player.java"), java).parent


def standings_as_json(*options):
    return json.loads(cli_here("standings", "out", "--json", *options))


def run(game, seating, kind, size, deals, ending):
    fills = ["--company", BUILTINS[game][1]] if seating == "company" else ["--tables", seating]
    players = [f"mine={entrant(game, kind)}", *BUILTINS[game][:2]]
    command = ["tournament", game, *players, *fills, "--size", size, "--seed", 1, "--out", "out"]
    if ending != "interrupted":
        jobs = 1 if ending == "finished" else 2
        assert cli_json(*command, "--deals", deals, "--jobs", jobs) == standings_as_json()
        return
    if deals > 1:  # an extension, which must not leave the earlier report behind
        cli_here(*command, "--deals", 1)
    one_game = helpings.games.load(game).engine().longest_record(size)
    words = [*command, "--deals", deals, "--jobs", 1, one_game]
    script = [sys.executable, "-c", f"import sys{INTERRUPTED}", *map(str, words)]
    stopped = subprocess.run(script, capture_output=True, text=True)
    assert stopped.returncode == 130 and "To resume" in stopped.stderr, stopped.stderr
    stored = sum(len(pandas.read_parquet(part)) for part in Path("out/games").iterdir())
    assert re.search(rf"(?m)^{stored} of \d+ games are stored", stopped.stderr)
    assert not [*Path("out").glob("report.html"), *Path("out").glob("faults/*")]
    cli_here("report", "out")


def fault_counts(sheet):
    counts = collections.Counter()
    for name, times in re.findall(r"(?m)^(\S.*): \w+.*, (once|[\d,]+)(?: times)?$", sheet):
        counts[name] += 1 if times == "once" else int(times.replace(",", ""))
    return counts


def text_of(html):
    return re.sub(r"<[^>]*>", " ", html).replace("−", "-").replace(",", "").split()


@pytest.mark.parametrize(list(MODES), list(map(tuple, AllPairs(list(MODES.values())))))
def test_every_command_agrees_with_the_standings(game, seating, kind, size, deals, ending):
    run(game, seating, kind, size, deals, ending)
    summary, report = standings_as_json(), Path("out/report.html").read_text("utf-8")
    standings, cut = summary["standings"], ending == "interrupted"
    planned = deals * 3 * (size if seating == "company" else 1)
    assert (summary["games"], summary["planned"]) == (planned - cut, planned)
    assert ("the run is unfinished" in report) == cut
    assert len(standings) == (3 if deals > cut else 0)

    cli_here("export", "out", "all.csv")
    exported = pandas.read_csv("all.csv")
    assert exported.game.nunique() == summary["games"]
    counted = exported[exported.ranked & (exported.deal < deals - cut)]
    shown = cli_here("standings", "out")
    table = re.search(r'(?s)<table class="standings">.*?</table>|$', report)[0]
    for row in standings:
        name, seats = row["player"], counted[counted.player == row["player"]]
        assert (row["games"], row["faults"]) == (seats.game.nunique(), seats.faults.sum())
        assert row["score"] == pytest.approx(seats.score.mean())
        gain, room = (seats.score - seats.blind).sum(), (seats.ceiling - seats.blind).sum()
        assert row["share"] == (pytest.approx(gain / room, abs=1e-7) if size > 1 else None)
        assert row["low"] is row["high"] is None or row["low"] < row["share"] < row["high"]
        assert row["low"] is not None or row["too_close"] or row is standings[-1]
        if game == "icecream":
            assert (row["tablemates_gain"] is None) == (seating == "self")
        figures = {f"{row['score']:.1f}", str(row["games"]), str(row["faults"])}
        figures |= {f"{row[key]:z.3f}" for key in ("share", "low", "high") if row[key] is not None}
        assert figures <= set(text_of(re.search(rf"(?m)^{name} .*", shown)[0]))
        assert figures <= set(text_of(re.search(rf'(?s)data-player="{name}".*?</tr>', table)[0]))

    by_seat = standings_as_json("--by", "seat")["standings"]
    for chart in charts.seat_charts(helpings.Results("out"), [row["player"] for row in standings]):
        drawn = {(name, seat): score for name, line, *_ in chart.lines for seat, score in line}
        assert drawn == pytest.approx({(r["player"], r["seat"]): r["score"] for r in by_seat})

    faults = collections.Counter({row["player"]: row["faults"] for row in standings})
    can_fault = kind != "built-in" and (game, size) != ("fruit", 1)
    assert (faults["mine"] > 0) == (can_fault and deals > cut)
    listed = cli_here("faults", "out")
    sheets = "".join(path.read_text("utf-8") for path in Path("out/faults").iterdir())
    reported = re.findall(r'<dt data-player="(.*?)">.*\n *<dd>(.*)', report)
    assert fault_counts(listed) == fault_counts(sheets) == faults
    assert {name: sum(map(int, text_of(kinds)[::2])) for name, kinds in reported} == +faults
    if faults["mine"]:
        debug = shlex.split(re.search("To see it again: helpings (.*)", listed)[1])
        assert listed.splitlines()[1].strip() in cli(*debug, input="").stdout

    last = exported[exported.game == exported.game.max()].sort_values("seat")
    replay = helpings.Results("out").replay(last.game.max())
    assert replay["players"] == list(last.player)
    assert replay["scores"] == pytest.approx(list(last.score))
    cli_here("view", "out", "--game", last.game.max(), "--html", "game.html")
    unsaid = [fault | {"message": "", "place": "", "trace": ""} for fault in replay["faults"]]
    posted = helpings.view(replay | {"faults": unsaid, "logs": []})
    assert Path("game.html").read_text("utf-8") == posted.html
