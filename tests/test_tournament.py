import collections
import contextlib
import csv
import itertools
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas
import pytest
from conftest import ROOT, cli, cli_json, player, query, rows, write
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import helpings
from helpings.tournaments import plan_file

BASELINES = ["threshold", "secretary", "blind"]


def lineups(results):
    found = "SELECT deal, list(player ORDER BY seat) FROM seats GROUP BY game, deal ORDER BY game"
    return query(results.folder, found)


def field(count, size, deals):
    players = [f"p{i}=blind" for i in range(count)]
    return helpings.tournament("fruit", players, size=size, bowl=1, deals=deals, seed=1, jobs=1)


@given(count=st.integers(1, 12), size=st.integers(1, 15))
def test_mixed_tables_give_everyone_each_seat_once_a_deal(count, size):
    results = field(count, size, deals=3)
    tally = "SELECT count(*) FROM seats GROUP BY deal, seat, player"
    assert query(results.folder, tally) == [(1,)] * (3 * size * count)
    games = dict(query(results.folder, "SELECT player, count(DISTINCT game) FROM seats GROUP BY 1"))
    assert {row["player"]: row["games"] for row in results.standings()} == games


@given(count=st.integers(3, 24), size=st.integers(2, 12))
@example(count=30, size=4)
def test_everyone_meets_each_rival_about_equally_often(count, size):
    met = collections.Counter(
        pair
        for _, table in lineups(field(count, size, deals=200))
        for pair in itertools.combinations(sorted(table), 2)
        if pair[0] != pair[1]
    )
    mean = np.mean([*met.values()])
    assert len(met) == count * (count - 1) // 2
    assert max(abs(times - mean) for times in met.values()) <= 0.1 * mean + 3


def test_company_is_not_ranked_and_is_the_same_for_everyone():
    company = ["threshold", "secretary"]
    results = helpings.tournament("fruit", ["blind", "threshold"], company=company, size=3, deals=4)
    assert {row["player"] for row in results.standings()} == {"blind", "threshold"}
    tables = [table for deal, table in lineups(results) if deal == 0]
    for seat, (blind, other) in enumerate(zip(tables[:3], tables[3:], strict=True)):
        assert blind[seat] == "blind" and other == [*blind[:seat], "threshold", *blind[seat + 1 :]]
    assert query(results.folder, "SELECT count(*) FROM seats WHERE ranked") == [(results.games,)]


def test_tables_of_copies():
    results = helpings.tournament("icecream", ["random", "greedy"], tables="self", size=3, deals=2)
    assert lineups(results) == [(d, [p] * 3) for d in range(2) for p in ("random", "greedy")]


@pytest.mark.parametrize("by", [[], ["bowl"], ["size", "seat"]])
def test_standings_are_the_mean_share_over_settings(by):
    results = helpings.tournament("fruit", BASELINES, size=[1, 2, 5], bowl=[3, 90], deals=50)
    seats = pandas.read_parquet(results.folder / "seats")
    seats["gain"], seats["room"] = seats.score - seats.blind, seats.ceiling - seats.blind
    sums = seats.groupby(["player", *{"size", "bowl", *by}])[["gain", "room"]].sum()
    shares = (sums.gain / sums.room).groupby(["player", *by]).mean()
    scores = seats.groupby(["player", *by]).score.mean()
    standings = results.standings(by)
    assert len(standings) == len(scores)
    for row in standings:
        key = tuple(row[k] for k in ["player", *by]) if by else row["player"]
        assert row["score"] == pytest.approx(scores[key])
        if row.get("size") == 1:
            assert row["share"] is row["low"] is None
        else:
            assert row["low"] <= row["share"] == pytest.approx(shares[key], abs=1e-7)


def test_neighbours_too_close_to_call_are_marked():
    players = ["threshold", "twin=threshold", "blind"]
    standings = helpings.tournament("fruit", players, company=["blind"], deals=50).standings()
    assert [row["too_close"] for row in standings] == [True, False, False]


def test_icecream_shows_what_a_player_takes_and_gives():
    results = helpings.tournament(
        "icecream", ["greedy", "random"], company=["greedy"], size=3, deals=4
    )
    greedy, random = results.standings()
    assert greedy["score"] == pytest.approx((greedy["individual"] + greedy["tablemates"]) / 2)
    assert greedy["individual"] > random["individual"]
    assert greedy["tablemates_gain"] == pytest.approx(-random["tablemates_gain"]) != 0


def test_tablemates_gain_nothing_from_players_who_always_sit_together():
    standings = helpings.tournament("icecream", ["greedy", "random"], size=4, deals=2).standings()
    assert [row["tablemates_gain"] for row in standings] == pytest.approx([0, 0], abs=1e-6)


