"""Ordinary code that works on its author's laptop works when hosted."""

import pickle
import subprocess
import sys

import pytest
from conftest import cli, linux_only, player, query, rows, write
from test_fresh_games import launcher  # noqa: F401
from test_submissions import java, lay_out, needs_java

import helpings


def games(path, game="fruit", **options):
    """What a player logged in each of its games, which had no faults."""
    company = ["blind" if game == "fruit" else "random"]
    options = {"size": 2, "deals": 3, "seed": 1, "jobs": 1, "company": company} | options
    results = helpings.tournament(game, [path], **options)
    assert [group.example.message for group in results.faults] == []
    logs = [results.replay(number)["logs"] for number in range(results.games)]
    return ["".join(entry["text"] for entry in entries) for entries in logs]


def fault(path, act, top=""):
    [first, *_] = helpings.play("fruit", [player(path, act, top=top), "blind"]).faults
    return first.message


@pytest.mark.parametrize("debug", [False, True])
@pytest.mark.parametrize("inner", ["", "src/"])
def test_a_module_has_its_own_name_and_loads_once(inner, debug, tmp_path):
    top = """
    import enum, importlib, pathlib, pickle, helper
    class Mood(enum.Enum):
        HUNGRY = 1
    """
    act = f"""
    import player, team.{inner.replace("/", ".")}helper as again
    from . import helper as relative
    assert helper is again is relative and player.Mood is Mood is helper.mood()
    assert pickle.loads(pathlib.Path("table.pkl").read_bytes()) is Mood.HUNGRY
    assert pickle.loads(pickle.dumps(Mood.HUNGRY)) is Mood.HUNGRY
    self.seat.log(__name__, helper.LOADS.pop() if view.helping == 0 else "")
    return True
    """
    write(tmp_path / "team/README.md", "")
    helper = "LOADS = [1]\ndef mood():\n    from player import Mood\n    return Mood"
    home = write(tmp_path / f"team/{inner}helper.py", helper).parent
    player(home / "player.py", act, top=top)
    dump = "import pickle, player; pickle.dump(player.Mood.HUNGRY, open('table.pkl', 'wb'))"
    subprocess.run([sys.executable, "-c", dump], cwd=home, check=True)
    result = helpings.play("fruit", ["team"] * 3 + ["blind"], seed=1, debug=debug)
    assert not result.faults and result.replay["logs"][0]["text"] == "player 1\n"
    assert "player" not in sys.modules and "helper" not in sys.modules


@pytest.mark.usefixtures("launcher")
def test_the_working_folder_is_its_own_and_is_fresh_for_each_game(tmp_path):
    init = """
    assert Path(__file__).parent == Path.cwd() == Path(__file__).resolve().parent
    seat.log(sorted(p.as_posix() for p in Path().rglob("*")), Path("big").stat().st_size)
    for name in ("logs/run.txt", "data/table.txt", "big", __file__):
        with open(name, "a") as file:
            file.write("#")
    seat.log(Path("data/table.txt").read_text(), Path("big").stat().st_size)
    Path("other").resolve().write_text("")
    """
    files = {"logs/.gitkeep": "", "data/table.txt": "1", "big": bytes(10**6), "other": bytes(10**6)}
    player(
        lay_out(tmp_path / "team", files) / "player.py",
        "return True",
        init,
        "from pathlib import *",
    )
    listed = ["big", "data", "data/table.txt", "logs", "other", "player.py"]
    assert set(games("team", deals=2)) == {f"{listed} 1000000\n1# 1000001\n"}


MAIN = "class Model: pass\nMODEL = pickle.loads(b'c__main__\\nModel\\n.')"


