"""Files, packages, the two course formats and commands."""

import json
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from conftest import FIXTURES, ROOT, cli, cli_here, player, write

import helpings

needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")

COURSE_2021 = """
import numpy as np
from .moves import scoop

class Player:
    def __init__(self, flavor_preference, rng, logger):
        self.liked, self.logger = list(flavor_preference), logger
        flavor_preference.reverse()
        self.calls = 0

    def serve(self, top, level, index, get_flavors, get_count, get_served, get_turns):
        self.calls += 1
        if self.calls <= 2:
            assert not level[0, 0] == []
            self.logger.info("%s", [self.liked, int(top[0, 0]), level[0, 0], index, get_flavors(),
                                    get_count(), get_served(), get_turns().tolist()])
            top[:] = level[:] = 0
            return scoop(np.int32(0), np.uint8(0))
        return {"action": "pass", "values": np.argmin(get_turns())}
"""


def test_the_2021_format_gets_what_the_course_gave(tmp_path):
    write(tmp_path / "moves.py", "def scoop(i, j): return {'action': 'scoop', 'values': (i, j)}")
    path = write(tmp_path / "g1.py", COURSE_2021)
    result = helpings.play("icecream", [path, "greedy"], deal=FIXTURES / "course-icecream.json")
    first, second = (eval(entry["text"]) for entry in result.replay["logs"])
    empty = dict.fromkeys(range(1, 6), 0)
    assert first == [[3, 1, 4, 2, 5], 2, 7, 0, [1, 2, 3, 4, 5], 2, [empty, empty], [1, 0]]
    assert second[1:3] == [5, 6] and second[6][0] == {1: 1, 2: 1, 3: 1, 4: 0, 5: 1}
    assert result.faults == []


@pytest.mark.parametrize("entry", ["__init__.py", "player.py"])
@pytest.mark.parametrize("debug", [False, True])
def test_a_package_has_its_modules_and_data(entry, debug, tmp_path):
    write(tmp_path / "team/__init__.py", "")
    write(tmp_path / "team/deep/one.py", "ONE = 1")
    write(tmp_path / "team/two.py", "TWO = 2")
    write(tmp_path / "team/data.txt", "3")
    top = "import pathlib, two\nfrom .deep.one import ONE\nDATA = pathlib.Path(__file__).parent"
    act = "return ONE + two.TWO == int((DATA / 'data.txt').read_text())"
    player(tmp_path / "team" / entry, act, top=top)
    result = helpings.play("fruit", ["team", "team"], seed=1, debug=debug)
    assert (result.players, result.faults) == (["team", "team"], [])
    assert result.scores == helpings.play("fruit", ["blind"] * 2, seed=1).scores


def test_debug_gives_each_package_its_own_helpers_data_and_hashing(tmp_path):
    for team in "ab":
        write(tmp_path / team / "utils.py", f"NAME = {team!r}")
        write(tmp_path / team / "data.txt", team)
        act = "self.seat.log(utils.NAME, open('data.txt', 'r+').read(), hash('x')); return True"
        player(tmp_path / team / "player.py", act, top="import utils")
    for name, debug in (("hosted", []), ("here", ["--debug"])):
        cli("play", "fruit", "a", "b", "--seed", 1, "--replay", name, *debug)
    hosted, here = (json.loads((tmp_path / name).read_text()) for name in ("hosted", "here"))
    assert hosted == here and [entry["text"][:3] for entry in here["logs"]] == ["a a", "b b"]


@pytest.mark.parametrize("name", ["mine.py", "my player.py", 'it\'s \\N """.py'])
def test_a_starter_names_itself_as_a_shell_would(name):
    cli_here("new", "fruit", name)
    assert shlex.split(runpy.run_path(name)["__doc__"].split(": ")[-1])[-1] == name


def test_a_file_plays_alike_hosted_debugged_and_in_an_odd_path(tmp_path):
    path = tmp_path / "Zoë's [new] a=b" / "my player.py"
    assert shlex.split(cli("new", "icecream", path).stdout.split(": ")[-1])[-1] == str(path)
    hosted, here = (
        helpings.play("icecream", [f"me={path}", "random"], seed=3, debug=d) for d in (False, True)
    )
    assert hosted.replay == here.replay and hosted.faults == [] and hosted.players[0] == "me"