def test_a_market_given_twice_adds_no_certainty():
    once, twice = (
        helpings.tournament("fruit", ["threshold"], market=market, deals=300, seed=1).standings()[0]
        for market in ([1] * 12, ["uniform", [1] * 12])
    )
    assert twice["low"] == pytest.approx(once["low"], abs=1e-4)


def test_company_with_a_ranked_players_name_keeps_its_own_faults(tmp_path):
    good, bad = player(tmp_path / "a/bot.py", "return True"), player(tmp_path / "b/bot.py", "pass")
    results = helpings.tournament("fruit", [good], company=[bad], size=2, deals=1, jobs=1)
    assert [group.player for group in results.faults] == ["bot (company)"]


def test_a_player_that_is_its_own_company_has_one_count_of_faults(tmp_path):
    bad = player(tmp_path / "bot.py", "pass")
    results = helpings.tournament("fruit", [bad], company=[bad], size=3, deals=1, jobs=1)
    counts = {group.player: group.count for group in results.faults}
    assert counts == {"bot": results.standings()[0]["faults"], "bot (company)": 2 * counts["bot"]}


def test_each_exception_of_one_line_is_counted_apart(tmp_path):
    path = player(tmp_path / "p.py", "return [[], {}][view.helping][self.seat.index]")
    results = helpings.tournament("fruit", [path], size=3, deals=2, jobs=1)
    counts = {group.example.message.split(":")[0]: group.count for group in results.faults}
    assert counts == {"IndexError": 6, "KeyError": 6}


def test_a_fault_sheet_holds_no_escape_code(tmp_path):
    player(tmp_path / "class/ada.py", "raise OSError('\\x1b[2J\\x07')")
    player(tmp_path / "class/bo.py", "pass", top="raise OSError('\\x1b[2J\\x07')")
    cli("tournament", "fruit", "class", "--size", 2, "--deals", 1, "--out", "out")
    for name in ("ada", "bo"):
        assert "OSError: ?[2J?" in (text := (tmp_path / f"out/faults/{name}.txt").read_text())
        assert "\x1b" not in text


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["a/m.txt", "b/m.txt"], ["a/m", "b/m"]),
        (["a/x/m.txt", "b/x/m.txt", "c/n.txt"], ["a/x/m", "b/x/m", "n"]),
        (["a/m.txt", "a/m.csv"], ["a/m.txt", "a/m.csv"]),
        (["a/uniform.txt"], ["a/uniform"]),
    ],
)
def test_markets_of_one_name_are_told_apart_by_their_paths(files, names, tmp_path):
    paths = [write(tmp_path / name, f"kiwi,1\nfigs,{i}") for i, name in enumerate(files)]
    results = helpings.tournament("fruit", ["blind"], market=[*paths, "uniform"], deals=1)
    assert [s.labels["market"] for s in results.plan.settings] == [*names, "uniform"]
    assert len(results.standings("market")) == len(files) + 1


def test_icecream_sizes_leave_someone_out_unless_asked(caplog):
    players = [f"p{i}=random" for i in range(5)]
    assert [s.size for s in helpings.tournament("icecream", players, deals=1).plan.settings] == [
        2,
        4,
    ]
    assert "cooperation" not in caplog.text
    helpings.tournament("icecream", players, size=5, deals=1)
    assert "cooperation cannot show" in caplog.text


@pytest.mark.parametrize("game", ["fruit", "icecream"])
def test_a_stored_game_replays_without_its_players(game, tmp_path):
    path = player(tmp_path / "p.py", "print('hm'); return 1 / 0")
    results = helpings.tournament(game, [path], size=3, deals=1, seed=5)
    played = helpings.play(game, [path] * 3, seed=5)
    path.unlink()
    assert results.replay(0) == played.replay
    assert results.standings()[0]["faults"] == len(played.faults) > 0


def test_export_keeps_names_as_text(tmp_path):
    out = tmp_path / "it's [a]=b*"
    helpings.tournament("fruit", [("=1+1", "blind"), ("o'k", "blind")], size=2, deals=3, out=out)
    cli("export", out, "all.csv"), cli("export", out, "all.parquet")
    with (tmp_path / "all.csv").open() as file:
        exported = list(csv.DictReader(file))
    assert len(exported) == 12 and {row["player"] for row in exported} == {"'=1+1", "o'k"}
    assert {"game", "deal", "size", "seat", "score", "faults"} <= exported[0].keys()
    assert set(pandas.read_parquet("all.parquet").player) == {"=1+1", "o'k"}


