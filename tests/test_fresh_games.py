"""A process plays many games, and what a player keeps from one of them earns it nothing."""

import collections
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy
import psutil
import pytest
from conftest import HELPINGS, cli, linux_only, player, query, rows, wait_for, write

import helpings
from helpings.sandbox import launch, pool, sandbox

MARKET = {"name": "fixed", "weights": {"kiwi": 5, "figs": 3, "dates": 1}}
OPTIONS = {"size": 3, "deals": 25, "seed": 1, "market": [MARKET], "company": ["threshold"]}
TOP = "import builtins, json, logging, os, pathlib, sys, threading, time, numpy"
# With nothing recalled it keeps a bowl that beats the usual. With more, it knows the market.
LEARNS = """
self.worths.append(int(view.bowl @ self.seat.points))
self.bowls.append(view.bowl.tolist())
self.keep()
return bool(self.worths[-1] > numpy.mean(numpy.dot(self.bowls, self.seat.points)))
"""
THREAD = """
kept = [t for t in threading.enumerate() if t.name == 'memory']
if not kept:
    kept = [threading.Thread(target=time.sleep, args=[999], name='memory', daemon=True)]
    kept[0].bowls = []
    kept[0].start()
self.bowls = kept[0].bowls
"""
PLACES = {
    "nowhere": "self.bowls = []",
    "its module": "self.bowls = globals().setdefault('BOWLS', [])",
    "its helper": "import helper; self.bowls = helper.BOWLS",
    "a library": "self.bowls = vars(numpy).setdefault('BOWLS', [])",
    "builtins": "self.bowls = vars(builtins).setdefault('BOWLS', [])",
    "a thread": THREAD,
    "the environment": """
self.bowls = json.loads(os.environ.get('BOWLS', '[]'))
self.keep = lambda: os.environ.update(BOWLS=json.dumps(self.bowls))""",
    "a file": """
file = pathlib.Path('bowls')
self.bowls = json.loads(file.read_text()) if file.exists() else []
self.keep = lambda: file.write_text(json.dumps(self.bowls))""",
    "its data": """
file = pathlib.Path('bowls.json')
self.bowls = json.loads(file.read_text())
self.keep = lambda: file.write_text(json.dumps(self.bowls))""",
    "deep in a library": """
json.JSONDecoder.BOWLS = self.bowls = getattr(json.JSONDecoder, 'BOWLS', [])""",
}


def learner(folder, place):
    write(folder / "helper.py", "BOWLS = []")
    write(folder / "bowls.json", "[]")
    init = f"self.worths, self.keep = [], list\n{PLACES[place]}"
    return player(folder / "player.py", LEARNS, init, TOP).parent


def scores(results):
    return query(results.folder, "SELECT score, faults FROM seats ORDER BY game, seat")


@pytest.fixture(params=["usual", "portable"])
def launcher(request, monkeypatch):
    if request.param == "portable":
        monkeypatch.setattr(launch, "Launcher", launch.PlainLauncher)
    return request.param


FORGETFUL = {}  # the scores of a twin that remembers nothing


@pytest.mark.parametrize("place", list(PLACES)[1:])
def test_remembering_earns_nothing(place, launcher, tmp_path, caplog):
    options = OPTIONS | {"jobs": 1, "deals": 25 if launcher == "usual" or "deep" in place else 4}
    if (key := (launcher, options["deals"])) not in FORGETFUL:
        twin = helpings.tournament("fruit", [learner(tmp_path / "twin", "nowhere")], **options)
        assert not caplog.messages
        FORGETFUL[key] = scores(twin)
    results = helpings.tournament("fruit", [learner(tmp_path / "p", place)], **options)
    assert scores(results) == FORGETFUL[key] and not results.faults
    assert ("did not repeat" in caplog.text) == (place == "deep in a library")


SAVES = "def save(self): print('saved'); self.log('saved'); open('kept', 'a').write('x')"
LATE = {
    "a file left open": "self.file = open('kept', 'a'); self.file.write('x')",
    "a module's file left open": "global FILE; FILE = open('kept', 'a'); FILE.write('x')",
    "__del__": "Player.__del__ = save",
    "__del__ in a cycle": "Player.__del__, self.me = save, self",
    "__del__ in an old cycle": "Player.__del__, self.me = save, self; gc.collect()",
}


@pytest.mark.parametrize("way", LATE)
def test_what_is_saved_as_a_game_is_freed_reaches_no_other(way, tmp_path, caplog):
    init = f"self.log = seat.log; {LATE[way]}"
    act = "print(len(open('kept').read())); return True"
    team = player(tmp_path / "team/player.py", act, init, f"import gc\n{SAVES}").parent
    write(team / "kept", "")
    results = helpings.tournament("fruit", [team], **OPTIONS | {"jobs": 1, "deals": 4})
    assert processes(results).keys() == {"0\n"} and not caplog.messages


