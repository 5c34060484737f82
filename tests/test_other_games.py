"""The design holds for a game from outside the package, and for a tub of another size."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from browsing import scores
from conftest import ROOT, cli, cli_json, player, write

pytest_plugins = ["browsing"]


@pytest.fixture
def with_cookies():
    """An environment in which a package that offers the game is installed."""
    write(Path("site/cookies-1.dist-info/METADATA"), "Name: cookies\nVersion: 1\n")
    write(Path("site/cookies-1.dist-info/entry_points.txt"), "[helpings.games]\nc = cookies\n")
    shutil.copy(ROOT / "tests/cookies.py", "site")
    return {"env": os.environ | {"PYTHONPATH": os.path.abspath("site")}}


def test_a_third_game_plays_a_hosted_tournament_and_gets_a_report(with_cookies):
    act = "return ['left', 'right'][self.points[view.ends[1]] > self.points[view.ends[0]]]"
    player(Path("class/ada.py"), act, init="self.points = seat.points.tolist()")
    player(Path("class/bo.py"), "return 'middle'")
    words = "tournament cookies class picky --company lazy --each 2,4 --deals 6 --jobs 2 --out o"
    rows = {row.pop("player"): row for row in cli_json(*words.split(), **with_cookies)["standings"]}
    assert all(rows["ada"][key] == rows["picky"][key] for key in ("share", "score", "favorites"))
    assert rows["ada"]["favorites"] > rows["bo"]["favorites"] and rows["bo"]["faults"] == 18 * 6
    assert "favorites" in cli("standings", "o", "--by", "each", **with_cookies).stdout
    report = Path("o/report.html").read_text("utf-8")
    assert all(text in report for text in ("Cookies tournament", "Favorites", "malformed"))
    assert "middle" in Path("o/players/bo.html").read_text("utf-8")
    assert "middle" in cli("debug", "o", "--game", 3, **with_cookies).stdout


def test_the_commands_follow_from_what_a_game_declares(with_cookies):
    assert "the cookies for each" in cli("play", "--help", **with_cookies).stdout
    assert "picky" in cli("players", **with_cookies).stdout
    words = ["play", "cookies", "lazy", "picky", "--each", 20, "--replay", "game.json"]
    assert len(cli_json(*words, **with_cookies)["favorites"]) == 2
    assert cli_json("compare", "cookies", "lazy", "picky", **with_cookies)["better"] == "picky"
    assert "No faults" in cli("check", "cookies", "picky", **with_cookies).stdout
    for lacking in (
        ["view", "game.json"],
        ["new", "cookies", "p.py"],
        ["play", "cookies", "human"],
    ):
        assert "Cookies has no" in cli(*lacking, status=2, **with_cookies).stderr


def replace(path, old, new):
    text = path.read_text("utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), "utf-8")


def test_another_tub_and_a_broken_built_in(tmp_path, visit):
    """One changed copy serves for both, since it takes half a minute to compile."""
    game = shutil.copytree(ROOT / "src/helpings", tmp_path / "src/helpings") / "icecream"
    replace(game / "constants.py", "= 24, 15, 8 ", "= 10, 6, 12 ")
    ties = '    """Ties go to the lowest x, then the lowest y. It passes at random."""\n'
    replace(game / "players/baselines.py", ties, "    if sight.flavors == 4:\n        return 0\n")
    changed = {"PYTHONPATH": str(tmp_path / "src"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    changed = {"env": os.environ | changed}

    suite = [ROOT / "tests/test_conformance.py", "-k", "icecream and not courses"]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *suite]
    done = subprocess.run(command, capture_output=True, text=True, **changed)
    assert done.returncode == 0, done.stdout

    cli("new", "icecream", "mine.py", **changed)
    played = cli_json("play", "icecream", "mine.py", "random", "--replay", "game.json", **changed)
    container = json.loads(Path("game.json").read_text())["deal"]["container"]
    assert (len(container), len(container[0]), len(container[0][0])) == (10, 6, 12)
    cli("view", "game.json", "--html", "game.html", **changed)
    page = visit(Path("game.html").absolute().as_uri())
    page.locator(".probe .chip").first.wait_for()
    assert page.locator(".probe .chip").all_text_contents() == [str(12 - i) for i in range(12)]
    box = page.locator("canvas").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(10.6 / 6.9, 0.01)
    page.keyboard.press("End")
    assert scores(page) == pytest.approx(played["scores"], abs=0.051) and not played["faults"]

    broken = ["icecream", "greedy", "--flavors", 4, "--seed", 1]
    faults = cli_json("play", *broken, **changed)["faults"]
    [row] = cli_json("tournament", *broken, "--size", 1, "--deals", 1, "--out", "o", **changed)[
        "standings"
    ]
    assert row["faults"] == len(faults) > 0
    assert "over nothing" in cli("faults", "o", **changed).stdout
