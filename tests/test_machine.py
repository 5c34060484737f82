"""The machine's troubles stop a run, and are never a student's fault."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from conftest import HELPINGS, cli, linux_only, player, query, wait_for
from test_submissions import java, lay_out, needs_java, sound

import helpings

pytestmark = linux_only
RUN = ["tournament", "fruit", "class", "blind", "--size", "2", "--deals", "2", "--out", "out"]


@pytest.fixture(autouse=True)
def _a_class(_in_an_empty_folder):
    lay_out("class", {"ada.py": sound(70), "bo.py": sound(80)})


def ranked():
    assert query("out", "SELECT sum(faults) FROM seats") == [(0,)]
    return [entry.name for entry in helpings.Results("out").plan.players]


def answering(calls, error):
    """Stands in for a container or a file system, by answering some calls with an error."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call in calls.split():
        rules.add_rule(pyseccomp.ERRNO(error), call)
    return {"preexec_fn": rules.load}


def limited(name, most):
    import resource

    return {"preexec_fn": lambda: resource.setrlimit(getattr(resource, name), (most, most))}


def test_a_class_is_refused_where_landlock_is():
    container = answering("landlock_create_ruleset landlock_add_rule landlock_restrict_self", 1)
    assert "add --unguarded" in cli(*RUN, status=2, **container).stderr
    assert not Path("out").exists()
    assert "Not enforced" in cli("play", "fruit", "class/ada.py", "class::bo", **container).stderr
    cli(*RUN, "--unguarded", **container)
    assert ranked() == ["ada", "bo", "blind"]


def test_grants_that_do_not_work_stop_the_run():
    said = cli(*RUN, status=2, **answering("landlock_add_rule", 0)).stderr
    assert "The guards do not work here" in said and "not playable" not in said


@pytest.mark.parametrize(("name", "most"), [("RLIMIT_FSIZE", 2**24), ("RLIMIT_AS", 2**31)])
def test_players_keep_within_the_shells_limits(name, most):
    cli(*RUN, "--jobs", 1, **limited(name, most))
    assert ranked() == ["ada", "bo", "blind"]


@pytest.mark.parametrize(
    ("name", "most", "act", "option"),
    [
        ("RLIMIT_FSIZE", 2**24, "open('f', 'wb').write(bytes(2**25))", "ulimit -f"),
        ("RLIMIT_AS", 2**31, "bytes(2**31 - 2**26)", "ulimit -v"),
    ],
)
def test_running_into_the_shells_limit_is_no_fault(name, most, act, option):
    player(Path("class/cy.py"), f"{act}; return True")
    assert option in cli(*RUN, "--jobs", 1, status=2, **limited(name, most)).stderr


@needs_java
def test_a_runtime_that_cannot_start_leaves_the_folder_as_it_was():
    lay_out("class", {"cy/Player.java": java("cy", 0)})
    cli(*RUN)
    before = Path("out/plan.json").read_text()
    said = cli(*RUN, status=2, **limited("RLIMIT_AS", 2**31)).stderr
    assert "initialization of VM" in said and "not playable" not in said
    assert Path("out/plan.json").read_text() == before


@pytest.mark.parametrize("players_too", [False, True])
def test_a_suspended_run_times_nobody_out(players_too):
    for name in ("ada", "bo"):
        act = "time.sleep(0.1); return True"
        player(Path(f"class/{name}.py"), f"{act}  # {name}", top="import time")
    command = [*HELPINGS, *RUN, "--jobs", "1", "--deals", "6", "--time-limit", "0.1"]
    with subprocess.Popen(command) as run:
        wait_for(Path("out/plan.json").exists)
        for _ in range(5):
            time.sleep(0.17)
            others = psutil.Process(run.pid).children(recursive=True) if players_too else []
            pids = [run.pid, *(process.pid for process in others)]
            for each in (signal.SIGSTOP, signal.SIGCONT):
                subprocess.run(["sh", "-c", f"kill -{each.value} {' '.join(map(str, pids))}"])
                time.sleep(0.7 * (each == signal.SIGSTOP))
    assert run.returncode == 0 and ranked() == ["ada", "bo", "blind"]


def test_any_letter_gets_through_a_pipe():
    player(Path("class/cy.py"), "raise ValueError('\\u03c3')")
    cli(*RUN)
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, *HELPINGS[1:], "faults", "out"], env=environment, stdout=-1
    )
    assert "ValueError: \u03c3".encode() in done.stdout
