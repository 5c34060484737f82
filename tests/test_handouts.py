"""What each reader is sent, and what it must not hold."""

import base64
import gzip
import html
import re
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import cli, cli_here, cli_json, player, write

import helpings
from helpings import icecream
from helpings.web import player_pages

SEED = 7_654_321_987


def unpacked(page):
    text = Path(page).read_text("utf-8")
    packed = re.findall(r'H4sI[\w+/=]+(?=")', text)  # how gzip begins
    assert len(packed) == len(re.findall(r"data-(?:frames|case)=", text))
    inner = [gzip.decompress(base64.b64decode(each)).decode() for each in packed]
    return "\n".join([html.unescape(text), *inner])


@pytest.mark.parametrize("game", ["fruit", "icecream"])
def test_no_page_holds_the_seed_or_a_rivals_words(game, tmp_path):
    for name in ("ada", "bo"):
        act = f"print('{name}_secret_log')\nraise OSError('{name}_secret', self.seat.rng.random())"
        player(tmp_path / "class" / f"{name}.py", f"{act}  # {name}_secret_line")
    write(tmp_path / "class" / "cy.py", "class Player: pass\nraise ValueError('cy_secret')")
    options = ["--size", 3, "--deals", 2, "--seed", SEED, "--out", tmp_path / "run"]
    cli("tournament", game, "class", "champion", *options)
    cli_here("view", "run", "--game", 0, "--html", "nobody.html")
    cli_here("view", "run", "--game", 0, "--html", "for.html", "--for", "bo")
    assert "Unknown player" in cli("view", "run", "--game", 0, "--for", "cy", status=2).stderr

    assert sorted(path.stem for path in Path("run/players").iterdir()) == ["ada", "bo", "cy"]
    readers = {f"run/players/{name}.html": {name} for name in ("ada", "bo", "cy")}
    readers |= {"run/report.html": set(), "nobody.html": set(), "for.html": {"bo"}}
    for page, reader in readers.items():
        text = unpacked(page)
        assert set(re.findall(r"([a-z]+)_secret", text.replace("\\n", " "))) == reader, page
        assert str(SEED) not in text and str(tmp_path) not in text
    assert all(f"ada_secret_{w}" in unpacked("run/players/ada.html") for w in ("log", "line"))

    # With nothing but the page, the same views and the same random numbers come again.
    message = helpings.Results("run").faults[0].example.message
    shutil.copy("run/players/ada.html", "ada.html"), shutil.copy("class/ada.py", "mine.py")
    shutil.rmtree("run"), shutil.rmtree("class")
    command = shlex.split(re.search(r"helpings (debug .*?)<", unpacked("ada.html"))[1])
    assert message in cli(*command, input="").stdout
    assert "--player mine.py" in cli(*command[:-2], status=2).stderr
    assert "no such fault" in cli("debug", "ada.html", "--game", 99, status=2).stderr


class PickyAtTheEnd:
    def __init__(self, seat):
        self.points = seat.points

    def act(self, view):
        usual = (view.seen @ self.points).mean()
        return view.left > 2 and view.bowl @ self.points > usual + 3 * view.left**0.5


class Hasty(PickyAtTheEnd):
    def act(self, view):
        return view.bowl @ self.points > 70


class Scooper:
    fewest, spare = 1, 0

    def __init__(self, seat):
        self.points = seat.points

    def act(self, view):
        rates = view.worth(self.points) / view.cells.clip(1) * (view.cells >= self.fewest)
        if not rates.any() or view.room <= self.spare:
            return icecream.Pass(view.eligible()[0])
        return icecream.Scoop(*divmod(int(rates.argmax()), rates.shape[1]))


class NoSingles(Scooper):
    fewest = 2


class Leaver(Scooper):
    spare = 6


@pytest.mark.parametrize(
    ("game", "planted", "words"),
    [
        ("fruit", PickyAtTheEnd, r"passed too boldly.*\n.*most when [12] more"),
        ("fruit", Hasty, "kept too early"),
        ("icecream", NoSingles, "Spoonfuls too large"),
        ("icecream", Leaver, "Room left unused"),
    ],
)
def test_a_planted_weakness_is_shown_first(game, planted, words):
    company, deals = {"fruit": ("threshold", 20), "icecream": ("greedy", 1)}[game]
    size = {"fruit": 13, "icecream": 4}[game]
    results = helpings.tournament(game, [planted], company=company, size=size, deals=deals, seed=1)
    player_pages.write(results)
    page = (results.folder / "players" / f"{planted.__name__}.html").read_text("utf-8")
    assert re.search(words, page.split('class="finding"')[1])
    assert page.count("data-opens=") == 3


def test_the_rows_of_a_review_add_up_to_the_games():
    results = helpings.tournament("icecream", ["random", "champion"], size=5, deals=2, seed=1)
    standings = {row["player"]: row for row in results.standings()}
    for name, standing in standings.items():
        rows = results.review(name)
        assert len(rows) == 2 * 5 * 24
        assert sum(row["points"] for row in rows) / 10 == pytest.approx(standing["individual"])
        assert sum(row["tablemates"] for row in rows) / 10 == pytest.approx(standing["tablemates"])
        assert any(row["cost"] for row in rows) == (name == "random")

    results = helpings.tournament("fruit", ["blind", "champion"], deals=5, seed=1)
    assert not any(row["cost"] for row in results.review("champion"))
    for row in results.review("blind"):
        assert row["kept"] and row["cost"] == max(row["waiting"] - row["worth"], 0)


def test_standings_go_from_week_to_week():
    for week, mine in enumerate(["blind", "champion"], 1):
        players = [("ada", mine), "secretary", *[("late", "blind")] * (week - 1)]
        helpings.tournament("fruit", players, company="threshold", deals=9, out=f"week{week}")
    found = cli_json("standings", "week1", "week2")
    rows = {row["player"]: row for row in found["standings"]}
    assert found["unlike"] == [] and rows["ada"]["change"] > 0.4
    assert rows["ada"]["shares"][1] == helpings.Results("week2").standings()[0]["share"]
    assert rows["late"]["shares"][0] is rows["late"]["change"] is None
    helpings.tournament("fruit", ["secretary"], size=3, deals=2, out="week3")
    said = cli("standings", "week2", "week3", "--by", "size").stdout
    assert "not comparable. They differ in: seating, settings, company" in said
