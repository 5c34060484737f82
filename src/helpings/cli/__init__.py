"""The `helpings` command. It parses, calls the library and prints.

Each command imports what it needs when it runs, so that `--help` waits for nothing.
"""

import atexit
import bdb
import gc
import io
import logging
import os
import sys

import typer

from helpings.cli import one_game, pages, results, students, tournaments
from helpings.cli.screen import Notices
from helpings.core.errors import UsageError, printable

app = typer.Typer(
    help="Fruit Salad and Ice Cream: play, watch, compare and rank players.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (tournaments, one_game, students, results, pages):
    app.add_typer(module.commands)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # a pipe on Windows could not take every letter
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if "--debug" in sys.argv and os.name == "posix" and os.environ.get("PYTHONHASHSEED") != "0":
        # Players will run in this process, so its sets must be ordered as a hosted player's are.
        os.execve(
            sys.executable,
            [sys.executable, *sys.orig_argv[1:]],
            os.environ | {"PYTHONHASHSEED": "0"},
        )
    # Importing Numba makes many objects that never die. Collecting among them, at the start
    # and at the exit, would slow every short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    logging.getLogger("helpings").addHandler(Notices())
    logging.getLogger("helpings").setLevel(logging.INFO)
    logging.getLogger("helpings").propagate = False
    try:
        app(prog_name="helpings")
    except (UsageError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
    except bdb.BdbQuit:
        sys.exit(1)
