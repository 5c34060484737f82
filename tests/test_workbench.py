"""Parameters, sweeps, copies and looking ahead."""

import collections
import copy
import functools
import itertools
import shlex
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, cli, cli_json, player, query, write
from scipy import stats

import helpings
from helpings import UsageError, fruit, icecream

PICKY = """
class Player:
    def __init__(self, seat: OnlyForTypeCheckers, bar=78, hurry=0, word="", flag=False):
        if bar < 0:
            raise ValueError("the bar is negative")
        self.seat, self.bar, self.hurry = seat, bar, hurry
        seat.log(repr((bar, hurry, word, flag)))

    def act(self, view):
        return view.left <= self.hurry or view.bowl @ self.seat.points > self.bar
"""


@pytest.fixture
def picky(tmp_path):
    return write(tmp_path / "mine.py", PICKY)


@pytest.mark.parametrize("debug", [False, True])
def test_parameters_reach_the_constructor(picky, debug):
    seats = ["mine.py:bar=80.5:word=hi there:flag=true", "week:one=mine.py:hurry=2", "mine.py"]
    result = helpings.play("fruit", [*seats, "blind"], seed=2, debug=debug)
    assert result.players[:3] == ["mine:bar=80.5:word=hi there:flag=true", "week:one", "mine"]
    said = {entry.seat: entry.text.strip() for entry in result.notes.logs}
    assert said[0] == "(80.5, 0, 'hi there', True)" and said[1] == "(78, 2, '', False)"


def test_a_partial_plays_as_the_file_does(picky):
    exec(PICKY, scope := {})
    seats = [functools.partial(scope["Player"], bar=90), "mine.py:bar=90", "mine.py"]
    first, second, plain = (helpings.play("fruit", [each] * 9, seed=1) for each in seats)
    assert first.scores == second.scores != plain.scores
    assert first.players[0] == "Player:bar=90"
    with_a_path = functools.partial(scope["Player"], word="/data/weights.npy")
    assert helpings.play("fruit", [with_a_path]).players == ["Player:word=weights.npy"]
    with pytest.raises(UsageError, match="no parameter 'bars'"):
        helpings.play("fruit", [functools.partial(scope["Player"], bars=90)])


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("mine.py:bars=1", "no parameter 'bars'. It takes: bar, hurry"),
        ("mine.py:bar=high", "bar takes a value like 78"),
        ("mine.py:bar=5,-1", "the bar is negative"),
        ("mine.py:bar=1:bar=2", "each parameter once"),
        ("mine.py:bar=1,", "with a value"),
        ("mine.py:bar=1,hurry=2", "as in mine.py:give=0.5:beam=3"),
        ("mien.py:bar=1", "no file or folder 'mien.py'"),
        ("champion:bar=1", "takes no parameters"),
        ("mine.py" + "".join(f":p{i}=1,2,3" for i in range(30)), "The most is 1,000"),
    ],
)
def test_a_wrong_parameter_is_refused_before_play(picky, typed, words):
    with pytest.raises(UsageError, match=words):
        helpings.tournament("fruit", [typed, "blind"], out="run")
    assert not Path("run").exists()


def test_only_a_tournament_takes_a_list(picky):
    with pytest.raises(UsageError, match="Only a tournament"):
        helpings.compare("fruit", "mine.py:bar=1,2", "blind")
    refused = cli("tournament", "fruit", "blind", "--company", "blind,mine.py:bar=1,2", status=2)
    assert "mine.py:bar=1,2 is several players" in refused.stderr


def test_a_sweep_is_a_tournament_that_resumes_and_says_how_to_confirm(tmp_path):
    write(tmp_path / "my team" / "mine.py", PICKY)
    plan = 'game = "fruit"\nplayers = ["mine.py:bar={}:hurry=0,3"]\nsize = 5\ncompany = "blind"'
    write(tmp_path / "my team" / "plan.toml", plan.format("0,80"))
    options = ["tournament", "my team/plan.toml", "--deals", 20, "--seed", 1, "--out", "run"]
    done = cli(*options)
    assert "same code" not in done.stderr
    command = shlex.split(done.stdout.partition("Confirm it with: ")[2])
    assert cli_json(*command[1:], "--budget", 20)["players"][0] == "mine:bar=80:hurry=0"
    report = Path("run/report.html").read_text("utf-8")
    assert "With hurry=0" in report and "With bar=80" in report and "my team" not in report

    write(tmp_path / "my team" / "plan.toml", plan.format("0,80,85"))
    assert "400 games were found in the folder" in cli(*options).stderr
    assert len(helpings.Results("run").standings()) == 6


