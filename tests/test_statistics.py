from functools import partial

import numpy as np
import pytest
from conftest import cli, cli_json, player
from hypothesis import given
from hypothesis import strategies as st

import helpings
from helpings import icecream
from helpings.analysis.compare import verdict
from helpings.analysis.statistics import Moments, estimate


def real_deals(players, **options):
    """[deal, player] gains and rooms of real games, to draw small tournaments from."""
    import pandas

    results = helpings.tournament("fruit", players, seed=1, **options)
    seats = pandas.read_parquet(results.folder / "seats").query("ranked")
    sums = seats.groupby(["deal", "entry"])[["score", "blind", "ceiling"]].sum().unstack()
    return (sums.score - sums.blind).to_numpy(), (sums.ceiling - sums.blind).to_numpy()


@pytest.mark.parametrize("deals", [12, 100])
@pytest.mark.parametrize("weights", [(1, 0), (1, -1)])
def test_intervals_cover_the_truth_95_times_in_100(deals, weights):
    settings = [real_deals(["threshold", "secretary"], size=s, deals=20_000) for s in (3, 8)]
    truth = np.mean([gains.sum(0) / rooms.sum(0) @ weights for gains, rooms in settings])
    rng, covered = np.random.default_rng(0), []
    for _ in range(10_000):
        shares = []
        for gains, rooms in settings:
            sample, moments = rng.integers(len(gains), size=deals), Moments(2)
            moments.add(gains[sample], rooms[sample])
            shares.append(moments.shares())
        mean, margin = estimate(shares, np.array(weights))
        covered.append(abs(mean - truth) <= margin)
    assert 0.93 <= np.mean(covered) <= 0.97


@pytest.mark.parametrize("seed", range(1, 6))
def test_deals_that_all_came_out_alike_give_no_interval_and_no_call(seed):
    class Picky:
        def __init__(self, seat):
            self.points = seat.points

        def act(self, view):
            return view.bowl @ self.points > 80

    rows = helpings.tournament("fruit", [Picky, "blind"], size=2, deals=3, seed=seed).standings()
    alike = [abs(row["share"]) == 1 for row in rows]
    assert [row["low"] is row["high"] is None for row in rows] == alike
    assert rows[0]["too_close"] or not any(alike)
    assert any(alike) or seed != 1


@given(share=st.floats(-3, 1), rooms=st.lists(st.floats(1, 1e5), min_size=2, max_size=50))
def test_rounding_error_is_not_taken_for_an_interval(share, rooms):
    moments, rooms = Moments(1), np.array(rooms)[:, None]
    moments.add(share * rooms, rooms)
    assert estimate([moments.shares()], np.ones(1)) == (pytest.approx(share), None)


def paired(game, a, b, deals, **options):
    """Real differences, a seat at a time, as compare meets them."""
    import pandas

    company = {"fruit": "threshold", "icecream": "greedy"}[game]
    results = helpings.tournament(game, [a, b], company=company, deals=deals, seed=1, **options)
    seats = pandas.read_parquet(results.folder / "seats").query("ranked")
    scores = seats.set_index(["deal", "seat", "entry"]).score.unstack()
    return (scores[0] - scores[1]).to_numpy()


class Keeper:
    def __init__(self, seat, bar=78, slip=0.0):
        self.seat, self.bar, self.slips = seat, bar, seat.rng.random() < slip

    def act(self, view):
        return not self.slips and view.bowl @ self.seat.points > self.bar


class Quitter:
    """The first legal spoonful, but now and then no ice cream in a whole game."""

    def __init__(self, seat, slip=0.0):
        self.slips = seat.rng.random() < slip

    def act(self, view):
        if self.slips or not view.cells.any():
            return icecream.Pass(view.eligible()[0])
        return icecream.Scoop(*divmod(int(view.cells.argmax()), view.cells.shape[1]))


@pytest.mark.parametrize(
    ("game", "a", "b", "deals", "size"),
    [
        ("fruit", "champion", "secretary", 500, 13),
        ("fruit", partial(Keeper, bar=79), "threshold", 400, 13),  # nearly always 0
        ("fruit", partial(Keeper, bar=80, slip=0.03), "threshold", 400, 13),
        ("icecream", "random", "greedy", 300, 8),
        ("icecream", "champion", "greedy", 40, 8),
        ("icecream", partial(Quitter, slip=0.03), Quitter, 15, 24),  # a rare disaster
    ],
)
def test_equal_players_are_called_different_at_most_5_times_in_100(game, a, b, deals, size):
    differences, rng = paired(game, a, b, deals, size=size), np.random.default_rng(0)
    assert differences.any()
    calls = [
        verdict(rng.choice(differences - differences.mean(), 2000))[1] == "decided"
        for _ in range(1000)
    ]
    assert np.mean(calls) <= 0.05


def test_an_ordinary_gain_is_proved_in_a_few_hundred_games():
    found = helpings.compare("icecream", "champion", "greedy", size=8, seed=1)
    assert found.better == "champion" and found.games <= 600
    assert found.unseen == pytest.approx(3 / (found.games / 2), rel=0.05)


def test_compare_weighs_settings_as_the_standings_do():
    options = {"size": [3, 6], "bowl": [1, 100], "seed": 1}
    found = helpings.compare("fruit", "champion", "blind", tables="self", **options)
    rows = helpings.tournament(
        "fruit", ["champion", "blind"], tables="self", deals=found.games // 8, **options
    ).standings()
    assert found.better == "champion" and found.games % 8 == 0
    assert found.share == pytest.approx(rows[0]["lead"], rel=0.1)
    assert rows[0]["lead"] == pytest.approx(rows[0]["share"] - rows[1]["share"])
    assert 0 < rows[0]["lead_low"] < rows[0]["lead"] < rows[0]["lead_high"]
    assert rows[1]["lead"] is rows[1]["lead_low"] is None


def test_faults_are_shown_beside_the_verdict(tmp_path):
    player(tmp_path / "p.py", "raise ValueError")
    said = cli("compare", "fruit", "p.py", "champion", "--size", "2,3", "--seed", 1).stdout
    assert "champion is better" in said and "faults, which count" in said and "unseen" in said


def test_compare_names_the_better_player_whichever_comes_first():
    for pair in (("blind", "threshold"), ("threshold", "blind")):
        found = cli_json("compare", "fruit", *pair, "--seed", 1)
        assert (
            found["better"] == "threshold"
            and found["games"] < 1000
            and found["low"] * found["high"] > 0
        )
    assert "greedy is better than random" in cli("compare", "icecream", "random", "greedy").stdout


def test_compare_ends_for_identical_players(tmp_path):
    found = helpings.compare("fruit", player(tmp_path / "p.py", "return True"), "blind", size=2)
    assert (found.better, found.reason, found.games) == (None, "identical", 400)
    found = helpings.compare("fruit", "p.py", player(tmp_path / "twin.py", "return True"), size=2)
    assert (found.reason, found.games) == ("identical", 20)


def test_compare_ends_at_its_budget():
    found = helpings.compare("fruit", "threshold", "secretary", budget=100, size=5, seed=1)
    assert (found.better, found.reason, found.games) == (None, "budget", 100)


def test_compare_does_not_depend_on_the_workers():
    one, two = (
        helpings.compare("fruit", "threshold", "secretary", size=[4, 13], seed=1, jobs=j)
        for j in (1, 2)
    )
    assert one == two and one.better == "threshold"
