"""Files written in format 1 open, whole, for good. The fixtures are never written again."""

import hashlib
import json
import shutil

import pytest
from conftest import FIXTURES, cli, query, rows

import helpings
from helpings import games
from helpings.core import replay

STORED = FIXTURES / "format-1"


@pytest.mark.parametrize("game", ["fruit", "icecream"])
def test_a_stored_replay_opens(game, tmp_path):
    cli("view", STORED / f"{game}.json", "--html", "page.html")
    assert games.load(game).title in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("game", "standings", "deals"),
    [
        ("fruit", [("threshold", 0.4197809, 0), ("chatty", -0.09183936, 96)], "e273e856480696d4"),
        ("icecream", [("greedy", 0.51386514, 0), ("random", -0.01320198, 0)], "9c4ddf881c2b3d5d"),
    ],
)
def test_a_stored_folder_opens_and_its_deals_are_drawn_again(game, standings, deals):
    results = helpings.Results(shutil.copytree(STORED / game, "copy"))
    assert [
        (row["player"], row["share"], row["faults"]) for row in results.standings()
    ] == standings
    replays = [results.replay(number) for number in range(results.games)]
    drawn = json.dumps([played["deal"] for played in replays]).encode()
    assert hashlib.sha256(drawn).hexdigest().startswith(deals)
    scores = query(
        "copy", "SELECT list(score ORDER BY seat) FROM seats GROUP BY game ORDER BY game"
    )
    assert [(played["scores"],) for played in replays] == scores
    assert sum(len(played["faults"]) for played in replays) == standings[1][2]
    replay.read(replays[0], games.load)
    cli("report", "copy")


def test_moves_that_duckdb_1_4_stored_as_text_open_and_resume():
    shutil.copytree(STORED / "fruit-moves-as-text", "copy")
    options = {"players": ["threshold", "blind"], "size": 3, "seed": 1, "jobs": 1}
    right = helpings.tournament("fruit", **options, deals=4)
    old = helpings.Results("copy")
    assert list(map(old.replay, range(8))) == list(map(right.replay, range(8)))
    for deals in (6, 4):  # which reads old parts and new ones together
        helpings.tournament("fruit", **options, deals=deals, out="copy")
    assert rows("copy") == rows(right.folder)


def test_a_later_format_or_a_damaged_part_is_refused(tmp_path):
    folder = shutil.copytree(STORED / "fruit", tmp_path / "copy")
    part = next(folder.glob("seats/*"))
    part.write_bytes(part.read_bytes()[:100])
    assert part.name in cli("standings", folder, status=2).stderr
    (folder / "plan.json").write_text('{"format": 2}')
    assert "format 2" in cli("standings", folder, status=2).stderr