JAVA = """
package fruit.team;
import java.nio.file.*;

public class Player extends fruit.sim.Player {
    static int games = 0;
    public void init(int diners, int[] points) {
        try {
            String data = Files.readAllLines(Paths.get("fruit/team/data.txt")).get(0);
            System.out.println("init " + ++games + " " + getIndex() + " " + diners + " " + data);
        } catch (Exception e) { throw new RuntimeException(e); }
    }
    public boolean pass(int[] bowl, int number, int round, boolean canPick, boolean mustTake) {
        System.out.println(round + " " + number + " " + canPick + " " + mustTake);
        java.util.Arrays.fill(bowl, 9);
        BODY
    }
}
"""


def java(folder, body):
    write(folder / "data.txt", "data")
    return write(folder / "Player.java", JAVA.replace("BODY", body)).parent


@needs_java
def test_the_2013_format_gets_the_calls_that_the_course_made(tmp_path):
    trace = json.loads((FIXTURES / "course-fruit.json").read_text())
    taken = str(trace["taken"]).replace("[", "{").replace("]", "}")
    team = java(tmp_path / "renamed", f"return new int[][] {taken}[round][getIndex()] == number;")
    result = helpings.play("fruit", [team] * 3, deal=trace)
    assert (result.scores, result.faults) == (trace["scores"], [])
    for seat in range(3):
        said = "".join(e["text"] for e in result.replay["logs"] if e["seat"] == seat).splitlines()
        calls = [call for call in trace["calls"] if call["seat"] == seat]
        while not calls[-1]["canPick"] or calls[-1]["mustTake"]:  # these can change no choice
            calls.pop()
        lines = ["{helping} {bowl} {canPick} {mustTake}".format(**call).lower() for call in calls]
        assert said == [f"init 1 {seat} 3 data", *lines]


@needs_java
def test_java_statics_are_fresh_in_a_jvm_that_is_kept(tmp_path):
    team = java(
        tmp_path / "team",
        """class Inner { boolean found = Player.class.getResource("data.txt") != null; }
        System.out.println("pid " + ProcessHandle.current().pid() + " " + new Inner().found);
        return true;""",
    )
    results = helpings.tournament("fruit", [team], company=["blind"], size=2, deals=3, jobs=1)
    said = [e["text"].splitlines() for game in range(6) for e in results.replay(game)["logs"]]
    assert {lines[0][:6] for lines in said} == {"init 1"} and len(said) == 6
    first, second = ({lines[-1] for lines in said[seat::2]} for seat in range(2))
    assert len(first) == len(second) == 1 and first != second  # no JVM meets a deal twice
    assert first.pop().endswith("true")


@needs_java
def test_a_kept_jvm_forgets_its_locale_time_zone_and_loggers(tmp_path):
    body = """var log = java.util.logging.Logger.getLogger("");
        log.addHandler(new java.util.logging.ConsoleHandler());
        System.out.printf("%.1f %d ", 1.5, log.getHandlers().length);
        System.out.println(java.util.TimeZone.getDefault().getID().equals("Asia/Baku"));
        java.util.Locale.setDefault(java.util.Locale.GERMANY);
        java.util.TimeZone.setDefault(java.util.TimeZone.getTimeZone("Asia/Baku"));
        return true;"""
    team = java(tmp_path / "team", body)
    results = helpings.tournament("fruit", [team], company=["blind"], size=2, deals=3, jobs=1)
    said = [e["text"].splitlines()[2] for game in range(6) for e in results.replay(game)["logs"]]
    assert said == ["1.5 2 false"] * 6


@needs_java
@pytest.mark.parametrize(
    ("body", "kind", "place"),
    [
        ("return bowl[99] > 0;", "crash", "Player.java:16"),
        ("while (true) {}", "timeout", ""),
        ("System.exit(0); return true;", "died", "status 0"),
    ],
)
def test_a_broken_java_player(body, kind, place, tmp_path):
    result = helpings.play("fruit", [java(tmp_path / "team", body), "blind"], time_limit=0.3)
    assert [(fault.kind, fault.place) for fault in result.faults] == [(kind, place)]


