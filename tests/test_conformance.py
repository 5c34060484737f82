"""What every game must do."""

import copy
import json

import cookies  # noqa: F401 (it registers itself)
import numpy as np
import pytest
from conftest import FIXTURES, observed, play_builtins
from hypothesis import given
from hypothesis import strategies as st

import helpings
from helpings import games
from helpings.core import replay, streams
from helpings.icecream.constants import CELLS, DEPTH, HELPING, TURNS

seeds = st.integers(0, 2**63)
each_game = pytest.mark.parametrize("name", [game.name for game in games.every()])
our_games = pytest.mark.parametrize("name", ["fruit", "icecream"])
OPTIONS = {
    "fruit": {"bowl": st.integers(1, 40)},
    "icecream": {"flavors": st.sampled_from([2, 3, 5, 8, 12])},
}


def draw_game(data, name, champions=False):
    builtins = [b for b in games.load(name).builtins if champions or b != "champion"]
    lineup = data.draw(st.lists(st.sampled_from(builtins), min_size=1, max_size=7))
    options = st.fixed_dictionaries({"seed": seeds, **OPTIONS.get(name, {})})
    return lineup, data.draw(options)


def in_a_batch(game, lineup, seed, **options):
    """The record and figures of deal 0, played in the last of several rows."""
    setting, builtins = game.setting(len(lineup), **options), list(map(game.builtin, lineup))
    engine = play_builtins(game, setting, streams.keys(seed, setting.spec), [1, 0], builtins)
    return engine.record(1), engine.scores(engine.rows)[:, 1]


@each_game
@given(data=st.data())
def test_a_game_is_the_same_alone_in_a_batch_and_move_by_move(name, data):
    game, (lineup, options) = games.load(name), draw_game(data, name, champions=True)
    result = helpings.play(name, lineup, **options)
    record, (scores, _, ceilings, *_) = in_a_batch(game, lineup, **options)
    assert result.faults == [] and result.scores == scores.tolist()
    assert (scores <= ceilings + 1e-9).all()
    setting = game.setting(len(lineup), **{k: v for k, v in options.items() if k != "seed"})
    engine = game.dealt(setting, streams.keys(options["seed"], setting.spec), 0)
    while (seat := engine.movers[0]) >= 0:
        move = engine.spell(engine.advice(0, game.builtin(lineup[seat])))
        engine.play(0, engine.check(0, json.loads(json.dumps(move))))
    assert engine.record(0).tolist() == engine.read_record(result.replay).tolist() == list(record)


@each_game
@pytest.mark.parametrize("action", [-7, 30_000])
def test_the_engine_counts_every_illegal_action_and_the_game_goes_on(name, action):
    game = games.load(name)
    engine = game.dealt(game.setting(3), streams.keys(1), 0)
    first = engine.movers[0]
    engine.lineups[0] = game.builtin(game.baseline)
    engine.play(0, action)
    assert [(fault.seat, fault.move) for fault in engine.faults[0]] == [(first, 0)]
    assert engine.movers[0] == -1


@each_game
@given(data=st.data())
def test_the_same_seed_gives_the_same_game(name, data):
    lineup, options = draw_game(data, name)
    first = helpings.play(name, lineup, **options).replay
    assert helpings.play(name, lineup, **options).replay == first
    options["seed"] += 1
    assert helpings.play(name, lineup, **options).replay["deal"] != first["deal"]


def fruit_is_conserved(played, engine):
    bowls, size = np.array(played["deal"]["bowls"]), engine.size
    assert [sorted(taken) for taken in played["taken"]] == [list(range(size))] * 2
    assert (bowls[0].sum(axis=0) == bowls[1].sum(axis=0)).all()
    kept = bowls[0, played["taken"][0]] + bowls[1, played["taken"][1]]
    assert (kept * played["deal"]["points"]).sum(axis=1).tolist() == played["scores"]


