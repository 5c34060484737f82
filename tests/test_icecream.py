import collections
import json

import numpy as np
import pytest
from conftest import FIXTURES, query
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

import helpings
from helpings.icecream import Pass, Scoop, starter

TRACE = json.loads((FIXTURES / "course-icecream.json").read_text())
DEAL = TRACE["deal"]


def scripted(moves, size=2, deal=None, seed=1):
    """Every seat plays from one list of moves, and then just passes. Returns the views too."""
    moves, views = list(moves), []

    class Player:
        def __init__(self, seat):
            self.index = seat.index

        def act(self, view):
            views.append(view)
            move = moves.pop(0) if moves else Pass(view.eligible()[0])
            return move(self.index, view) if callable(move) else move

    return helpings.play("icecream", [Player] * size, deal=deal, seed=seed), views


SIX_FULL_SPOONS = [Scoop(2 * i, 0) for i in range(6)]


def test_each_spoonful_takes_what_it_took_in_the_courses_simulator():
    moves, took = [], []

    def scoop(place):
        def move(_, view):
            [spoonful] = [s for s in view.scoops() if tuple(s) == tuple(place)]
            took.append("".join(sorted(chr(65 + f) for f in view.flavors(spoonful))))
            return spoonful

        return move

    for turn, after in zip(TRACE["turns"], TRACE["turns"][1:] + TRACE["turns"][:1], strict=True):
        moves += [*map(scoop, turn["scoops"]), Pass(after["seat"])]
    result, views = scripted(moves, deal=DEAL)
    assert took == [cells for turn in TRACE["turns"] for cells in turn["took"]]
    assert (result.individual, result.faults) == (TRACE["individual"], [])
    last = views[-1]
    assert last.left.sum() == last.height.sum() and (last.top[last.height == 0] == -1).all()
    assert [turn.seat for turn in last.history] == [turn["seat"] for turn in TRACE["turns"][:-1]]
    assert last.helpings.tolist() == [60, 60]


@given(seed=st.integers(0, 99), values=st.lists(st.floats(-9, 9), min_size=12, max_size=12))
def test_the_arrays_say_what_the_spoonfuls_do(seed, values):
    rng = np.random.default_rng(seed)

    def dig(_, view):
        spoonfuls = view.scoops()[: rng.integers(1, 40)]  # in one corner, down to the bottom
        return spoonfuls[-1] if spoonfuls else Pass(view.eligible()[0])

    _, views = scripted([dig] * 400, seed=seed)
    for view in views[seed % 23 : 400 : 23]:
        cells, worth = np.zeros((2, 23, 14))
        for spoonful in view.scoops():
            cells[spoonful] = len(spoonful.cells)
            worth[spoonful] = sum(values[flavor] for flavor in view.flavors(spoonful))
        assert (view.cells == cells).all() and view.worth(values) == pytest.approx(worth)
        assert (view.worth(np.full(12, 100, np.int8)) == 100 * cells).all()
        assert (view.worth([True] * 12) == cells).all()
    assert not views[399].height.all()
    with pytest.raises(ValueError, match="each of the 12 flavors"):
        views[0].worth(values[1:])


def test_the_starter_plays_the_best_mean():
    result = helpings.play("icecream", [starter.Player], seed=1)
    assert result.replay["turns"] == helpings.play("icecream", ["greedy"], seed=1).replay["turns"]


def test_a_spoon_takes_from_one_level_only():
    _, views = scripted([Scoop(0, 0), Scoop(1, 1)])
    assert views[2].height[:3, :3].tolist() == [[7, 7, 8], [7, 7, 7], [8, 7, 7]]
    assert views[2].room == 24 - 4 - 3


def test_g_leaves_out_ones_own_points():
    result = helpings.play("icecream", ["greedy", "random", "random"], seed=1)
    a, b, c = result.individual
    assert result.scores == [(a + (b + c) / 2) / 2, (b + (a + c) / 2) / 2, (c + (a + b) / 2) / 2]


def test_a_family_of_one_scores_its_own_points():
    result = helpings.play("icecream", ["greedy"], seed=1)
    assert result.scores == result.individual and len(result.replay["turns"]) == 120


def test_a_player_with_24_cells_still_chooses_whom_to_pass_to():
    result, views = scripted([*SIX_FULL_SPOONS, lambda _, view: Pass(view.eligible()[-1])], size=9)
    assert (views[6].room, views[6].scoops(), result.faults) == (0, [], [])
    assert result.replay["turns"][1]["seat"] == views[6].eligible()[-1]


def test_the_last_of_a_round_may_pass_to_itself():
    result, views = scripted([Pass(1), Pass(1)], deal=DEAL)
    assert [turn["seat"] for turn in result.replay["turns"][:4]] == [0, 1, 1, 0]
    assert (views[0].eligible(), views[1].eligible(), result.faults) == ([1], [0, 1], [])


