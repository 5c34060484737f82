"""What every game must do."""

import copy
import json

import numpy as np
import pytest
from conftest import FIXTURES
from hypothesis import given
from hypothesis import strategies as st

import helpings
from helpings import games
from helpings.core import replay, streams
from helpings.core.game import Batch, walk

seeds = st.integers(0, 2**63)
each_game = pytest.mark.parametrize("name", games.PACKAGES)
OPTIONS = {
    "fruit": st.fixed_dictionaries({"bowl": st.integers(1, 40)}),
    "icecream": st.fixed_dictionaries({"flavors": st.sampled_from([2, 3, 5, 8, 12])}),
}


def draw_game(data, name, champions=False):
    builtins = [b for b in games.load(name).builtins if champions or b != "champion"]
    lineup = data.draw(st.lists(st.sampled_from(builtins), min_size=1, max_size=7))
    return lineup, {"seed": data.draw(seeds), **data.draw(OPTIONS[name])}


def compiled(game, lineup, seed, **options):
    setting = game.setting(len(lineup), **options)
    builtins = np.array([[game.builtin(b) for b in lineup]], np.int8)
    records = np.zeros((1, game.longest_record(len(lineup))), np.int16)
    batch = Batch(
        np.zeros(1, np.int64), builtins, np.zeros(1, bool), records, np.zeros(1, np.int64)
    )
    figures = game.play_batch(setting, streams.keys(seed, setting.spec), batch)
    return records[0, : batch.lengths[0]], figures[:, 0]


@each_game
@given(data=st.data())
def test_the_referee_and_the_compiled_loop_agree_move_for_move(name, data):
    game, (lineup, options) = games.load(name), draw_game(data, name, champions=True)
    result = helpings.play(name, lineup, **options)
    record, (scores, _, ceilings, *_) = compiled(game, lineup, **options)
    assert result.faults == []
    assert game.read_record(result.replay).tolist() == record.tolist()
    assert result.scores == scores.tolist()
    assert (scores <= ceilings + 1e-9).all()


@each_game
@given(data=st.data())
def test_the_same_seed_gives_the_same_game(name, data):
    lineup, options = draw_game(data, name)
    first = helpings.play(name, lineup, **options).replay
    assert helpings.play(name, lineup, **options).replay == first
    options["seed"] += 1
    assert helpings.play(name, lineup, **options).replay["deal"] != first["deal"]


def fruit_is_conserved(played, table):
    bowls, size = np.array(played["deal"]["bowls"]), table.size
    assert [sorted(taken) for taken in played["taken"]] == [list(range(size))] * 2
    assert (bowls[0].sum(axis=0) == bowls[1].sum(axis=0)).all()
    kept = bowls[0, played["taken"][0]] + bowls[1, played["taken"][1]]
    assert (kept * played["deal"]["points"]).sum(axis=1).tolist() == played["scores"]


def icecream_is_conserved(played, table):
    flavors, height = played["deal"]["flavors"], table.sight["height"]
    columns = np.ravel(played["deal"]["container"])
    left = "".join(column[:h] for column, h in zip(columns, height.ravel(), strict=True))
    bowls = table.sight["bowls"][: table.size, :flavors]
    for flavor in range(flavors):
        assert left.count(chr(65 + flavor)) + bowls[:, flavor].sum() == 2880 // flavors
    assert (bowls * played["deal"]["points"]).sum(axis=1).tolist() == played["individual"]
    assert table.sight["took"].sum(axis=1).max() <= 24
    assert set(np.bincount([turn["seat"] for turn in played["turns"]])) == {120 // table.size}


@each_game
@given(data=st.data())
def test_nothing_is_created_or_lost(name, data):
    lineup, options = draw_game(data, name)
    played = json.loads(json.dumps(helpings.play(name, lineup, **options).replay))
    _, table, record = replay.read(played, games.load)
    list(walk(table, record))
    {"fruit": fruit_is_conserved, "icecream": icecream_is_conserved}[name](played, table)


def other_fruit(deal, table, rng):
    """Reorder the bowls still to come, and swap two that were kept before they reached the seat."""
    seen = {(entry["helping"], entry["number"]) for entry in table.message(0)[0]["seen"]}
    for helping, bowls in enumerate(deal["bowls"]):
        hidden = [number for number in range(table.size) if (helping, number) not in seen]
        for number, bowl in zip(rng.permutation(hidden), [bowls[n] for n in hidden], strict=True):
            bowls[number] = bowl


def other_icecream(deal, table, rng):
    """Shuffle the covered cells."""
    cells = np.array([[list(column) for column in row] for row in deal["container"]])
    covered = np.arange(8) < table.sight["height"][:, :, None] - 1
    cells[covered] = rng.permutation(cells[covered])
    deal["container"] = [["".join(column) for column in row] for row in cells]


@each_game
@given(data=st.data())
def test_what_a_seat_may_not_know_changes_neither_its_view_nor_a_move(name, data):
    game, (lineup, options) = games.load(name), draw_game(data, name)
    played = helpings.play(name, lineup + lineup[:1], **options).replay
    record, keys = game.read_record(played), streams.keys(0)
    moves = list(walk(game.table(played["deal"], keys, 0), record))
    stop = data.draw(st.integers(0, len(moves) - 1))

    def at_stop(deal):
        table = game.table(deal, keys, 0)
        for move in moves[:stop]:
            table.play(move)
        return table

    truth, rng = at_stop(played["deal"]), np.random.default_rng(stop)
    deal = copy.deepcopy(played["deal"])
    {"fruit": other_fruit, "icecream": other_icecream}[name](deal, truth, rng)
    for seat, points in enumerate(deal["points"]):
        if seat != truth.seat:
            points.append(points.pop(0))
    other = at_stop(deal)
    assert other.message(0) == truth.message(0)
    for builtin in range(len(game.builtins)):
        assert other.advice(builtin) == truth.advice(builtin)


@each_game
def test_every_size_ends(name):
    game = games.load(name)
    quickest = next(iter(game.builtins))
    for size in range(1, game.max_size + 1):
        record, (scores, *_) = compiled(game, [quickest] * size, seed=size)
        assert record.min() >= 0 and scores.sum() > 0


@each_game
def test_a_game_from_the_courses_simulator_replays_to_its_scores(name):
    trace, game = json.loads((FIXTURES / f"course-{name}.json").read_text()), games.load(name)
    table = game.table(trace["deal"], streams.keys(0), 0)
    list(walk(table, game.read_record(trace)))
    assert table.outcome()["scores"] == trace["scores"]


@each_game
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
