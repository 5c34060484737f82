"""The guards, tried only on files, processes and loopback listeners that these tests make."""

import contextlib
import itertools
import os
import platform
import signal
import site
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from conftest import HELPINGS, cli, linux_only, player, query, wait_for, write

import helpings
from helpings.sandbox import machine

pytestmark = [linux_only, pytest.mark.skipif(machine.unenforced(), reason="needs Landlock")]
TOP = "import ctypes, fcntl, os, random, resource, socket, struct, numpy"


@pytest.fixture(params=[1, 2, 3, 4, 5, 6, 99], ids="Landlock {}".format)
def every_kernel(request, monkeypatch):
    from helpings.sandbox import guards

    version = min(request.param, guards.landlock_version())
    monkeypatch.setattr(guards, "landlock_version", lambda: version)


def allowed(path, lines):
    """The lines of code that a player ran without an OSError."""
    tries = "".join(
        f"try:\n    {line}\n    print({number})\nexcept OSError: pass\n"
        for number, line in enumerate(lines)
    )
    result = helpings.play("fruit", [player(path, "return True", tries, TOP), "blind"])
    assert not result.faults
    return [lines[int(n)] for entry in result.replay["logs"] for n in entry["text"].split()]


def attempt(path, code):
    """The message of the fault that some code causes, or None."""
    result = helpings.play("fruit", [player(path, f"{code}\nreturn True", top=TOP), "blind"])
    return result.faults[0].message if result.faults else None


@pytest.mark.usefixtures("every_kernel")
def test_other_files_are_out_of_reach(tmp_path):
    rival = str(write(tmp_path / "rival.py", "secret"))
    lines = [
        "os.listdir()",
        f"open({rival!r}).read()",
        f"os.listdir(os.path.dirname({rival!r}))",
        f"open({rival!r}, 'w')",
        f"open({rival!r} + '.new', 'w')",
        f"os.remove({rival!r})",
        f"os.truncate({rival!r}, 0)",
        f"os.open({rival!r}, os.O_ACCMODE | os.O_TRUNC)",
        f"os.link({rival!r}, 'mine')",
        "os.listdir('..')",
    ]
    assert allowed(tmp_path / "p.py", lines) == lines[:1]
    assert Path(rival).read_text() == "secret"


@pytest.mark.usefixtures("every_kernel")
def test_a_library_cannot_be_emptied(tmp_path, monkeypatch):
    library = write(tmp_path / "site/library.py", "code")
    monkeypatch.setattr(site, "getusersitepackages", lambda: str(library.parent))
    lines = [f"os.open({str(library)!r}, os.O_RDONLY{more})" for more in ("", " | os.O_TRUNC")]
    assert allowed(tmp_path / "p.py", lines) == lines[:1]
    assert library.read_text() == "code"


@pytest.mark.usefixtures("every_kernel")
def test_the_champions_cannot_be_read(tmp_path):
    package = Path(helpings.__file__).parent
    paths = [package / "fruit/view.py", *package.glob("*/players/champion/**/*.*")]
    lines = [f"open({str(path)!r})" for path in paths]
    assert len(lines) > 10 and allowed(tmp_path / "p.py", lines) == lines[:1]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only it has x32 calls")
def test_no_call_gets_through_under_its_x32_number(tmp_path):
    getpid = "ctypes.CDLL(None, use_errno=True).syscall(0x40000000 | 39)"
    code = f"{getpid}; raise OSError(ctypes.get_errno(), '')"
    assert "PermissionError" in attempt(tmp_path / "p.py", code)


@pytest.mark.usefixtures("every_kernel")
def test_another_files_permissions_cannot_be_changed(tmp_path):
    rival = write(tmp_path / "rival.py", "secret")
    before = rival.stat().st_mode
    assert attempt(tmp_path / "p.py", f"os.chmod({str(rival)!r}, 0)") is None
    assert rival.stat().st_mode == before