@needs_java
def test_java_that_does_not_compile_is_refused(tmp_path):
    with pytest.raises(helpings.UsageError, match=r"(?s)does not compile.*Player.java:16"):
        helpings.play("fruit", [java(tmp_path / "team", "return;")])


def test_a_missing_jdk_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(helpings.UsageError, match="need a JDK"):
        helpings.play("fruit", [java(tmp_path / "team", "return true;")])


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_javascript_example_plays_as_threshold_does():
    shutil.copy(ROOT / "examples/node/threshold.js", "brain.js")
    Path("bot.js").write_text('require("./brain");')
    ours = helpings.play("fruit", ["cmd:node bot.js"] * 2 + ["blind"] * 5, seed=2)
    builtin = helpings.play("fruit", ["threshold"] * 2 + ["blind"] * 5, seed=2)
    assert (ours.scores, ours.faults, ours.players[0]) == (builtin.scores, [], "bot")
    assert ours.replay["logs"][0]["text"].startswith("surplus")


@pytest.mark.parametrize(
    ("answer", "kinds"),
    [
        ("{'id': n, 'move': {'pass': r['eligible'][0]}}", set()),
        ("{'id': n, 'move': {'scoop': [1.5, 2]}}", {"malformed"}),
        ("{'move': {'pass': 0}}", {"malformed"}),
        ("{'id': n - 1, 'move': {'pass': 0}}", {"timeout", "forfeit"}),
        ("{'id': n, 'error': {'message': 'lost', 'kind': 'timeout'}}", {"crash"}),
    ],
)
def test_a_commands_answers(answer, kinds, tmp_path):
    bot = f"""
    import json, sys
    for r in map(json.loads, sys.stdin):
        n = r["id"]
        print("thinking aloud")
        print(json.dumps({{"id": n}} if r["type"] == "start" else {answer}), flush=True)
    """
    write(tmp_path / "bot.py", bot)
    result = helpings.play("icecream", [f"cmd:'{sys.executable}' bot.py", "random"], time_limit=0.1)
    assert {fault.kind for fault in result.faults} == kinds
    assert "thinking aloud" in result.replay["logs"][0]["text"]


def test_a_command_may_print_its_requests_and_answer_every_start_alike(tmp_path):
    bot = """
    import json, sys
    for line in sys.stdin:
        if (r := json.loads(line))["type"] == "start":
            print('{"id": 0, "reusable": true}', flush=True)
        else:
            print(line, end="", flush=True)
            print(json.dumps({"id": r["id"], "move": True}), flush=True)
    """
    write(tmp_path / "bot.py", bot)
    players = [f"cmd:'{sys.executable}' bot.py"]
    results = helpings.tournament("fruit", players, company=["blind"], size=2, deals=3, jobs=1)
    logs = [entry["text"] for game in range(6) for entry in results.replay(game)["logs"]]
    assert len(logs) == 6 and not results.faults
    assert max(json.loads(text)["id"] for text in logs) > 1  # so a process was kept


def test_a_command_that_answers_in_no_json_is_shown_its_line(tmp_path):
    bot = """
    input(), print('{"id": 0}', flush=True)
    input(), print({"id": 1}, flush=True), input()
    """
    write(tmp_path / "bot.py", bot)
    result = helpings.play("fruit", [f"cmd:'{sys.executable}' bot.py", "blind"], time_limit=0.1)
    assert "last line was not one: \"{'id': 1}\"" in result.faults[0].message


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("class Player(:", r"p.py:1.*SyntaxError"),
        ("import no_such_thing", r"p.py:1.*No module named 'no_such_thing'"),
        ("import sys\nsys.exit()", r"p.py:2.*SystemExit"),
        ("class Player:\n    def move(self): pass", r"class Player with a method act"),
    ],
)
def test_a_file_that_does_not_load_stops_the_run(source, cause, tmp_path):
    with pytest.raises(helpings.UsageError, match=cause):
        helpings.tournament("fruit", ["blind", write(tmp_path / "p.py", source)], out="out")
    assert not (tmp_path / "out").exists()
