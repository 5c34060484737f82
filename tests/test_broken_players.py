"""Whatever a player does, the game ends, and the fault says what happened."""

import contextlib
import signal
import sqlite3
import subprocess
import sys

import psutil
import pytest
from conftest import HELPINGS, cli, cli_json, linux_only, player, wait_for, write

import helpings
from helpings.sandbox import launch, machine

OUT = ["forfeit"]
SWALLOWS = """
while True:
    try:
        while True: pass
    except BaseException: pass
"""
ENDLESS_LINE = """
for fd in range(4, 9):
    try:
        while True: os.write(fd, b"x" * 9999)
    except OSError: pass
"""
MUTATES = """
self.seat.points.sort()
view.bowl[:] = 99
view.seen[:] = 0
view.left = 0
return False
"""
# Alone at the front of five diners, a player that never keeps a bowl is asked four times.
CASES = {
    "spins": ("while True: pass", ["timeout"] * 3 + OUT, "CPU time"),
    "swallows every exception": (SWALLOWS, ["timeout"] * 3 + OUT, "CPU time"),
    "sleeps": ("time.sleep(999)", ["timeout"] * 3 + OUT, "asleep"),
    "calls sys.exit": ("sys.exit(0)", ["crash"] * 4, "instead of exiting"),
    "exits at once": ("os._exit(7)", ["died"] * 3 + OUT, "status 7"),
    "is killed": ("os.kill(os.getpid(), 9)", ["died"] * 3 + OUT, "signal 9"),
    "interrupts itself": ("raise KeyboardInterrupt", ["died"] * 3 + OUT, "instead of answering"),
    "recurses": ("return self.act(view)", ["crash"] * 4, "RecursionError"),
    "reads input": ("input()", ["crash"] * 4, "EOFError"),
    "raises text that is not text": ("raise OSError('\\ud800' * 9999)", ["crash"] * 4, "OSError"),
    "floods": ("os.write(1, b'\\xff\\0' * 10**6); print(1); return False", [], ""),
    "closes its output": ("sys.stdout.close(); return False", [], ""),
    "answers with an endless line": (ENDLESS_LINE, ["malformed"] * 3 + OUT, "one short line"),
    "answers nonsense": ("return object()", ["malformed"] * 4, "Expected True"),
    "mutates what it is given": (MUTATES, [], ""),
}
ON_LINUX = {
    "hoards memory": ("self.hoard = bytes(3 * 2**30)", ["crash"] * 4, "memory limit"),
    "starts processes": ("while True: os.fork()", ["crash"] * 4, "may not start processes"),
    "fills the disk": ("open('f', 'wb').truncate(2**30)", ["crash"] * 4, "too large"),
}


def play(path, **options):
    return helpings.play("fruit", [path, *["blind"] * 4], seed=1, **{"time_limit": 0.15} | options)


def expect(path, act, kinds, cause):
    result = play(player(path, act, top="import os, sys, time"))
    assert [fault.kind for fault in result.faults] == kinds
    assert all(cause in fault.message for fault in result.faults[:1])
    assert result.scores == play(player(path, "return False")).scores
    assert sum(len(entry["text"]) for entry in result.replay["logs"]) < 33_000


@pytest.mark.parametrize("case", [*CASES, *(pytest.param(c, marks=linux_only) for c in ON_LINUX)])
def test_a_broken_player_costs_only_itself(case, tmp_path):
    expect(tmp_path / "broken.py", *(CASES | ON_LINUX)[case])


