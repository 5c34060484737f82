"""However a run is split, stopped or changed, its rows are those of an unbroken run."""

import itertools
import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas
import pytest
from conftest import HELPINGS, cli, cli_here, linux_only, player, rows, wait_for, write
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import helpings
from helpings.tournaments import store

SLOW = "time.sleep(0.01); return self.seat.rng.random() + random.random() > 1.2"
OPTIONS = {"size": [2, 4], "deals": 40, "seed": 9}
COMMAND = [
    "tournament",
    "fruit",
    "slow.py",
    "blind",
    "--size",
    "2,4",
    "--deals",
    "40",
    "--seed",
    "9",
]


@pytest.fixture(autouse=True)
def _slow_player(tmp_path):
    player(tmp_path / "slow.py", SLOW, top="import random, time")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    path = player(folder / "slow.py", SLOW, top="import random, time")
    helpings.tournament("fruit", [path, "blind"], **OPTIONS, jobs=1, out=folder / "out")
    return rows(folder / "out")


def has_a_part(folder):
    return wait_for(lambda: (folder / "seats").is_dir() and helpings.Results(folder).standings())


@linux_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_resumes(ending, unbroken, tmp_path):
    command = [*HELPINGS, *COMMAND, "--out", "out", "--jobs", "2"]
    run = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    has_a_part(tmp_path / "out")
    os.killpg(run.pid, getattr(signal, ending))
    assert "Traceback" not in run.communicate()[1]
    partial = helpings.Results("out")
    assert 0 < partial.games < 160 and len({row["games"] for row in partial.standings()}) == 1
    assert f"of which {partial.games} are stored" in cli(*COMMAND, "--out", "out").stderr
    assert rows("out") == unbroken


@linux_only
def test_a_run_that_cannot_write_says_so_and_resumes():
    import resource

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    command = ["tournament", "fruit", "blind", "--size", "2,90", "--deals", 999, "--seed", 1]
    cli(*command, "--out", "whole")
    failed = cli(*command, "--out", "out", "--jobs", 1, status=2, preexec_fn=little_room)
    assert "Cannot write" in failed.stderr and helpings.Results("out").games == 999
    cli(*command, "--out", "out")
    assert rows("out") == rows("whole")


@pytest.mark.parametrize("game", ["fruit", "icecream"])
def test_threads_and_more_deals_change_no_row(game):
    players = {"fruit": ["champion", "secretary", "blind"], "icecream": ["random", "greedy"]}[game]
    helpings.tournament(game, players, size=[2, 5], deals=7, jobs=2, out="grown")
    grown = helpings.tournament(game, players, size=[2, 5], deals=30, jobs=2, out="grown")
    whole = helpings.tournament(game, players, size=[2, 5], deals=30, jobs=1, seed=grown.plan.seed)
    assert rows("grown") == rows(whole.folder) and grown.standings() == whole.standings()


def test_only_missing_games_are_played_when_the_field_changes(tmp_path):
    """Each player logs the time, so a game that is played again has another log."""

    def enter(name, left):
        act = f"print(time.time_ns(), helper.N); return view.left < {left}"
        return player(tmp_path / "class" / f"{name}.py", act, top="import time, helper")

    def run(out="out"):
        results = helpings.tournament("fruit", ["class"], size=2, deals=4, seed=1, jobs=1, out=out)
        replays = map(results.replay, range(results.games))
        return {str(played["logs"]): played["players"] for played in replays}

    write(tmp_path / "class/helper.py", "N = 1")
    for name in "bcde":
        enter(name, 1)
    first = run()
    enter("c", 2)
    second = run()
    assert [log in first for log in second] == ["c" not in table for table in second.values()]
    assert len(pandas.read_parquet("out/superseded")) == len(first.keys() - second.keys())
    run("fresh")
    assert rows("out") == rows("fresh")
    enter("a", 2)
    third = run()
    assert [log in second for log in third] == ["a" not in table for table in third.values()]
    write(tmp_path / "class/helper.py", "N = 2")
    assert not run().keys() & third.keys()


