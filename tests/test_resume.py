"""However a run is split, stopped or changed, its rows are those of an unbroken run."""

import os
import signal
import socket
import subprocess
import sys

import pandas
import pytest
from conftest import HELPINGS, cli, linux_only, player, rows, wait_for, write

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
