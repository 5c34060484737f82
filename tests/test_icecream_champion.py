import os
import platform

import numpy as np
import pytest
from conftest import cli, play_builtins, rows

from helpings.core import streams
from helpings.icecream.constants import FLAVOR_COUNTS, HELPING, TURNS
from helpings.icecream.game import GAME

RANDOM, GREEDY, CHAMPION = map(GAME.builtin, ("random", "greedy", "champion"))
KEYS = streams.keys(7)


def new_game(size, flavors):
    return GAME.dealt(GAME.setting(size, flavors=flavors), KEYS, 0)


def play_out(lineup, flavors, deals=1):
    setting = GAME.setting(len(lineup), flavors=flavors)
    return play_builtins(GAME, setting, KEYS, range(deals), lineup, set(lineup) == {CHAMPION})


def share(lineup, flavors, deals):
    """Seat 0's share of its ceiling, or the family's at a table of champions."""
    engine = play_out(lineup, flavors, deals)
    out, copies = engine.scores(engine.rows), engine.copies[0]
    score, blind, ceiling = (out[:3] if copies else out[:3, :, :1]).sum(axis=(1, 2))
    return (score - blind) / (ceiling - blind)


def fresh_move(engine):
    """The move of a champion that has never seen this game."""
    fresh = new_game(engine.size, engine.flavors)
    fresh.tables[0], fresh.movers[0] = engine.tables[0], engine.movers[0]
    return fresh.advice(0, CHAMPION)


@pytest.mark.parametrize(
    ("size", "flavors"),
    list(zip((1, 120, 2, 61, 7, 3, 25, 12, 119), FLAVOR_COUNTS, strict=True)),
)
def test_it_plays_legally_and_fills_its_bowl(size, flavors):
    eaten = play_out([CHAMPION] * size, flavors).tables["sight"]["bowls"].sum()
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
    record, engine = play_out(lineup, flavors).record(0), new_game(len(lineup), flavors)
    # The warm minds advise every seat, so they also follow moves that they did not choose.
    for number, _ in enumerate(engine.walk(record)):
        warm = engine.advice(0, CHAMPION)
        if number % 5 == 0:
            assert fresh_move(engine) == warm


def test_copies_come_near_the_ceiling():
    shares = [share([CHAMPION] * size, f, 8) for size in (2, 4, 8, 12) for f in (3, 6, 12)]
    assert np.mean(shares) > 0.96


@pytest.mark.parametrize(("size", "lead"), [(2, 0.15), (4, 0.02), (8, 0.002)])
def test_it_beats_greedy_among_greedy(size, lead):
    others = [GREEDY] * (size - 1)
    assert share([CHAMPION, *others], 12, 60) > share([GREEDY, *others], 12, 60) + lead


@pytest.mark.parametrize(("company", "doubt"), [(CHAMPION, 0), (GREEDY, 1)])
def test_it_learns_favorites_and_whom_to_trust(company, doubt):
    engine = play_out([CHAMPION, company, company, company], 12)
    mind = engine.minds[0, 0]["champion"]
    assert mind["doubt"] == doubt
    for seat in range(1, 4):
        assert engine.points(0, seat)[mind["taste"][seat].argmax()] >= 10


def test_it_stops_paying_prices_when_its_family_turns_selfish():
    engine = new_game(4, 6)
    doubts = []
    while engine.movers[0] >= 0:
        giving = engine.movers[0] == 0 or engine.tables[0]["sight"]["turn"] < 40
        engine.play(0, engine.advice(0, CHAMPION if giving else GREEDY))
        doubts.append((engine.tables[0]["sight"]["turn"], engine.minds[0, 0]["champion"]["doubt"]))
    assert not any(doubt for turn, doubt in doubts if 24 <= turn < 40)
    assert all(doubt for turn, doubt in doubts if 100 <= turn < 112)


def test_greedy_takes_the_first_spoonful_with_the_best_mean():
    engine = new_game(3, 5)
    for move in engine.walk(play_out([GREEDY, GREEDY, RANDOM], 5).record(0)):
        if engine.movers[0] == 2:
            continue
        windows = np.lib.stride_tricks.sliding_window_view
        height, top = (
            windows(engine.tables[0]["sight"][field], (2, 2)) for field in ("height", "top")
        )
        taken = (height == height.max(axis=(2, 3), keepdims=True)) & (height > 0)
        cells = taken.sum(axis=(2, 3))
        total = (np.array(engine.points(0, engine.movers[0]))[top] * taken).sum(axis=(2, 3))
        mean = total / np.maximum(cells, 1) * (cells <= engine.tables[0]["sight"]["room"])
        best = list(np.unravel_index(mean.argmax(), mean.shape)) if mean.any() else None
        assert engine.spell(move).get("scoop") == best


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names an x86 processor")
def test_it_plays_alike_whatever_the_vector_instructions():
    run = ["tournament", "icecream", "champion", "--size", 4, "--deals", 5, "--seed", 1, "--out"]
    cli(*run, "native")
    cli(*run, "old", env=os.environ | {"NUMBA_CPU_NAME": "x86-64-v2", "NUMBA_CPU_FEATURES": ""})
    assert rows("native") == rows("old")