def test_a_run_says_whose_games_no_longer_count(tmp_path, caplog):
    def run(**options):
        caplog.clear()
        helpings.tournament("fruit", ["class"], size=2, deals=1, jobs=1, out="out", **options)
        return caplog.text

    files = [player(tmp_path / f"class/{n}.py", f"return view.left < {n}") for n in range(3)]
    run()
    files[0].rename("class/zero.py")
    player(files[1], "return True")
    assert "Gone: 0. New: zero. Changed: 1. Stored games" in run()
    assert "The limits have changed. Stored games" in run(time_limit=2)


def test_long_logs_stay_with_their_games_through_a_late_entry(tmp_path):
    """Some 40 MB of them, which are stored and recalled in several parts."""
    init = "print(os.getpid(), time.time_ns(), seat.points.tolist(), '.' * 31_000)"
    files = [player(tmp_path / f"{n}.py", "return True", init, "import os, time") for n in "abcde"]

    def run(players):
        results = helpings.tournament("fruit", players, size=2, deals=160, seed=1, out="out")
        games, logs = pandas.read_parquet("out/games").sort_values("game"), {}
        assert games.game.tolist() == list(range(160 * len(players)))
        for game in games.itertuples():
            logs[game.deal, game.lineup] = json.loads(game.notes)["logs"]
        for played in map(results.replay, range(0, results.games, 37)):
            for entry in played["logs"]:
                assert str(played["deal"]["points"][entry["seat"]]) in entry["text"]
        return logs

    first, second = run(files[:4]), run(files)
    assert len({entry["text"].split()[0] for logs in first.values() for entry in logs}) < 40
    shared = first.keys() & second.keys()
    assert len(shared) == 3 * 160 and all(first[game] == second[game] for game in shared)


FIELD = st.lists(st.sampled_from("abcd"), min_size=1, unique=True)
PLANS = st.fixed_dictionaries(
    {
        "players": FIELD,
        "size": st.sampled_from([[3], [2, 3], [3, 2]]),
        "deals": st.integers(1, 4),
    },
    optional={"tables": st.just("self")},
)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(plans=st.lists(PLANS, min_size=2, max_size=3))
@example(plans=[{"players": list(names), "size": [3], "deals": 9} for names in ("abcd", "dc")])
def test_going_back_to_an_earlier_plan_gives_its_rows_and_plays_nothing(plans, tmp_path, caplog):
    folder = tempfile.mkdtemp(dir=tmp_path)
    builtins = {"a": "threshold", "b": "secretary", "c": "blind", "d": "champion"}
    caplog.set_level("INFO", "helpings")

    def run(plan):
        caplog.clear()
        players = [builtins[name] for name in plan["players"]]
        results = helpings.tournament("fruit", **plan | {"players": players}, seed=1, out=folder)
        spared = re.findall(r"(\d+) (?:are stored|games were found)", caplog.text)
        return rows(folder), results.games - sum(map(int, spared))

    first = [run(plan)[0] for plan in plans]
    assert [run(plan) for plan in plans] == [(expected, 0) for expected in first]


def truncate(path):
    path.write_bytes(path.read_bytes()[:200])


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[60] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("kind", "harm"),
    [*itertools.product(["seats", "games"], [truncate, flip_a_bit]), ("games", Path.unlink)],
)
def test_a_rerun_names_a_damaged_part_sets_it_aside_and_mends_the_folder(kind, harm, caplog):
    command = ["tournament", "fruit", "blind", "threshold", "--size", "2,3", "--deals", 3]
    cli_here(*command, "--out", "out")
    before, replays = rows("out"), list(map(helpings.Results("out").replay, range(12)))
    harm(part := next(Path("out", kind).iterdir()))
    left = part.exists() and part.read_bytes()
    with pytest.raises(helpings.UsageError, match=f"{kind}/{part.name} is .* Run the tournament"):
        list(map(helpings.Results("out").replay, range(12)))
    assert f"{kind}/{part.name} is" in cli(*command, "--out", "out").stderr
    assert rows("out") == before
    assert list(map(helpings.Results("out").replay, range(12))) == replays
    assert not left or left in map(Path.read_bytes, Path("out/damaged").iterdir())
    cli_here(*command, "--out", "out")
    assert "damaged" not in caplog.text


