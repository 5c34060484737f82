import numpy as np
import pytest

from helpings.core import streams
from helpings.core.game import Batch, walk
from helpings.icecream import loop
from helpings.icecream.game import GAME
from helpings.icecream.shape import FLAVOR_COUNTS, HELPING, MAX_MOVES, TURNS

RANDOM, GREEDY, CHAMPION = map(GAME.builtin, ("random", "greedy", "champion"))
KEYS = streams.keys(7)


def new_table(size, flavors, number=0):
    return GAME.table(GAME.deal(GAME.setting(size, flavors=flavors), KEYS, number), KEYS, number)


def play_out(lineup, flavors, number=0):
    """An illegal move raises here, where the compiled loop would forfeit the turn."""
    table = new_table(len(lineup), flavors, number)
    while table.seat >= 0:
        table.play(table.advice(lineup[table.seat]))
    return table


def share(lineup, flavors, deals):
    """Seat 0's share of its ceiling, or the family's at a table of champions."""
    copies = set(lineup) == {CHAMPION}
    seats, lengths = np.array([lineup] * deals, np.int8), np.zeros(deals, np.int64)
    records = np.zeros((deals, MAX_MOVES), np.int16)
    batch = Batch(np.arange(deals), seats, np.full(deals, copies), records, lengths)
    out = GAME.play_batch(GAME.setting(len(lineup), flavors=flavors), KEYS, batch)
    score, blind, ceiling = (out[:3] if copies else out[:3, :, :1]).sum(axis=(1, 2))
    return (score - blind) / (ceiling - blind)


def fresh_move(table):
    """The move of a champion that has never seen this game."""
    minds = np.zeros_like(table._minds)
    loop.start(new_table(table.size, table.flavors).state, minds, KEYS, 0)
    return loop.play_on(table.state, minds, np.full(table.size, CHAMPION, np.int8), True)


@pytest.mark.parametrize(
    ("size", "flavors"),
    list(zip((1, 120, 2, 61, 7, 3, 25, 12, 119), FLAVOR_COUNTS, strict=True)),
)
def test_it_plays_legally_and_fills_its_bowl(size, flavors):
    eaten = play_out([CHAMPION] * size, flavors).sight["bowls"].sum()
    assert eaten >= TURNS // size * size * HELPING - 6


@pytest.mark.parametrize(
    ("lineup", "flavors"),
    [
        ([CHAMPION] * 4, 12),
        ([CHAMPION, GREEDY], 6),
        ([CHAMPION, GREEDY, RANDOM, CHAMPION, GREEDY, CHAMPION, CHAMPION], 3),
    ],
)
def test_a_fresh_mind_makes_the_same_move_as_a_warm_one(lineup, flavors):
    record, table = play_out(lineup, flavors).record(), new_table(len(lineup), flavors)
    champions = np.full(len(lineup), CHAMPION, np.int8)
    # The warm minds advise every seat, so they also follow moves that they did not choose.
    for number, _ in enumerate(walk(table, record)):
        warm = loop.play_on(table.state, table._minds, champions, True)
        if number % 5 == 0:
            assert fresh_move(table) == warm


def test_copies_come_near_the_ceiling():
    shares = [share([CHAMPION] * size, f, 8) for size in (2, 4, 8, 12) for f in (3, 6, 12)]
    assert np.mean(shares) > 0.96


@pytest.mark.parametrize(("size", "lead"), [(2, 0.15), (4, 0.02), (8, 0.002)])
def test_it_beats_greedy_among_greedy(size, lead):
    others = [GREEDY] * (size - 1)
    assert share([CHAMPION, *others], 12, 60) > share([GREEDY, *others], 12, 60) + lead


@pytest.mark.parametrize(("company", "doubt"), [(CHAMPION, 0), (GREEDY, 1)])
def test_it_learns_favorites_and_whom_to_trust(company, doubt):
    table = play_out([CHAMPION, company, company, company], 12)
    mind = table._minds[0]["champion"]
    assert mind["doubt"] == doubt
    for seat in range(1, 4):
        assert table.points(seat)[mind["taste"][seat].argmax()] >= 10


def test_it_stops_paying_prices_when_its_family_turns_selfish():
    table = new_table(4, 6)
    doubts = []
    while table.seat >= 0:
        giving = table.seat == 0 or table.sight["turn"] < 40
        table.play(table.advice(CHAMPION if giving else GREEDY))
        doubts.append((table.sight["turn"], table._minds[0]["champion"]["doubt"]))
    assert not any(doubt for turn, doubt in doubts if 24 <= turn < 40)
    assert all(doubt for turn, doubt in doubts if 100 <= turn < 112)


def test_greedy_takes_the_first_spoonful_with_the_best_mean():
    table = new_table(3, 5)
    for move in walk(table, play_out([GREEDY, GREEDY, RANDOM], 5).record()):
        if table.seat == 2:
            continue
        windows = np.lib.stride_tricks.sliding_window_view
        height, top = (windows(table.sight[field], (2, 2)) for field in ("height", "top"))
        taken = (height == height.max(axis=(2, 3), keepdims=True)) & (height > 0)
        cells = taken.sum(axis=(2, 3))
        total = (np.array(table.points(table.seat))[top] * taken).sum(axis=(2, 3))
        mean = total / np.maximum(cells, 1) * (cells <= table.sight["room"])
        best = list(np.unravel_index(mean.argmax(), mean.shape)) if mean.any() else None
        assert move.get("scoop") == best