def test_pages_keep_parameters_and_limits_but_no_path():
    init = "def __init__(self, seat, file=''): pass"
    write(Path("mine.py"), f"class Player:\n  {init}\n  def act(self, view): pass")
    options = ["--size", 2, "--deals", 2, "--seed", 1, "--time-limit", 5, "--out", "run"]
    cli("tournament", "fruit", "mine.py:file=/private/a.npy,/private/b.npy", *options)
    report = Path("run/report.html").read_text("utf-8")
    assert "/private" not in report and "mine:file=a.npy" in report and "--time-limit 5" in report
    page = Path("run/players/mine_file_a_npy.html").read_text("utf-8")
    assert "--player mine.py:file=/private/a.npy" in page


def test_named_files_may_import_one_another(picky):
    write(Path("new.py"), "import mine\nclass Player(mine.Player):\n    pass")
    rows = helpings.tournament("fruit", ["mine.py", "new.py"], size=3, deals=3).standings()
    assert [row["faults"] for row in rows] == [0, 0]
    assert not helpings.play("fruit", ["new.py", "mine.py"]).faults


def test_copies_share_a_table_evenly():
    players = [(name, "greedy" if name < "d" else "random") for name in "abcde"]
    options = {"size": [3, 4], "deals": 10, "seed": 1, "out": "run"}
    helpings.tournament("icecream", players, **options)
    results = helpings.tournament("icecream", players, copies=[1, 2, 4], **options)
    assert not list(Path("run/superseded").iterdir())  # the games of one copy were kept
    tables = query("run", "SELECT size, copies, list(player) FROM seats GROUP BY game, 1, 2")
    assert {table[:2] for table in tables} == {(3, 1), (4, 1), (4, 2), (4, 4)}
    for _, copies, seated in tables:
        assert set(collections.Counter(seated).values()) == {copies}
    pairs = collections.Counter(frozenset(seated) for _, n, seated in tables if n == 2)
    assert len(pairs) == 10 and max(pairs.values()) - min(pairs.values()) <= 2
    each = "SELECT DISTINCT count(*) FROM seats GROUP BY size, copies, deal, seat, player"
    assert query("run", each) == [(1,)]
    for row in results.standings(["size", "copies"]):
        assert row["games"] == 10 * row["size"] // row["copies"]


@pytest.mark.parametrize(
    "options",
    [{"size": [4, 5]}, {"size": 6, "copies": [2, 4]}, {"tables": "self"}, {"copies": [0]}],
)
def test_copies_that_cannot_be_seated_are_refused(options):
    with pytest.raises(UsageError, match="opies"):
        helpings.tournament("icecream", **{"copies": 2, "size": 4} | options)


def views(deal=None, seed=1, size=7):
    """Every view and move of a player who scoops at random."""
    kept = []

    class Keeping:
        def __init__(self, seat):
            self.rng = seat.rng

        def act(self, view):
            scoops = view.scoops()
            move = scoops[self.rng.integers(len(scoops))] if scoops else None
            kept.append((view, move))
            return move or icecream.Pass(view.eligible()[0])

    return kept, helpings.play("icecream", [Keeping] * size, seed=seed, deal=deal).replay["deal"]


