"""The guards, tried only on files, processes and loopback listeners that these tests make."""

import socket
import subprocess
import sys

import pytest
from conftest import linux_only, player, query, write

import helpings
from helpings.sandbox import launch

pytestmark = [linux_only, pytest.mark.skipif(launch.unenforced(), reason="needs Landlock")]
TOP = "import os, random, resource, socket, numpy"


def attempt(path, code):
    """The message of the fault that some code causes, or None."""
    result = helpings.play("fruit", [player(path, f"{code}\nreturn True", top=TOP), "blind"])
    return result.faults[0].message if result.faults else None


@pytest.mark.parametrize(
    "code",
    [
        "open({rival!r}).read()",
        "os.listdir(os.path.dirname({rival!r}))",
        "open({rival!r}, 'w')",
        "open({rival!r} + '.new', 'w')",
        "os.remove({rival!r})",
        "os.truncate({rival!r}, 0)",
        "os.link({rival!r}, 'mine')",
    ],
)
def test_other_files_are_out_of_reach(code, tmp_path):
    rival = write(tmp_path / "rival.py", "secret")
    assert "Errno" in attempt(tmp_path / "p.py", code.format(rival=str(rival)))
    assert rival.read_text() == "secret"


def test_another_files_permissions_cannot_be_changed(tmp_path):
    rival = write(tmp_path / "rival.py", "secret")
    before = rival.stat().st_mode
    assert attempt(tmp_path / "p.py", f"os.chmod({str(rival)!r}, 0)") is None
    assert rival.stat().st_mode == before


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
def test_no_socket_is_in_reach(family, kind, tmp_path):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else "listener")
        address = listener.getsockname() if family == "AF_INET" else str(tmp_path / "listener")
        code = f"socket.socket(socket.{family}, socket.{kind}).connect({address!r})"
        assert "PermissionError" in attempt(tmp_path / "p.py", code)


@pytest.mark.parametrize(
    "code",
    [
        "os.kill({pid}, 9)",
        "open('/proc/{pid}/mem', 'rb')",
        "open('/proc/{pid}/cmdline').read()",
        "resource.prlimit({pid}, resource.RLIMIT_CPU, (0, 0))",
        "os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
    ],
)
def test_no_other_process_is_in_reach(code, tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert "PermissionError" in attempt(tmp_path / "p.py", code.format(pid=other.pid))
        assert other.poll() is None
        other.communicate(b"\n")


def test_a_player_cannot_lift_its_own_limits(tmp_path):
    assert attempt(tmp_path / "p.py", "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")


def test_the_users_environment_is_not_passed_on(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADEBOOK_PASSWORD", "x")
    assert "KeyError" in attempt(tmp_path / "p.py", "os.environ['GRADEBOOK_PASSWORD']")


def test_libraries_threads_and_the_scratch_folder_work(tmp_path):
    code = """
import asyncio, importlib, shutil, tempfile, concurrent.futures as cf
importlib.import_module("scipy.special")
shutil.copy(__file__, tempfile.mkdtemp())
asyncio.run(asyncio.sleep(0))
cf.ThreadPoolExecutor().submit(print).result()"""
    assert attempt(tmp_path / "p.py", code) is None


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