@pytest.mark.parametrize("debug", [False, True])
@pytest.mark.parametrize(
    ("entry", "top", "other"),
    [
        ("player.py", "argparse.ArgumentParser().parse_args()", "README.md"),
        ("player.py", MAIN, "README.md"),
        ("player.py", "os.chdir('data')", "data/w.txt"),
        ("hw/player.py", "open('hw/w.txt')", "hw/w.txt"),
        ("src/player.py", "open('../data/w.txt'), open('data/w.txt')", "data/w.txt"),
        ("player/player.py", "import player.util", "player/util.py"),
        ("team.py", "import team; team.pickle", "w.txt"),
    ],
)
def test_the_habits_of_a_script(entry, top, other, debug, tmp_path):
    if write(tmp_path / "team" / other, "").suffix == ".py":
        write((tmp_path / "team" / other).with_name("__init__.py"), "")
    top = f"import argparse, os, pickle\n{top}\nPLACE = os.getcwd()"
    player(tmp_path / "team" / entry, "assert os.getcwd() == PLACE; return True", top=top)
    assert not helpings.play("fruit", ["team", "blind"], debug=debug).faults


@needs_java
def test_java_is_utf8_and_may_write_in_its_folder():
    body = """
    try {
        for (String name : new String[] {"data/t.txt", "fruit/team/data/t.txt"}) {
            java.nio.file.Path path = java.nio.file.Paths.get(name);
            System.out.print(new String(java.nio.file.Files.readAllBytes(path)) + '█');
            java.nio.file.Files.write(path, "changed".getBytes());
        }
    } catch (Exception e) { throw new RuntimeException(e); }"""
    source = b"\xef\xbb\xbf" + java("team", 0, body=body).encode() + b"// caf\xe9"
    assert set(games(lay_out("team", {"Player.java": source, "data/t.txt": "é"}))) == {"é█é█"}


def test_a_command_runs_from_its_working_folder(tmp_path):
    bot = """
    import json, os, sys, helper
    assert os.path.dirname(os.path.abspath(__file__)) == os.getcwd()
    for r in map(json.loads, sys.stdin):
        print(json.dumps({"id": r["id"], "move": "__pycache__" not in os.listdir()}), flush=True)
    """
    write(tmp_path / "bot.py", bot), write(tmp_path / "helper.py", "")
    ours = helpings.play("fruit", [f"cmd:'{sys.executable}' bot.py", "blind"], seed=1)
    assert ours.scores == helpings.play("fruit", ["blind"] * 2, seed=1).scores and not ours.faults


@pytest.mark.parametrize("reads", ["open('my table.txt')", "numpy.loadtxt('weights.csv')"])
def test_a_file_that_lay_beside_the_player_gets_a_hint(reads, tmp_path):
    assert "beside" not in fault(tmp_path / "p.py", reads, "import numpy")
    write(tmp_path / "my table.txt", "1"), write(tmp_path / "weights.csv", "1")
    assert "lay beside the player" in fault(tmp_path / "p.py", reads, "import numpy")


@pytest.mark.parametrize("game", ["fruit", "icecream"])
def test_a_player_can_copy_and_pickle_itself(game, tmp_path):
    act = f"""
    self.view = view
    for twin in (copy.deepcopy(self), pickle.loads(pickle.dumps(self))):
        twin.seat.log.info("%s", twin.seat.rng.random() == copy.deepcopy(self.seat).rng.random())
    return {"True" if game == "fruit" else "icecream.Pass(view.eligible()[0])"}
    """
    top = "import copy, pickle\nfrom helpings import icecream"
    logs = games(player(tmp_path / "p.py", act, top=top), game, size=2, deals=1)
    assert {*"".join(logs).split()} == {"True"}


def test_a_log_that_was_pickled_elsewhere_prints():
    class Player:
        def __init__(self, seat):
            pickled.append(pickle.dumps(seat.log))

        def act(self, view):
            return True

    pickled = []
    helpings.play("fruit", [Player, "blind"])
    code = f"import pickle; pickle.loads({pickled[0]!r})('hello')"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b"hello\n"


def test_thread_pools_and_n_jobs_work(tmp_path):
    top = "from multiprocessing.pool import ThreadPool\nimport sklearn.ensemble as trees"
    top += "\nfrom sklearn.model_selection import cross_val_score"
    act = """
    forest = trees.RandomForestRegressor(4, n_jobs=-1, random_state=0)
    cross_val_score(forest, [[0], [1], [2], [3]], [0, 1, 2, 3], cv=2, n_jobs=2)
    with ThreadPool(32) as pool:
        self.seat.log(sum(pool.map(abs, [1, -2])))
    return True
    """
    assert {*"".join(games(player(tmp_path / "p.py", act, top=top), deals=1)).split()} == {"3"}


