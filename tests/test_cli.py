import json
import os
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
from conftest import cli, cli_here, cli_json, player, write


def test_with_no_arguments_a_tournament_ranks_both_games(tmp_path):
    lines = cli("tournament").stdout.splitlines()
    tops = [lines[i + 3].split()[0] for i, line in enumerate(lines) if " games, " in line]
    assert tops == ["champion", "champion"] and not list(tmp_path.iterdir())


def test_both_games_are_stored_reported_and_resumed():
    ran = cli_json("tournament", "--out", "both", "--deals", 2)
    assert ran.keys() == cli_json("standings", "both/fruit").keys()
    assert [row["tablemates_gain"] for row in ran["standings"][4:]] == [None] * 3
    assert len(list(Path("both").glob("*/report.html"))) == 2
    assert cli_json("tournament", "--out", "both") == ran and ran["seed"] is not None
    assert "both/fruit" in cli("standings", "both", status=2).stderr


def test_an_output_replaces_its_own_kind_of_file_and_no_other():
    outputs = {
        "game.json": ["play", "fruit", "blind", "--replay"],
        "game.html": ["view", "out", "--game", 0, "--html"],
        "all.csv": ["export", "out"],
        "all.parquet": ["export", "out"],
    }
    cli_here("tournament", "fruit", "blind", "--deals", 1, "--out", "out")
    for name, command in outputs.items():
        Path(name).touch()
        cli_here(*command, name), cli_here(*command, name)
    write(Path("market.csv"), "kiwi,1"), player(Path("mine.py"), "pass")
    write(Path("deal.json"), json.dumps(json.loads(Path("game.json").read_text())["deal"]))
    pandas.DataFrame({"grade": [1]}).to_parquet("grades.parquet")
    others = {
        "game.json": ["mine.py", "deal.json", "out/plan.json", "out"],
        "game.html": ["mine.py", "game.json", "out/report.html"],
        "all.csv": ["market.csv"],
        "all.parquet": ["grades.parquet", *Path("out/seats").iterdir(), "out/seats/all.parquet"],
    }
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    for name, files in others.items():
        for file in files:
            assert len(cli(*outputs[name], file, status=2).stderr.splitlines()) == 1
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_a_tournament_is_kept_even_when_no_folder_is_named(tmp_path):
    ran = cli_json("tournament", "fruit", "blind", "threshold", "--deals", 5, "--bowl", "1,2")
    [folder] = (tmp_path / "results").iterdir()
    assert cli_json("standings", folder) == ran and ran["games"] == 20
    split = cli_json("standings", folder, "--by", "bowl")["standings"]
    assert [row["bowl"] for row in split] == [1, 1, 2, 2]
    assert {"player", "games", "score", "share", "low", "high", "faults"} <= split[0].keys()


def test_play_prints_one_object_and_its_replay_serves_as_a_deal(tmp_path):
    path = player(tmp_path / "loud.py", "print('noise')")
    first = cli_json("play", "icecream", path, "greedy", "--debug", "--replay", "game.json")
    assert first["players"] == ["loud", "greedy"] and first["individual"][0] == 0
    assert {"seat": 0, "kind": "malformed"}.items() <= first["faults"][0].items()
    cli("play", "icecream", "random", "random", "--deal", "game.json", "--replay", "again.json")
    game, again = (json.loads((tmp_path / f).read_text()) for f in ("game.json", "again.json"))
    assert game["deal"] == again["deal"] and game["scores"] == first["scores"]


def test_a_rare_fault_is_not_buried_and_cannot_drive_the_terminal(tmp_path):
    act = "if len(view.history) == 50: raise OSError('\\x1b[2J[bold]')\nreturn None"
    shown = cli("play", "icecream", player(tmp_path / "p.py", act)).stdout
    assert "malformed (NoneType), 119 times" in shown and "crash (p.py:7), once" in shown
    assert "\x1b" not in shown and "[bold]" in shown


@pytest.mark.parametrize("game", ["fruit", "icecream"])
def test_a_new_player_passes_its_check(game):
    cli("new", game, "mine.py")
    trials = cli_json("check", game, "mine.py")["trials"]
    assert not any(trial["faults"] for trial in trials)
    assert trials[0]["score"] > min(trials[0]["builtins"].values())
    assert "already exists" in cli("new", game, "mine.py", status=2).stderr


def test_check_finds_a_fault_that_needs_an_awkward_table(tmp_path):
    act = "return 1 / (1000 - self.seat.size) > 0"
    assert "ZeroDivisionError" in cli("check", "fruit", player(tmp_path / "p.py", act)).stdout


def test_without_a_writable_cache_a_page_outlives_the_command(tmp_path):
    code = "import helpings.web.viewer as v; print(v.Page('hello').cached())"
    (tmp_path / "cache").touch()
    blocked = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "TMPDIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", code], env=blocked, text=True)
    assert Path(printed.strip()).read_text() == "hello"


def test_a_submission_named_like_a_module_of_pythons_is_only_a_player(tmp_path):
    for name in ("random", "copy", "signal"):
        player(tmp_path / f"{name}.py", "return True")
    command = [Path(sys.executable).with_name("helpings"), "tournament", "fruit", ".", "--json"]
    printed = subprocess.check_output([*command, "--size", "2", "--deals", "2", "--jobs", "2"])
    assert [row["faults"] for row in json.loads(printed)["standings"]] == [0, 0, 0]


def test_players_lists_the_built_ins():
    shown = cli("players").stdout
    assert all(name in shown for name in ("blind", "threshold", "secretary", "greedy", "champion"))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("play chess blind", "fruit, icecream"),
        ("play fruit treshold", "Did you mean 'threshold'"),
        ("play fruit nowhere.py", "no file or folder 'nowhere.py'"),
        ("play fruit ~nobody-here/bot.py", "no file or folder"),
        ("play fruit cmd:no-such-program", "no such program"),
        ("play icecream greedy --flavors 7", "2, 3, 4, 5, 6, 8, 9, 10, 12"),
        ("play fruit blind --flavors 3", "bowl, market"),
        ("play fruit blind --bowl 10001", "1 to 10,000"),
        ("play fruit blind --deal nowhere.json", "Cannot read the deal"),
        ("play fruit blind --time-limit 0", "above 0"),
        ("tournament icecream --size 121", "1 to 120"),
        ("tournament fruit --size 3,x", "whole numbers"),
        ("tournament fruit --deals 0", "number of deals"),
        ("tournament fruit --market bazaar", "random, uniform"),
        ("tournament fruit --tables self --company blind", "one or the other"),
        ("standings .", "not a results folder"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_nothing(command, cause, tmp_path):
    done = cli(*command.split(), status=2)
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1 and not done.stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("module", ["cli", "players.serve", "fruit.adapter", "icecream.adapter"])
def test_help_and_hosted_players_do_not_wait_for_numba(module):
    code = f"import sys, helpings.{module}; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