def icecream_is_conserved(played, engine):
    sight = engine.tables[0]["sight"]
    flavors, height = played["deal"]["flavors"], sight["height"]
    columns = np.ravel(played["deal"]["container"])
    left = "".join(column[:h] for column, h in zip(columns, height.ravel(), strict=True))
    bowls = sight["bowls"][: engine.size, :flavors]
    for flavor in range(flavors):
        assert left.count(chr(65 + flavor)) + bowls[:, flavor].sum() == CELLS // flavors
    assert (bowls * played["deal"]["points"]).sum(axis=1).tolist() == played["individual"]
    assert sight["took"].sum(axis=1).max() <= HELPING
    assert set(np.bincount([turn["seat"] for turn in played["turns"]])) == {TURNS // engine.size}


@each_game
@given(data=st.data())
def test_nothing_is_created_or_lost(name, data):
    lineup, options = draw_game(data, name)
    played = json.loads(json.dumps(helpings.play(name, lineup, **options).replay))
    _, engine, record, _, _ = replay.read(played, games.load)
    assert len(list(engine.walk(record))) == engine.moves[0]
    assert engine.outcome(0).items() <= played.items()
    if conserved := {"fruit": fruit_is_conserved, "icecream": icecream_is_conserved}.get(name):
        conserved(played, engine)


def other_fruit(deal, engine, rng):
    """Reorder the bowls still to come, and swap two that were kept before they reached the seat."""
    seen = {(entry["helping"], entry["number"]) for entry in observed("fruit", engine)["seen"]}
    for helping, bowls in enumerate(deal["bowls"]):
        hidden = [number for number in range(engine.size) if (helping, number) not in seen]
        for number, bowl in zip(rng.permutation(hidden), [bowls[n] for n in hidden], strict=True):
            bowls[number] = bowl


def other_icecream(deal, engine, rng):
    """Shuffle the covered cells."""
    cells = np.array([[list(column) for column in row] for row in deal["container"]])
    covered = np.arange(DEPTH) < engine.tables[0]["sight"]["height"][:, :, None] - 1
    cells[covered] = rng.permutation(cells[covered])
    deal["container"] = [["".join(column) for column in row] for row in cells]


@each_game
@given(data=st.data())
def test_what_a_seat_may_not_know_changes_neither_its_view_nor_a_move(name, data):
    game, (lineup, options) = games.load(name), draw_game(data, name)
    played = helpings.play(name, lineup + lineup[:1], **options).replay
    _, engine, record, _, _ = replay.read(played, games.load)
    actions = list(engine.walk(record))
    stop = data.draw(st.integers(0, len(actions) - 1))

    def at_stop(deal):
        engine = game.engine().with_deal(deal, streams.keys(0))
        for action in actions[:stop]:
            engine.play(0, action)
        return engine

    truth, deal = at_stop(played["deal"]), copy.deepcopy(played["deal"])
    if change_the_hidden := {"fruit": other_fruit, "icecream": other_icecream}.get(name):
        change_the_hidden(deal, truth, np.random.default_rng(stop))
    for seat, points in enumerate(deal["points"]):
        if seat != truth.movers[0]:
            points.append(points.pop(0))
    other = at_stop(deal)
    assert other.observe(0, 0) == truth.observe(0, 0)
    for builtin in range(len(game.builtins)):
        assert other.advice(0, builtin) == truth.advice(0, builtin)


@each_game
def test_every_size_ends(name):
    game = games.load(name)
    quickest = next(iter(game.builtins))
    for size in range(1, game.max_size + 1):
        record, (scores, *_) = in_a_batch(game, [quickest] * size, seed=size)
        assert record.min() >= 0 and scores.sum() > 0


@our_games
def test_a_game_from_the_courses_simulator_replays_to_its_scores(name):
    trace, game = json.loads((FIXTURES / f"course-{name}.json").read_text()), games.load(name)
    engine = game.engine().with_deal(trace["deal"], streams.keys(0))
    list(engine.walk(engine.read_record(trace)))
    assert engine.outcome(0)["scores"] == trace["scores"] and not engine.faults


@our_games
def test_a_class_gets_read_only_arrays_and_its_log_is_kept(name):
    arrays = []

    class Player:
        def __init__(self, seat):
            self.log = seat.log
            arrays.append(seat.points)

        def act(self, view):
            values = [getattr(view, key) for key in dir(view) if key[0] != "_" and key != "left"]
            arrays.extend(value for value in values if isinstance(value, np.ndarray))
            self.log("one", 2)
            self.log.info("%d", 3)
            return True if name == "fruit" else helpings.icecream.Pass(view.eligible()[0])

    result = helpings.play(name, [Player, Player], seed=1)
    assert len(arrays) > 4 and not any(array.flags.writeable for array in arrays)
    assert result.faults == [] and result.replay["logs"][0]["text"] == "one 2\n3\n"


@each_game
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda r: r.pop("format"), "not a helpings replay"),
        (lambda r: r.update(format=99), "format 99"),
        (lambda r: r["scores"].append(1), "do not lead to its scores"),
        (lambda r: r["players"].pop(), "do not fit"),
        (lambda r: r.get("turns", r.get("taken")).pop(), "damaged"),
        (lambda r: r["deal"]["points"][0].pop(), r"points\[0\]"),
        (lambda r: r["deal"].update(game="chess"), "Unknown game"),
    ],
)
def test_a_damaged_replay_is_refused(name, damage, cause):
    played = helpings.play(name, [games.load(name).baseline] * 3, seed=1).replay
    damage(played)
    with pytest.raises(helpings.UsageError, match=cause):
        replay.read(played, games.load)