@linux_only
@pytest.mark.parametrize(
    ("act", "words"),
    [
        ("multiprocessing.Pool(2)", "may not start processes"),
        ("multiprocessing.Queue()", "may not start processes"),
        ("concurrent.futures.ProcessPoolExecutor().submit(print)", "may not start processes"),
        ("subprocess.run(['true'])", "may not start processes"),
        ("socket.socket()", "may not use the network"),
        ("open('../notes', 'w')", "only the files in its own folder"),
    ],
)
def test_what_is_barred_is_refused_in_words(act, words, tmp_path):
    top = "import concurrent.futures, multiprocessing, socket, subprocess"
    assert words in fault(tmp_path / "p.py", act, top)


NUMBA = """
import numba, numpy as np

@numba.njit(cache=True)
def draw(points):
    return np.sort(np.array([(np.random.rand(12) * points).sum() for _ in range(9)]))[4]
"""


def test_the_callers_own_numba_code_compiles_though_it_has_no_module():
    code = "import helpings.core.jit, numba; assert numba.njit(eval('lambda: 1', {}))() == 1"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.usefixtures("launcher")
def test_numba_compiles_once_a_run_and_is_seeded(tmp_path, caplog):
    act = "self.seat.log(draw(self.seat.points), len(draw.stats.cache_misses)); return True"
    path = player(tmp_path / "p.py", act, top=NUMBA)
    logs = games(path, time_limit=0.3, out="one")
    assert {line.split()[1] for log in logs for line in log.splitlines()} == {"0"}
    assert len(set(logs)) == 6 and not caplog.messages
    games(path, time_limit=0.3, out="two", jobs=2)
    assert rows("one") == rows("two")


def test_a_cache_carries_nothing_from_one_game_to_another(tmp_path):
    init = """
    os.makedirs("__pycache__", exist_ok=True)
    with open("__pycache__/p.nbc", "a+") as file:
        seat.log(file.tell())
        file.write("x")
    """
    assert len(set(games(player(tmp_path / "p.py", "return True", init, "import numba, os")))) == 1


def test_a_helper_named_like_a_library_wins_whatever_a_rival_imports(tmp_path):
    write(tmp_path / "class/bo/fractions.py", "OWN = True")
    player(tmp_path / "class/bo/player.py", "return fractions.OWN", top="import fractions, scipy")
    player(tmp_path / "class/ada.py", "return True", top="import scipy.stats")
    games("class", deals=1)


def test_warnings_go_to_the_log_of_every_game(tmp_path):
    top = "import warnings, scipy.misc\nwarnings.warn('mind')\nx = 1 is 1"
    path = player(tmp_path / "p.py", "return True", top=top)
    options = ["--company", "blind", "--size", 2, "--deals", 3, "--out", "out"]
    assert "Warning" not in cli("tournament", "fruit", path, *options).stderr
    assert query("out", "SELECT sum(faults) FROM seats") == [(0,)]
    [log] = set(games(path))
    assert "p.py:2: UserWarning: mind" in log and "p.py:3: SyntaxWarning" in log


COURSE = """
import numpy as np

class Player:
    def __init__(self, liked, rng, logger):
        self.first, self.draws, self.logger = None, [rng.random()], logger
        self.rng = rng

    def serve(self, top, level, index, get_flavors, get_count, get_served, get_turns):
        self.first = self.first or (get_served, get_turns)
        self.draws.append(self.rng.random())
        assert self.first[0]() == get_served() and (self.first[1]() == get_turns()).all()
        CHECK
        self.logger.info("%s", self.draws[-1])
        if len(self.draws) < 4:
            return {"action": "scoop", "values": (0, 0)}
        return {"action": "pass", "values": int(np.argmin(get_turns()))}
"""


def test_the_2021_format_has_integers_and_live_callbacks(tmp_path):
    plain = write(tmp_path / "a.py", COURSE.replace("CHECK", "np.exp(level - 7)"))
    old = write(tmp_path / "b.py", COURSE.replace("CHECK", "assert not level[0, 0] == []"))
    assert games(plain, "icecream", deals=1) == games(old, "icecream", deals=1)
