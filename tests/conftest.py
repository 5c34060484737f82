import json
import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import duckdb
import hypothesis
import pytest
from typer.testing import CliRunner

from helpings import games
from helpings.cli import app

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25)
hypothesis.settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would the commands that tests start and interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The tests run side by side, and starting workers takes longer than most of their tournaments. So
# a run has one worker, unless a test gives `jobs` or uses `every_core`.
os.environ["LOKY_MAX_CPU_COUNT"] = "1"

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
HELPINGS = [sys.executable, "-m", "helpings"]

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's guards")


def cli(*arguments, status=0, **options):
    done = subprocess.run(
        [*HELPINGS, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def cli_here(*arguments):
    """What a command prints. In this process, which is a second quicker than `cli`."""
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def cli_json(*arguments, **options):
    return json.loads(cli(*arguments, "--json", **options).stdout)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), "utf-8")
    return path


def player(path, act, init="pass", top=""):
    """Write a player whose methods have these bodies."""
    act, init = (textwrap.indent(textwrap.dedent(body), " " * 8) for body in (act, init))
    return write(
        path,
        f"{textwrap.dedent(top)}\nclass Player:\n"
        f"    def __init__(self, seat):\n        self.seat = seat\n{init}\n"
        f"    def act(self, view):\n{act}\n",
    )


def play_builtins(game, setting, keys, deals, lineups, copies=False):
    """An engine that has played a game of built-ins in each row."""
    engine = game.engine()(setting.spec, len(deals))
    engine.keys[:], engine.deals[:] = keys, deals
    engine.lineups[:], engine.copies[:] = lineups, copies
    engine.reset(engine.rows)
    engine.step(engine.rows)
    assert not engine.faults
    return engine


def observed(game, engine):
    """What the mover would be sent on the line."""
    return games.load(game).adapter.to_line(engine.observe(0, 0)[0])


def query(folder, sql):
    seats = f"read_parquet('{folder}/seats/*.parquet')"
    return duckdb.connect().execute(sql.replace("FROM seats", f"FROM {seats}")).fetchall()


def rows(folder):
    """Every stored row, timings aside."""
    return query(folder, "SELECT * EXCLUDE (seconds) FROM seats ORDER BY game, seat")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def every_core(monkeypatch):
    monkeypatch.delenv("LOKY_MAX_CPU_COUNT")
