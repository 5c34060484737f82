import collections
import json
from fractions import Fraction

import numpy as np
import pytest
from conftest import FIXTURES, query
from scipy import stats

import helpings
from helpings import games
from helpings.core import streams
from helpings.fruit.deal import write

GAME = games.load("fruit")
TRACE = json.loads((FIXTURES / "course-fruit.json").read_text())


def deals(count, size, **options):
    setting = GAME.setting(size, **options)
    keys = streams.keys(7, setting.spec)
    engine, drawn = GAME.dealt(setting, keys, 0), []
    for engine.deals[0] in range(count):
        engine.reset(engine.rows)
        drawn.append(write(engine.tables[0]))
    return drawn


def dishings(left, pieces, bowls=(), bowl=(0, 0, 0)):
    """Every way to dish out three fruits, with its exact chance, as the statement has it."""
    if sum(bowl) == pieces:
        bowls, bowl = (*bowls, bowl), (0, 0, 0)
    if not sum(left):
        return {bowls: Fraction(1)}
    chances = collections.Counter()
    for fruit in np.flatnonzero(left):
        for c in (1, 2, 3):
            cluster = np.eye(3, dtype=int)[fruit] * min(c, left[fruit], pieces - sum(bowl))
            rest = dishings(np.subtract(left, cluster), pieces, bowls, tuple(cluster + bowl))
            for way, chance in rest.items():
                chances[way] += chance * Fraction(int(left[fruit]), 3 * int(sum(left)))
    return chances


def test_bowls_follow_the_cluster_process():
    weights = [3, 2, 1]
    expected = {
        way: float(chance) * stats.multinomial.pmf(serving, 6, np.divide(weights, 6))
        for serving in [(a, b, 6 - a - b) for a in range(7) for b in range(7 - a)]
        for way, chance in dishings(serving, 3).items()
    }
    drawn = np.array([deal["bowls"] for deal in deals(30_000, 2, bowl=3, market=weights + [0] * 9)])
    for helping in range(2):
        counts = collections.Counter(tuple(map(tuple, bowls)) for bowls in drawn[:, helping, :, :3])
        assert counts.keys() <= expected.keys()
        observed = [counts[way] for way in expected]
        assert stats.chisquare(observed, np.array([*expected.values()]) * 30_000).pvalue > 0.001
    assert (drawn[:, 0] != drawn[:, 1]).any()


def test_the_random_market_is_the_stated_mixture():
    ours = np.array([deal["bowls"][0][0] for deal in deals(3000, 1, bowl=2000)])
    rng, theirs = np.random.default_rng(0), []
    for _ in range(3000):
        weights = rng.dirichlet([rng.choice([0.3, 1, 5])] * 12)
        weights[rng.choice(12, rng.integers(7), replace=False)] = 0
        theirs.append(rng.multinomial(2000, weights / weights.sum()))
    for figure in (np.max, np.count_nonzero, np.median):
        assert stats.ks_2samp(figure(ours, axis=1), figure(np.array(theirs), axis=1)).pvalue > 0.001
    assert np.allclose(ours.mean(axis=0), 2000 / 12, rtol=0.15)


def test_every_ranking_is_as_likely():
    points = np.concatenate([deal["points"] for deal in deals(20, 1000, bowl=1)])
    counts = [np.bincount(points[:, fruit])[1:] for fruit in range(12)]
    assert stats.chi2_contingency(counts).pvalue > 0.001


def test_a_diner_is_asked_and_shown_what_the_course_would():
    asked = []

    class Player:
        def __init__(self, seat):
            self.index = seat.index

        def act(self, view):
            seen = list(zip(view.seen_helping.tolist(), view.seen_number.tolist(), strict=True))
            asked.append((self.index, seen, view.left))
            assert view.seen.tolist() == [TRACE["deal"]["bowls"][h][n] for h, n in seen]
            assert view.bowl.tolist() == view.seen[-1].tolist()
            return TRACE["taken"][view.helping][self.index] == seen[-1][1]

    result = helpings.play("fruit", [Player] * 3, deal=FIXTURES / "course-fruit.json")
    expected, shown = [], collections.defaultdict(list)
    for i, call in enumerate(TRACE["calls"]):
        shown[call["seat"]].append((call["helping"], call["bowl"]))
        later = [c for c in TRACE["calls"][i + 1 :] if c["helping"] == call["helping"]]
        if call["canPick"] and not call["mustTake"]:
            left = sum(c["seat"] == call["seat"] for c in later)
            expected.append((call["seat"], list(shown[call["seat"]]), left))
    assert (asked, result.faults, result.scores) == (expected, [], TRACE["scores"])


@pytest.mark.parametrize("answer", [None, 1, "yes", [True]])
def test_a_fault_passes_the_bowl_on(answer):
    class Player:
        def __init__(self, seat):
            pass

        def act(self, view):
            return answer

    result = helpings.play("fruit", [Player, "blind", "blind"], seed=1)
    assert [fault.kind for fault in result.faults] == ["malformed"] * 2
    assert "Expected True" in result.faults[0].message
    assert result.replay["taken"] == [[2, 0, 1], [2, 1, 0]]


def test_blind_and_the_prophet():
    results = helpings.tournament("fruit", ["secretary", "threshold"], size=6, deals=3, seed=1)
    played = results.replay(4)
    worths = np.array(played["deal"]["bowls"]) @ np.transpose(played["deal"]["points"])
    stored = query(results.folder, "SELECT blind, ceiling FROM seats WHERE game = 4 ORDER BY seat")
    for seat, (blind, ceiling) in enumerate(stored):
        first = worths[0, played["taken"][0][seat:], seat]
        second = worths[1, played["taken"][1][: seat + 1], seat]
        assert blind == pytest.approx(first.mean() + second.mean())
        assert ceiling == first.max() + second.max()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda deal: deal["bowls"][0][0].__setitem__(0, 1), "of one size"),
        (lambda deal: deal["bowls"][0][0].reverse(), "same amount of each fruit"),
        (lambda deal: deal["bowls"][0][0].__setitem__(0, -1), ">= 0"),
        (lambda deal: deal["bowls"].pop(), "2 helpings of 3"),
        (lambda deal: deal["points"][1].__setitem__(0, 1), "each of 1 to 12 once"),
        (lambda deal: deal.update(game="icecream"), "must be 'fruit'"),
    ],
)
def test_a_deal_that_breaks_the_rules_is_refused(damage, cause):
    deal = json.loads(json.dumps(TRACE["deal"]))
    damage(deal)
    with pytest.raises(helpings.UsageError, match=cause):
        helpings.play("fruit", ["blind"] * 3, deal=deal)