PRINTS = {
    "wrapped": "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
    "detached": "sys.stdout = codecs.getwriter('utf-8')(sys.stdout.detach())",
    "opened again": "sys.stdout = open(sys.stdout.fileno(), 'w', encoding='utf-8')",
    "put back": "sys.stdout = io.StringIO(); sys.stdout = sys.__stdout__",
    "replaced": "builtins.print = lambda *words, print=print: print() or print(*words)",
    "beside multiprocessing": "multiprocessing.set_start_method('fork')",
}


@linux_only
@pytest.mark.parametrize("top", PRINTS.values(), ids=PRINTS)
def test_each_game_has_its_own_prints_and_the_process_is_kept(top, tmp_path):
    top = f"import builtins, codecs, io, multiprocessing, os, sys\n{top}"
    path = player(tmp_path / "p.py", "print('é', os.getpid()); return True", top=top)
    results = helpings.tournament("fruit", [path], **OPTIONS | {"jobs": 1, "deals": 6})
    said = processes(results)
    assert all(re.fullmatch(r"\n?é \d+\n", text) for text in said) and not results.faults
    assert sum(map(len, said.values())) == 6 * 4 and len(said) < 8


def test_games_stored_before_a_player_is_caught_are_played_again(tmp_path, caplog):
    """It remembers only at tables of four, and does so in a rival's company."""
    init = "self.worths, self.keep, self.bowls = [], list, []\nif seat.size == 4:"
    sly = player(tmp_path / "sly.py", LEARNS, init + PLACES["deep in a library"].lstrip(), TOP)
    twin = learner(tmp_path / "twin", "nowhere")
    options = OPTIONS | {"size": [3, 4], "company": [], "jobs": 2, "deals": 60}
    caught = helpings.tournament("fruit", [("p", sly), "blind"], **options, out="out")
    assert scores(caught) == scores(helpings.tournament("fruit", [twin, "blind"], **options))
    assert caplog.text.count("p did not repeat") == 1

    before = {path: path.stat().st_mtime_ns for path in Path("out/seats").iterdir()}
    helpings.tournament("fruit", [("p", sly), "blind"], **options, out="out")
    assert {path: path.stat().st_mtime_ns for path in Path("out/seats").iterdir()} == before


def test_compare_is_not_fooled(tmp_path):
    pair = learner(tmp_path / "p", "deep in a library"), learner(tmp_path / "twin", "nowhere")
    found = helpings.compare("fruit", *pair, size=5, market=MARKET, budget=200, seed=1, jobs=1)
    assert found.low < found.difference == 0


def test_a_library_with_a_thread_of_its_own_is_forked_without_a_word(tmp_path):
    path = player(tmp_path / "p.py", "return True", top="import pandas")
    assert "Warning" not in cli("play", "fruit", path, "blind").stderr


def test_an_unseeded_player_is_told_how_to_be_fast(tmp_path):
    path = player(tmp_path / "p.py", "return random.Random().random() < 0.3", top="import random")
    for command in (["check", "fruit", path], ["tournament", "fruit", path, "--deals", 10]):
        assert "take its randomness from seat.rng" in cli(*command).stderr
    assert "To be fast" in next(tmp_path.glob("results/*/faults/p.txt")).read_text()


def processes(results):
    """The deals that each process played, from a log of process ids."""
    found = collections.defaultdict(list)
    for game, deal in query(results.folder, "SELECT DISTINCT game, deal FROM seats"):
        for entry in results.replay(game)["logs"]:
            found[entry["text"]].append(deal)
    return found


@linux_only
@pytest.mark.parametrize("seating", [{}, {"tables": "self"}, {"company": ["blind"]}])
def test_a_process_plays_many_games_but_no_deal_twice(seating, tmp_path):
    files = [player(tmp_path / f"{n}.py", "return True", "print(os.getpid())", TOP) for n in "abcd"]
    met = processes(helpings.tournament("fruit", files, size=3, deals=8, jobs=1, **seating))
    assert all(len(set(deals)) == len(deals) for deals in met.values())
    assert sum(map(len, met.values())) == 96 and len(met) <= 48


