"""What `make bare` runs with no extras, so also no pytest."""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def helpings(words):
    command = [sys.executable, "-m", "helpings", *words.split()]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def store_and_open(game, builtin):
    helpings(f"new {game} {game}.py")
    for players in (f"{game}.py {builtin}", builtin, f"{game}.py {builtin}"):
        ran = helpings(f"tournament {game} {players} --size 2 --deals 2 --out {game} --json")
    assert json.loads(ran)["games"] == 4
    assert helpings(f"standings {game} --json") == ran
    assert helpings(f"faults {game}") == "No faults.\n"
    helpings(f"view {game} --game 3 --html {game}.html")
    helpings(f"export {game} {game}.csv")
    assert "data-frames" in Path(f"{game}.html").read_text("utf-8")
    assert len(Path(f"{game}.csv").read_text("utf-8").splitlines()) == 1 + 4 * 2


if __name__ == "__main__":
    assert not importlib.util.find_spec("pandas")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        assert "tournament" in helpings("--help") and "--deals" in helpings("tournament --help")
        store_and_open("fruit", "blind")
        store_and_open("icecream", "random")
        importlib.import_module("helpings.web.server")
    print("With no extras, both games were stored and opened.")