@pytest.mark.parametrize("case", ["spins", "sleeps", "exits at once", "floods"])
def test_without_linux_the_limits_still_hold(case, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(launch, "Launcher", launch.PlainLauncher)
    monkeypatch.setattr(launch, "CAN_WAIT_ON_PIPES", False)  # as on Windows
    monkeypatch.setattr(machine, "unenforced", lambda: ["files", "sockets"])
    expect(tmp_path / "broken.py", *CASES[case])
    assert "Not enforced on this system: players can reach files, sockets." in caplog.messages


def test_a_player_that_fails_in_its_constructor_forfeits(tmp_path):
    crash, forfeit = play(player(tmp_path / "p.py", "return True", init="{}['key']")).faults
    assert (crash.kind, crash.place, forfeit.kind) == ("crash", "p.py:5", "forfeit")


@pytest.mark.parametrize("stuck", ["1 / 0", "while True: pass"])
def test_a_fault_points_at_the_players_own_lines(stuck, tmp_path):
    write(tmp_path / "helper.py", f"def think():\n    {stuck}")
    fault = play(player(tmp_path / "p.py", "helper.think()", top="import helper")).faults[0]
    assert fault.place == "helper.py:2"
    assert 'File "p.py", line 7' in fault.trace and "helpings" not in fault.trace


def test_a_late_answer_is_not_taken_for_the_next_move(tmp_path):
    late = "if view.left == 4:\n    time.sleep(2)\n    return True\nreturn len(view.seen) == 3"
    result = play(player(tmp_path / "p.py", late, top="import time"))
    assert [fault.kind for fault in result.faults] == ["timeout"]
    assert result.replay["taken"][0][0] == 2


def test_debug_has_no_limit_and_stops_at_breakpoints(tmp_path):
    path = player(
        tmp_path / "p.py", "time.sleep(0.6); breakpoint(); return True", top="import time"
    )
    arguments = ["play", "fruit", path, "blind", "--time-limit", "0.01", "--debug"]
    assert (
        cli_json(*arguments, input="p open('left', 'w').write(str(view.left))\nc\n")["faults"] == []
    )
    assert (tmp_path / "left").read_text() == "1"


@pytest.mark.parametrize("stop", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_quitting_a_breakpoint_ends_a_debugged_game_and_a_forgotten_one_is_named(stop, tmp_path):
    path = player(tmp_path / "p.py", f"{stop}; return True")
    ended = cli("play", "fruit", path, "blind", "--debug", input="q\ny\n" * 9, status=1)
    assert ended.stdout.count("(Pdb)") == 1
    fault = play(path).faults[0]
    assert (fault.kind, fault.place) == ("crash", "p.py:7") and "--debug" in fault.message


def test_a_hang_on_import_is_not_blamed_on_a_move(tmp_path):
    path = player(tmp_path / "p.py", "return True", top="while True: pass")
    with pytest.raises(helpings.UsageError, match="Do less before the first move"):
        play(path)


@pytest.mark.parametrize("use", ["import copy; copy.K", "from copy import K"])
def test_a_file_that_a_standard_module_hides_is_named(use, tmp_path):
    path = player(tmp_path / "p.py", f"{use}; return True")
    assert "Rename" not in play(path).faults[0].message
    write(tmp_path / "copy.py", "K = 1")
    assert "before your copy.py. Rename" in play(path).faults[0].message


def test_a_long_message_shows_that_it_was_cut(tmp_path):
    message = play(player(tmp_path / "p.py", "raise ValueError('x' * 9999)")).faults[0].message
    assert message == f"ValueError: {'x' * 485}..."


@linux_only
def test_a_database_that_is_too_large_to_change_is_explained(tmp_path):
    act = "sqlite3.connect('d.db').execute('CREATE TABLE more (a)'); return True"
    path = player(tmp_path / "team" / "player.py", act, top="import sqlite3")
    with contextlib.closing(sqlite3.connect(path.with_name("d.db"))) as database:
        database.execute("CREATE TABLE big AS SELECT zeroblob(500000)")
    assert "over 256 kB, SQLite can only change a copy" in play(path.parent).faults[0].message


@linux_only
@pytest.mark.parametrize(
    "ending", [signal.SIGINT, signal.SIGKILL] if sys.platform == "linux" else []
)
@pytest.mark.parametrize("jobs", [1, 2])
def test_no_process_or_temporary_file_outlives_the_run(ending, jobs, tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    spin = "(sleep 999 & echo $! > pid); mv pid started; while :; do :; done"
    write(tmp_path / "spin.sh", f"""read start; echo '{{"id": 0}}'; read act; {spin}""")
    arguments = [
        "tournament",
        "fruit",
        "cmd:sh spin.sh",
        "--jobs",
        str(jobs),
        "--time-limit",
        "999",
    ]
    run = subprocess.Popen([*HELPINGS, *arguments], stderr=subprocess.DEVNULL)
    wait_for(lambda: len(list(tmp_path.glob("tmp/**/started"))) == jobs)
    family = psutil.Process(run.pid).children(recursive=True)
    family += [psutil.Process(int(path.read_text())) for path in tmp_path.glob("tmp/**/started")]
    run.send_signal(ending)
    run.wait(timeout=60)

    def lives(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    assert len(family) >= 2 * jobs
    wait_for(lambda: not any(map(lives, family)) and not list(tmp_path.glob("tmp/helpings*")))