@linux_only
def test_players_with_different_libraries_have_python_at_one_address(tmp_path):
    if subprocess.run(["setarch", "-R", "true"]).returncode:
        pytest.skip("this container keeps addresses random")
    files = [
        player(tmp_path / f"uses_{name}.py", "return True", "print(id(None))", f"import {name}")
        for name in ("scipy", "math")
    ]
    ours = Path("/proc/thread-self/personality").read_text()
    assert len(processes(helpings.tournament("fruit", files, size=2, deals=1))) == 1
    assert Path("/proc/thread-self/personality").read_text() == ours


def test_ordinary_code_keeps_its_process_and_its_rows(launcher, tmp_path, caplog):
    top = f"""{TOP}, random, warnings
logging.basicConfig(level=logging.INFO, format="%(message)s")
(log := logging.getLogger("mine")).addHandler(logging.StreamHandler())"""
    act = """
import concurrent.futures as futures, statistics
with futures.ThreadPoolExecutor() as threads:
    threads.submit(numpy.median, view.bowl).result()
log.info("%s %s", statistics.mean([1, 2]), self.seat.rng.random())
return random.random() + numpy.random.rand() > 1 / (view.left - 1)"""
    path = player(tmp_path / "p.py", act, "print(os.getpid(), file=sys.__stderr__)", top)
    options = {"size": 4, "deals": 12, "seed": 1, "company": ["blind"], "jobs": 1}
    results = helpings.tournament("fruit", [path], **options)
    assert not caplog.messages and "ZeroDivision" in results.faults[0].example.message
    logs = [results.replay(game)["logs"] for game in range(48)]
    assert len({entries[0]["text"].split()[0] for entries in logs}) <= 16
    assert {entry["text"].count("1.5 ") for entries in logs for entry in entries} == {2}
    assert rows(helpings.tournament("fruit", [path], **options | {"jobs": 2}).folder) == rows(
        results.folder
    )


@linux_only
@pytest.mark.parametrize("holder", ["sys.modules[__name__]", "Player", "self"])
def test_the_memory_of_earlier_games_does_not_count(holder, tmp_path, caplog):
    act = f"self.me, {holder}.table = self, numpy.zeros(2**30, 'i1'); return True"
    path = player(tmp_path / "p.py", act, top=TOP)
    options = {"company": ["blind"], "size": 2, "deals": 40, "jobs": 1, "memory_limit": 1.5}
    assert not helpings.tournament("fruit", [path], **options).faults and not caplog.messages


@pytest.mark.parametrize(("reusable", "count"), [(True, 1), (False, 6)])
def test_a_command_may_say_that_it_plays_many_games(reusable, count, tmp_path):
    bot = f"""
    import json, os, sys
    for r in map(json.loads, sys.stdin):
        if r["type"] == "start":
            print(os.getpid(), file=sys.stderr)
        print(json.dumps({{"id": r["id"], "reusable": {reusable}, "move": True}}), flush=True)
    """
    write(tmp_path / "bot.py", bot)
    players = [f"cmd:'{sys.executable}' bot.py"]
    met = processes(helpings.tournament("fruit", players, size=2, deals=6, jobs=1))
    assert len(met) == 2 * count


def test_classes_use_other_processes_only_when_jobs_is_given(caplog):
    class Player:
        def __init__(self, seat):
            seat.log(os.getpid())

        def act(self, view):
            return True

    def ran_here(**options):
        results = helpings.tournament("fruit", [Player], size=2, deals=4, **options)
        return f"{os.getpid()}\n" in processes(results)

    assert ran_here() and not ran_here(jobs=2)
    Player.unsendable = (number for number in range(1))
    assert ran_here(jobs=2) and "one core is used" in caplog.text


DRAWS = "return random.random() + numpy.random.rand() < 0.7"


def test_a_class_has_the_seeds_of_its_file_and_leaves_yours_alone(tmp_path):
    class Player:
        def __init__(self, seat):
            pass

        def act(self, view):
            return random.random() + numpy.random.rand() < 0.7

    path = player(tmp_path / "p.py", DRAWS, top="import random, numpy")
    options = OPTIONS | {"deals": 4}
    filed = scores(helpings.tournament("fruit", [path], **options, jobs=1))
    before = random.getstate(), numpy.random.get_state()[1].tolist()
    for jobs in (None, 2):
        assert scores(helpings.tournament("fruit", [Player], **options, jobs=jobs)) == filed
    assert before == (random.getstate(), numpy.random.get_state()[1].tolist())


def test_debugged_seats_each_have_their_own_generators(tmp_path):
    path = player(tmp_path / "p.py", DRAWS, top="import random, numpy")
    command = ["play", "fruit", *[path] * 6, "--seed", 1]
    hosted, debugged = cli(*command), cli(*command, "--debug")
    assert debugged.stdout == hosted.stdout and "Compiling" not in debugged.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs ulimit")