def test_a_damaged_part_of_an_earlier_plan_is_played_again(caplog):
    def run(players):
        helpings.tournament("fruit", players, size=2, deals=3, seed=1, jobs=1, out="out")
        return rows("out")

    first, _ = run(["blind"]), run(["threshold"])
    truncate(part := next(Path("out/superseded").iterdir()))
    assert run(["blind"]) == first and f"{part.name} is damaged" in caplog.text


def test_what_is_left_of_an_earlier_plan_keeps_its_checksum(caplog):
    def run(*players):
        helpings.tournament("fruit", players, size=2, deals=3, seed=1, jobs=1, out="out")
        return rows("out")

    first, _ = run("blind", "threshold", "secretary"), run("blind", "threshold", "strangers")
    [part] = Path("out/superseded").iterdir()
    assert len(pandas.read_parquet(part)) < len(first) / 2
    part.write_bytes(part.read_bytes().replace(b"DuckDB", b"DuckDC"))  # it still decodes
    assert run("blind", "threshold", "secretary") == first and "is damaged" in caplog.text


def test_handouts_go_when_the_games_change_and_only_then():
    cli("tournament", "fruit", "blind", "threshold", "--deals", 2, "--out", "out")
    notes = write(Path("out/faults/notes.txt"), "mine")
    helpings.tournament("fruit", ["blind", "threshold"], out="out")
    assert Path("out/report.html").exists() and Path("out/faults/threshold.txt").exists()
    helpings.tournament("fruit", ["blind"], out="out")
    assert not Path("out/report.html").exists() and list(notes.parent.iterdir()) == [notes]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"game": "icecream"}, "tournament of Fruit Salad"), ({"seed": 2}, "seed 1")],
)
def test_a_folder_of_another_tournament_is_refused(change, cause):
    options = {"game": "fruit", "deals": 2, "seed": 1, "out": "out"}
    helpings.tournament(**options)
    before = rows("out")
    with pytest.raises(helpings.UsageError, match=cause):
        helpings.tournament(**options | change)
    assert rows("out") == before


@pytest.mark.parametrize("name", ["thesis.tex", "plan.json"])
def test_someones_other_files_are_left_alone(name, tmp_path):
    mine = write(tmp_path / "out" / name, "{}")
    with pytest.raises(helpings.UsageError, match=name):
        helpings.tournament("fruit", out="out")
    assert list(mine.parent.iterdir()) == [mine] and mine.read_text() == "{}"


def test_a_folder_that_another_run_is_writing_is_refused(tmp_path):
    with store.locked(tmp_path / "out"):
        assert "Another run" in cli("tournament", "fruit", "--out", "out", status=2).stderr


def test_a_cluster_that_loses_a_worker_gives_the_same_rows(unbroken, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    address, elsewhere = f"tcp://127.0.0.1:{port}", tmp_path / "elsewhere"
    elsewhere.mkdir()
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, *local, "--nthreads", "1", "--no-nanny"]
    cluster = [
        subprocess.Popen([sys.executable, "-m", "dask", *words], cwd=elsewhere)
        for words in (["scheduler", *local, "--port", str(port)], worker, worker)
    ]
    try:
        run = subprocess.Popen([*HELPINGS, *COMMAND, "--out", "out", "--scheduler", address])
        has_a_part(tmp_path / "out")
        (tmp_path / "slow.py").unlink()  # the workers need no file of ours
        cluster[1].kill()
        assert run.wait(timeout=200) == 0
    finally:
        for process in cluster:
            process.kill()
            process.wait()
    assert rows("out") == unbroken