@pytest.mark.parametrize("size", [1, 7])
def test_after_agrees_with_the_referee(size):
    (kept, _), rng = views(size=size), np.random.default_rng(0)
    for (view, move), (real, _) in itertools.pairwise(kept):
        if move:
            before, imagined = view.top.copy(), view.after(move, rng)
            for name in ("height", "cells", "bowls", "helpings", "left", "room"):
                assert np.array_equal(getattr(imagined, name), getattr(real, name)), name
            assert (imagined.history, imagined.eligible()) == (real.history, real.eligible())
            known = (view.height == real.height) | (real.height == 0)
            assert np.array_equal(imagined.top[known], real.top[known])
            assert np.array_equal(icecream.View.top.func(view), before)
            while scoops := imagined.scoops():  # it chains, and never invents a cell
                imagined = imagined.after(scoops[0], rng)
            assert (
                np.bincount(imagined.top[imagined.top >= 0], minlength=12) <= imagined.left
            ).all()
    view = kept[0][0]
    for move in ((23, 0), helpings.icecream.Pass(0)):
        with pytest.raises(ValueError, match="legal spoonful"):
            view.after(move, rng)
    assert all(view.flavors(tuple(scoop)) == view.flavors(scoop) for scoop in view.scoops())


def test_worth_follows_what_after_imagines():
    (kept, _), rng, values = views(), np.random.default_rng(0), 5 ** np.arange(12)
    for view, _ in kept[::40]:
        while scoops := view.scoops():
            view, worth = view.after(scoops[rng.integers(len(scoops))], rng), np.zeros((23, 14))
            for scoop in view.scoops():
                worth[scoop] = sum(values[flavor] for flavor in view.flavors(scoop))
            assert np.array_equal(view.worth(values), worth)


def test_after_draws_from_what_is_covered_and_knows_no_more():
    (kept, deal), rng = views(), np.random.default_rng(0)
    view, move = next((v, m) for v, m in kept[900:] if m and v.height[m.cells[0]] > 1)
    covered = view.left - np.bincount(view.top[view.top >= 0], minlength=12)
    drawn = np.bincount([view.after(move, rng).top[move.cells[0]] for _ in range(20_000)])
    assert stats.chisquare(drawn, 20_000 * covered / covered.sum()).pvalue > 0.001

    other = copy.deepcopy(deal)
    other["container"] = [[each[-2::-1] + each[-1] for each in row] for row in deal["container"]]
    tops = [
        views(each)[0][0][0].after((3, 3), np.random.default_rng(1)).top for each in (deal, other)
    ]
    assert np.array_equal(*tops)


def test_dish_is_the_games_own_process():
    weights, rng = [8, 4, 2, 1, 1, 0, 0, 0, 0, 0, 0, 3], np.random.default_rng(0)
    results = helpings.tournament("fruit", ["blind"], size=5, market=weights, deals=400, seed=1)
    stored = results.stored_games(range(400)).values()
    real = np.array([game.recording.as_replay()["deal"]["bowls"][0] for game in stored])
    imagined = np.array([fruit.dish(weights, 5, 12, rng) for _ in range(4000)])
    assert imagined.shape[1:] == (5, 12) and (imagined.sum(axis=2) == 12).all()
    for figure in (
        lambda b: b[:, 0, 0],
        lambda b: (b[:, 2] > 0).sum(1),
        lambda b: b[..., 1].sum(1),
    ):
        assert stats.ks_2samp(figure(real), figure(imagined)).pvalue > 0.01
    for wrong in ([1] * 11, [0] * 12, [-1] + [1] * 11, [np.nan] * 12):
        with pytest.raises(ValueError, match="12 weights"):
            fruit.dish(wrong, 5, 12, rng)


def test_a_player_that_does_not_look_ahead_loads_no_compiler(tmp_path):
    code = "self.seat.log('numba' in sys.modules)\nreturn True"
    plain = player(tmp_path / "p.py", code, top="import sys\nfrom helpings import fruit")
    assert helpings.play("fruit", [plain, "blind"]).notes.logs[0].text == "False\n"


@pytest.mark.parametrize(
    ("game", "example", "options"),
    [("fruit", "patient", {}), ("icecream", "planner", {"size": 4, "tables": "self"})],
)
def test_the_examples_beat_the_starters(game, example, options):
    cli("new", game, "starter.py")
    players = [ROOT / "examples" / "players" / f"{example}.py", "starter.py"]
    deals = {"fruit": 10, "icecream": 5}[game]
    best, _ = helpings.tournament(game, players, deals=deals, seed=1, **options).standings()
    assert (best["player"], best["too_close"], best["faults"]) == (example, False, 0)