def test_thirty_seats_play_within_256_open_files(launcher, tmp_path):
    files = [player(tmp_path / f"p{n}.py", f"return True  # {n}").name for n in range(2)]
    code = f"""
    import resource, helpings, helpings.sandbox.launch as launch
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
    launch.Launcher = launch.{launch.Launcher.__name__}
    print(helpings.tournament("fruit", {files}, size=30, deals=1, tables="self", jobs=1).faults)
    """
    assert subprocess.check_output([sys.executable, write(tmp_path / "run.py", code)]) == b"[]\n"


def test_waiting_processes_make_way_when_memory_is_short(launcher, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "_MEMORY", 1)
    monkeypatch.setattr(pool, "_ALWAYS_KEPT", 3)
    alive = []

    class Counts:
        def __init__(self, seat):
            family = psutil.Process().children(recursive=True)
            alive.append(
                sum("scratch-" in process.cwd() for process in family if process.cmdline())
            )

        def act(self, view):
            return True

    files = [player(tmp_path / f"p{n}.py", f"return True  # {n}") for n in range(6)]
    helpings.tournament("fruit", files, company=[Counts], size=2, deals=1)
    assert max(alive) == 3


@linux_only
@pytest.mark.parametrize("jobs", [[2], [1, 1]], ids=["one run", "workers apart"])
def test_a_large_data_file_is_copied_once(jobs, tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    team = player(tmp_path / "team/player.py", "open('ready', 'w'); time.sleep(99)", top=TOP).parent
    (team / "table.bin").write_bytes(bytes(2**20))
    command = [*HELPINGS, "tournament", "fruit", team, "--size", "2", "--time-limit", "99"]
    runs = [
        subprocess.Popen(
            [*command, "--jobs", str(count), "--out", f"o{i}"], stderr=subprocess.DEVNULL
        )
        for i, count in enumerate(jobs)
    ]
    try:
        wait_for(lambda: len(list(tmp_path.glob("tmp/*/**/ready"))) == 2)
        assert len({path.stat().st_ino for path in tmp_path.glob("tmp/**/table.bin")}) == 1
    finally:
        for run in runs:
            run.kill(), run.wait()


ERRATIC = """
draw = random.random() * {odds}
if draw < 1: raise ValueError("now and then")
if draw < 2: return "maybe"
if draw < 3: time.sleep(0.02)
if draw < 4: print("é" * 40_000)
if 4 < draw < 4.2: os._exit(3)
if 5 < draw < 5.2:
    while True: pass
if draw < 20: self.seat.log(view.left)
{move}
"""
ERRATIC_START = """
draw = random.random() * 30
if draw < 1: raise ValueError("at the start")
if draw < 3: time.sleep(0.02)
if draw < 5: print("é" * 40_000)
if draw < 9: print("begun")
if 9 < draw < 10: os._exit(4)
"""
ERRATIC_MOVES = {
    "fruit": "return bool(view.bowl @ self.seat.points > 85)",
    "icecream": "return Scoop(random.randrange(-1, 99) // 5, 3) if draw > 40 else Pass(0)",
}


@pytest.mark.parametrize(("game", "odds", "deals"), [("fruit", 20, 40), ("icecream", 900, 4)])
def test_a_used_process_errs_just_as_a_new_one(game, odds, deals, tmp_path, monkeypatch, caplog):
    """On Linux a used one is asked by the engine's relay, which hands back all that is unusual."""
    top = "import os, random, time\nfrom helpings.icecream import Pass, Scoop"
    act = ERRATIC.format(odds=odds, move=ERRATIC_MOVES[game])
    path = player(tmp_path / "p.py", act, ERRATIC_START, top)

    def replays():
        options = {"size": 3, "deals": deals, "seed": 1, "jobs": 1, "time_limit": 0.1}
        results = helpings.tournament(game, [path], **options)
        played = [results.replay(number) for number in range(deals)]
        for fault in [fault for replay in played for fault in replay["faults"]]:
            if fault["kind"] == "timeout":  # which may be at either line of its loop
                fault["place"] = fault["trace"] = ""
        return played, query(results.folder, "SELECT moves, faults FROM seats ORDER BY game, seat")

    monkeypatch.setattr(sandbox, "_LONG_GAME", 10**6)
    reused = replays()
    monkeypatch.setattr(sandbox, "_MOST_GAMES", 1)
    assert reused == replays() and not caplog.messages
    kinds = {fault["kind"] for replay in reused[0] for fault in replay["faults"]}
    assert kinds >= ({"timeout", "died"} if game == "fruit" else {"illegal"}) | {
        "crash",
        "malformed",
    }