def test_the_pass_that_ends_the_game_is_not_judged():
    result, _ = scripted([Pass(0)] * 119 + [Pass(-5)], size=1)
    assert result.faults == []


def test_after_a_fault_every_eligible_seat_is_as_likely():
    places = collections.Counter()
    for seed in range(40):
        result, _ = scripted([None] * 120, size=4, seed=seed)
        order = np.reshape([turn["seat"] for turn in result.replay["turns"]], (30, 4))
        places.update(map(tuple, order.tolist()))
    assert len(places) == 24 and stats.chisquare([*places.values()]).pvalue > 0.001


@pytest.mark.parametrize(
    ("moves", "kind", "cause"),
    [
        ([Scoop(23, 0)], "illegal", "outside the container"),
        ([Scoop(0, -1)], "illegal", "outside the container"),
        ([Scoop(10**30, 0)], "illegal", "outside the container"),
        ([*SIX_FULL_SPOONS, Scoop(20, 5)], "illegal", "room for 0"),
        ([*[Scoop(0, 0)] * 6, Pass(1), *[Scoop(0, 0)] * 3], "illegal", "over nothing"),
        ([Pass(0)], "illegal", "fewest helpings: [1]"),
        ([Pass(-1)], "illegal", "fewest helpings"),
        ([Scoop(1.0, 1)], "malformed", "whole numbers"),
        ([Scoop(True, 1)], "malformed", "whole numbers"),
        ([(1, 1)], "malformed", "Expected icecream.Scoop"),
        ([np.array([1, 1])], "malformed", "return icecream.Scoop(*numbers)"),
        ([lambda *_: 1 / 0], "crash", "ZeroDivisionError"),
    ],
)
def test_a_fault_ends_the_turn_and_keeps_the_cells(moves, kind, cause):
    result, views = scripted(moves, deal=DEAL)
    [fault] = result.faults
    assert (fault.kind, fault.move) == (kind, len(moves) - 1) and cause in fault.message
    before, after = views[len(moves) - 1 : len(moves) + 1]
    assert after.room == 24 and len(after.history) == len(before.history) + 1
    assert (after.bowls == before.bowls).all()


@pytest.mark.parametrize("whole", [np.int8, np.uint8, np.int32, np.uint64])
def test_any_integer_type_is_a_coordinate(whole):
    result, _ = scripted([Scoop(whole(22), whole(13)), Pass(whole(1))], deal=DEAL)
    assert result.faults == [] and result.replay["turns"][0]["scoops"] == [[22, 13]]


def best_split(worth):
    size, flavors = worth.shape
    limits = np.vstack([np.kron(np.eye(size), np.ones(flavors)), np.tile(np.eye(flavors), size)])
    bounds = [24 * (120 // size)] * size + [2880 // flavors] * flavors
    return -optimize.linprog(-worth.ravel(), limits, bounds).fun


@given(
    size=st.sampled_from([1, 2, 3, 4, 7, 13, 61]),
    flavors=st.sampled_from([2, 5, 9, 12]),
    seed=st.integers(0, 99),
    copies=st.booleans(),
)
def test_the_ceiling_is_the_best_split(size, flavors, seed, copies):
    players = ["random"] if copies else ["random", "other=random"]
    results = helpings.tournament(
        "icecream", players, size=size, flavors=flavors, deals=1, seed=seed
    )
    points = np.array(results.replay(0)["deal"]["points"])
    stored = query(results.folder, "SELECT blind, ceiling FROM seats WHERE game = 0 ORDER BY seat")
    for seat in {0, size // 2, size - 1}:
        weights = np.full((size, 1), 1 / size)
        if not copies and size > 1:
            weights[:], weights[seat] = 1 / (size - 1) / 2, 1 / 2
        blind = 24 * (120 // size) * (flavors + 1) / 2
        assert stored[seat] == pytest.approx((blind, best_split(weights * points)))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"flavors": 7}, "2, 3, 4, 5, 6, 8, 9, 10, 12"),
        ({"first": 2}, "from 0 to 1"),
        ({"container": DEAL["container"][1:]}, "24 lists of 15"),
        ({"container": [["AAAAAAAA"] * 15] * 24}, "576 cells of each"),
        ({"points": [[1, 2, 3, 4, 4]] * 2}, "each of 1 to 5 once"),
        ({"points": DEAL["points"] * 2}, "4 seats"),
    ],
)
def test_a_deal_that_breaks_the_rules_is_refused(change, cause):
    with pytest.raises(helpings.UsageError, match=cause):
        helpings.play("icecream", ["random"] * 2, deal=DEAL | change)
