import numpy as np
import pytest
from conftest import cli, cli_json, player
from hypothesis import given
from hypothesis import strategies as st

import helpings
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


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.uniform(-1, 1, 2000),
        lambda rng: rng.normal(0, 0.1, 2000),
        lambda rng: np.where(rng.random(2000) < 0.02, -0.98, 0.02),  # ahead, but for rare crashes
    ],
)
def test_equal_players_are_called_different_at_most_5_times_in_100(draw):
    rng = np.random.default_rng(0)
    assert np.mean([verdict(draw(rng))[1] == "decided" for _ in range(2000)]) <= 0.05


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
    one, two = (helpings.compare("fruit", "threshold", "secretary", seed=1, jobs=j) for j in (1, 2))
    assert one == two and one.better == "threshold"