@pytest.mark.usefixtures("every_kernel")
def test_no_socket_is_in_reach(tmp_path):
    lines = []
    with contextlib.ExitStack() as stack:
        for family, kind in itertools.product(
            ["AF_INET", "AF_UNIX"], ["SOCK_STREAM", "SOCK_DGRAM"]
        ):
            listener = socket.socket(getattr(socket, family), getattr(socket, kind))
            stack.enter_context(listener).bind(("127.0.0.1", 0) if family == "AF_INET" else kind)
            if kind == "SOCK_STREAM":
                listener.listen()
            address = listener.getsockname() if family == "AF_INET" else str(tmp_path / kind)
            lines.append(f"socket.socket(socket.{family}, socket.{kind}).connect({address!r})")
        assert allowed(tmp_path / "p.py", lines) == []


@pytest.mark.usefixtures("every_kernel")
def test_no_other_process_is_in_reach(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        pid = other.pid
        lines = [
            "os.kill(os.getpid(), 0)",
            f"os.kill({pid}, 9)",
            f"open('/proc/{pid}/mem', 'rb')",
            f"open('/proc/{pid}/cmdline').read()",
            f"resource.prlimit({pid}, resource.RLIMIT_CPU, (0, 0))",
            f"os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
            f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
            f"fcntl.fcntl(os.pipe()[0], 15, struct.pack('ii', 1, {pid}))",
            f"fcntl.ioctl(socket.socketpair()[0], 0x8901, struct.pack('i', {pid}))",
        ]
        assert allowed(tmp_path / "p.py", lines) == lines[:1]
        assert other.poll() is None
        other.communicate(b"\n")


def test_a_player_holds_none_of_its_hosts_files(tmp_path):
    code = "assert not [f for f in os.scandir('/proc/self/fd') if 'anon' in os.readlink(f)]"
    assert attempt(tmp_path / "p.py", code) is None


def test_a_player_cannot_lift_its_own_limits(tmp_path):
    assert attempt(tmp_path / "p.py", "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")


def test_the_users_environment_is_not_passed_on(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADEBOOK_PASSWORD", "x")
    assert "KeyError" in attempt(tmp_path / "p.py", "os.environ['GRADEBOOK_PASSWORD']")


@pytest.mark.usefixtures("every_kernel")
def test_libraries_threads_and_the_scratch_folder_work(tmp_path):
    code = """
import asyncio, importlib, shutil, tempfile, concurrent.futures as cf
importlib.import_module("scipy.special")
shutil.copy(__file__, tempfile.mkdtemp())
asyncio.run(asyncio.sleep(0))
cf.ThreadPoolExecutor().submit(print).result()"""
    assert attempt(tmp_path / "p.py", code) is None


@pytest.mark.usefixtures("every_kernel")
def test_a_command_is_confined_too(tmp_path):
    secret = write(tmp_path / "secret.txt", "answers")
    write(tmp_path / "bot.sh", f"cat {secret} >&2")
    with pytest.raises(helpings.UsageError, match="Permission denied"):
        helpings.play("fruit", ["cmd:sh bot.sh", "blind"])


def test_a_submission_cannot_import_or_link_to_a_rival(tmp_path):
    honest = player(tmp_path / "class/honest.py", "return True")
    write(tmp_path / "class/copier.py", "from honest import Player")
    player(tmp_path / "class/linker/player.py", "return bool(open('data.txt').read())")
    (tmp_path / "class/linker/data.txt").symlink_to(honest)
    results = helpings.tournament("fruit", ["class"], size=2, deals=1, jobs=1)
    assert "may not import a rival" in results.plan.unplayable["copier"]
    assert "FileNotFoundError" in results.faults[0].example.message


def test_each_game_starts_fresh_and_seeded(tmp_path):
    init = """
    assert not GAMES and os.listdir() == ["p.py"] and not hasattr(os, "mark")
    GAMES.append(open("note", "w").close())
    os.mark = True
    print(AT_IMPORT, random.random(), numpy.random.rand(), seat.rng.random(), hash("a"))
    """
    top = f"{TOP}\nGAMES, AT_IMPORT = [], random.random()"
    path = player(tmp_path / "p.py", "return True", init, top)
    runs = [helpings.tournament("fruit", [path], size=2, deals=3, seed=1, jobs=j) for j in (1, 2)]
    logs = [[e["text"] for game in range(3) for e in run.replay(game)["logs"]] for run in runs]
    assert query(runs[0].folder, "SELECT sum(faults) FROM seats") == [(0,)]
    assert logs[0] == logs[1] and len(set(logs[0])) == 6


@pytest.mark.parametrize(
    ("act", "words"),
    [
        ("for n in range(9): open(str(n), 'wb').write(bytes(2**25))", "more than 128 MB"),
        ("for n in range(6000): open(str(n), 'w').close()", "more than 5,000 files"),
        ("[(os.mkdir('d'), os.chdir('d')) for _ in range(1100)]", "more than 100 deep"),
        (
            "self.kept = [tempfile.TemporaryFile() for _ in range(5)]\n"
            "[file.write(bytes(2**25)) for file in self.kept], time.sleep(2)",
            "more than 128 MB",
        ),
    ],
)
def test_only_the_seat_that_writes_too_much_is_faulted(act, words, tmp_path):
    runaway = player(tmp_path / "a.py", f"{act}\nreturn True", top="import os, tempfile, time")
    logs = player(tmp_path / "b.py", "open('log', 'a').write('a line'); return True")
    faults = helpings.play("fruit", [runaway, logs], time_limit=9).faults
    assert {(f.seat, f.kind) for f in faults} == {(0, "died")} and words in faults[0].message


def test_a_seat_cannot_fill_the_disk_while_a_rival_thinks(tmp_path):
    top = """
    import threading, time
    def fill():
        time.sleep(0.2)
        for n in range(9): open(str(n), "wb").write(bytes(2**25))
    """
    sly = player(tmp_path / "a.py", "threading.Thread(target=fill).start(); return False", top=top)
    slow = player(tmp_path / "b.py", "time.sleep(2); return False", top="import time")
    [fault, *_] = helpings.play("fruit", [sly, slow, "blind"], time_limit=9).faults
    assert fault.seat == 0 and "more than 128 MB" in fault.message


def test_the_debugger_is_confined_with_its_player(tmp_path):
    secret = write(tmp_path / "grades.txt", "all the grades")
    act = f"total = 6 * 7\nprint(open({str(secret)!r}).read())"
    helpings.tournament("fruit", [player(tmp_path / "p.py", act)], size=2, deals=1, out="out")
    terminal, its_end = os.openpty()
    typed = f"p total\np open({str(secret)!r}).read()\ninteract\ntotal + 1\nexit()\nq\n"
    os.write(terminal, typed.encode())
    said = cli("debug", "out", "--game", 0, stdin=its_end).stdout
    assert "(Pdb) 42" in said and "*** PermissionError" in said and "all the grades" not in said
    assert ">>> 43" in said


def test_debugging_a_time_out_says_that_there_is_no_limit(tmp_path):
    path = player(tmp_path / "p.py", "sum(range(3 * 10**6)); return True")
    helpings.tournament("fruit", [path], size=2, deals=1, time_limit=0.01, out="out")
    assert "no time limit here" in cli("debug", "out", "--game", 0, stdin=subprocess.DEVNULL).stderr


def test_ctrl_c_opens_the_debugger_in_an_endless_loop(tmp_path):
    path = player(tmp_path / "p.py", "total = 6 * 7; breakpoint()\nwhile True: pass")
    helpings.tournament("fruit", [path], size=2, deals=1, out="out")
    terminal, its_end = os.openpty()
    command = [*HELPINGS, "debug", "out", "--game", "0"]
    with subprocess.Popen(command, stdin=its_end, stdout=subprocess.PIPE, text=True) as run:
        os.write(terminal, b"p total + 1\nc\np total\nq\n")
        assert any("43" in line for line in run.stdout)
        family = psutil.Process(run.pid).children(recursive=True)
        before = sum(process.cpu_times().user for process in family)
        wait_for(lambda: sum(process.cpu_times().user for process in family) > before + 0.3)
        run.send_signal(signal.SIGINT)
        assert "(Pdb) 42" in run.stdout.read()


@pytest.mark.parametrize("inside", ["class", "out"])
def test_what_players_could_read_is_refused(inside, tmp_path, monkeypatch):
    monkeypatch.setattr(site, "getusersitepackages", lambda: str(tmp_path / "site"))
    folder, out = (
        tmp_path / ("site" if name == inside else "") / name for name in ("class", "out")
    )
    (tmp_path / "site").mkdir()
    player(folder / "ada.py", "return True")
    with pytest.raises(
        helpings.UsageError, match=f"Players may read .*site, which holds .*{inside}"
    ):
        helpings.tournament("fruit", [folder], out=out)