def test_a_stored_fault_is_met_again_with_the_same_views(tmp_path):
    act = """
    self.calls += 1
    if view.left == 3: return None
    if view.left == 1: raise ValueError(self.calls, self.seat.rng.random(), view.seen.sum())
    return False
    """
    path = player(tmp_path / "p.py", act, init="self.calls = 0")
    cli("tournament", "fruit", path, "blind", "--size", 5, "--deals", 2, "--out", "out")
    sheet = (tmp_path / "out/faults/p.txt").read_text()
    assert "p: malformed" in sheet and "p: crash (p.py:10)" in sheet
    crash = next(g for g in helpings.Results("out").faults if g.example.kind == "crash")
    command = crash.command("out")
    assert command in cli("faults", "out", "p").stdout
    assert crash.example.message in cli(*command.split()[1:], input="").stdout
    player(path, "return False")
    assert "no fault" in cli(*command.split()[1:], input="").stdout


def test_a_plan_file_is_the_same_as_options(tmp_path):
    player(tmp_path / "plans/me.py", "return view.left < 2")
    write(tmp_path / "plans/two.txt", "kiwi,1\nfigs,3")
    plan = """
    game = "fruit"
    players = ["x=me.py", "blind"]
    size = 3
    market = ["two.txt", { name = "one", weights = { figs = 1 } }]
    deals = 3
    seed = 1
    time-limit = 2
    out = "out"
    """
    write(tmp_path / "one.txt", "figs,7")
    from_file = cli_json("tournament", write(tmp_path / "plans/plan.toml", plan), "--deals", 4)
    options = ["--size", 3, "--market", "plans/two.txt,one.txt", "--deals", 4, "--seed", 1]
    typed = cli_json("tournament", "fruit", "x=plans/me.py", "blind", *options, "--out", "typed")
    assert from_file["games"] == typed["games"] == 16
    assert rows("plans/out") == rows("typed")


def test_a_folder_beside_a_plan_does_not_take_a_words_place(tmp_path):
    for name in ("champion", "uniform", "node"):
        write(tmp_path / "plans" / name / "p.js", "")
    plan = """
    game = "fruit"
    players = ["house=champion", "cmd:node node/p.js"]
    market = "uniform"
    """
    given = plan_file.read(write(tmp_path / "plans/plan.toml", plan))
    assert given["players"] == ["house=champion", f"cmd:node {tmp_path}/plans/node/p.js"]
    assert given["market"] == ["uniform"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('game = "fruit"\ndeels = 3', "'deels'. Did you mean 'deals'"),
        ('gmae = "fruit"', "'gmae'. Did you mean 'game'"),
        ('game = "fruit"\nflavors = [3]', "'flavors'"),
        ('game = "fruit"\ndeals = "many"', "deals is wrong"),
        ("deals = 3", "must name its game"),
        ("game = fruit", "not valid TOML"),
        *((f"market = {'[' * n}{']' * n}", "nests") for n in (20, 5000)),
        *((f"market{'.a' * n} = 1", "nests") for n in (20, 100_000)),
        *((f"time_limit = {n}", "64 bits") for n in ("9" * 400, "9" * 5000, "0x" + "f" * 5000)),
        ("#" * 2_000_000, "larger than"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_plan_is_refused_by_name(text, cause, tmp_path):
    with pytest.raises(helpings.UsageError, match=cause):
        plan_file.read(write(tmp_path / "plan.toml", text))


TOML_VALUES = st.recursive(
    st.sampled_from(["true", "nan", "-inf", "1e308", "0", "-1", "2", "2.5", "2027-01-04"])
    | st.sampled_from(["", "\0", "blind", "cmd:", "~\0", "x=", "a/b", "é" * 999]).map(json.dumps),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda values: f"[{', '.join(values)}]")
        | st.tuples(st.sampled_from(["weights", "name", "kiwi"]), inner).map("{%s = %s}".__mod__)
    ),
    max_leaves=4,
)
PLAN_KEYS = "players company size deals seed tables out jobs time_limit memory_limit bowl market"


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(key=st.sampled_from([*PLAN_KEYS.split(), "flavors", "game"]), value=TOML_VALUES)
def test_any_value_in_a_plan_is_played_or_refused_in_words(key, value, tmp_path):
    game, first = ("icecream", "random") if key == "flavors" else ("fruit", "blind")
    plan = {"game": f'"{game}"', "players": f'"{first}"', "size": 2, "deals": 1, key: value}
    text = "".join(f"{name} = {given}\n" for name, given in plan.items())
    path = write(Path(tempfile.mkdtemp(dir=tmp_path), "plan", "plan.toml"), text)
    with contextlib.suppress(helpings.UsageError, OSError):  # each is one line from the command
        assert helpings.tournament(**plan_file.read(path)).games > 0


@pytest.mark.parametrize(("name", "count"), [("fruit-2013", 80), ("icecream-2021", 144)])
def test_the_example_plans_run(name, count):
    plan = plan_file.read(ROOT / f"examples/plans/{name}.toml")
    results = helpings.tournament(**plan | {"deals": 1, "players": plan["players"][-1:]})
    assert results.games == len(results.plan.settings) == count
