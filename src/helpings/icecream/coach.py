"""A record gone over move by move, with the champion's move and the cost of the difference."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpings.core.engine import Record
from helpings.core.jit import Struct, kernel
from helpings.core.seat import Floats
from helpings.icecream import players, rules
from helpings.icecream.constants import CORNERS, HELPING, MAX_FLAVORS, PASS, SPOON_YS
from helpings.icecream.engine import IceCreamEngine
from helpings.icecream.players.champion import search

_EVERY = 3  # the champion plays a whole turn for one in so many of a seat's
_LEAST_SCALE = 0.05  # those few turns may lose nothing by luck
# `level` is the height at which a spoonful leaves its columns.
_SPOON = np.dtype([(name, np.int64) for name in ("action", "mask", "cells", "points", "level")])
_MOVE = np.dtype(
    [
        ("seat", np.int64),
        ("room", np.int64),
        ("played", _SPOON),
        ("advised", _SPOON),
        ("richest", _SPOON),  # in its own points a cell
        ("cost", np.float64),  # in points of the mover's score
        ("bowl", np.int64, MAX_FLAVORS),  # the mover's, after the move
    ]
)


class Trace(NamedTuple):
    moves: NDArray[np.void]
    scores: Floats  # [final, own or others' mean, moves played, seat]


def trace(engine: IceCreamEngine, record: Record, coached: Collection[int] | None) -> Trace:
    """Play a record. For seats that are not coached, the advice is the move itself."""
    moves, scores = np.zeros(len(record), _MOVE), np.empty((3, len(record) + 1, engine.size))
    advised, richest = moves["advised"]["action"], moves["richest"]["action"]
    moves["played"]["action"] = advised[:] = richest[:] = record
    start, rates = engine.tables[:1].copy(), np.zeros((3, len(record)))
    played_rate, advised_rate, turn_rate = rates
    turn = np.cumsum(np.r_[0, record[:-1] >= PASS])
    is_tried = turn // engine.size % _EVERY == 0
    for action in engine.walk(record, coached):
        number = engine.moves.item(0)
        if is_tried[number] and (number == 0 or record[number - 1] >= PASS):
            turn_rate[turn == turn[number]] = _rate_of_own_turn(engine)
        richest[number] = engine.advice(0, players.GREEDY)
        best = advised[number] = engine.advice(0, players.CHAMPION)
        if action < PASS:
            rates[:2, number] = _rates(engine.tables, engine.minds, action, best)
    _fill(start, moves, scores)

    seat, cells = moves["seat"], moves["played"]["cells"]
    costs = (advised_rate - played_rate).clip(0) * cells
    # A good spoonful that is passed over is still there at the next move, so those costs count it
    # many times. They are scaled down to what whole turns lose against the champion's.
    counted = np.bincount(seat, costs * is_tried)
    lost = np.bincount(seat, (turn_rate - played_rate) * cells * is_tried)
    costs *= (lost / counted.clip(1e-9)).clip(_LEAST_SCALE, 1)[seat]
    # A turn that ends early forgoes the rest of its room, at the rate of the best spoonful.
    forgone = moves["advised"]["points"] / moves["advised"]["cells"].clip(1) * moves["room"]
    moves["cost"] = np.where(record < PASS, costs, forgone) / min(engine.size, 2)  # half counts
    return Trace(moves, scores)


def _rate_of_own_turn(engine: IceCreamEngine) -> float:
    """The champion's mean gain a cell, if it played the turn that now begins."""
    before, total = engine.tables.copy(), 0.0
    room = engine.tables["sight"]["room"]
    while (action := engine.advice(0, players.CHAMPION)) < PASS:
        rate, had = _rates(engine.tables, engine.minds, action, action)[0], room.item(0)
        engine.play(0, action)
        total += rate * (had - room.item(0))
    total /= max(HELPING - room.item(0), 1)
    engine.tables[:] = before
    return total


@kernel
def _rates(tables: Struct, minds: Struct, one: int, other: int) -> tuple[float, float]:
    sight = tables[0].sight
    mind, points = minds[0, sight.seat].champion, tables[0].points[sight.seat]
    return search.rate(mind, sight, points, one), search.rate(mind, sight, points, other)


@kernel
def _fill(tables: Struct, moves: Struct, scores: Struct) -> None:
    table, sight = tables[0], tables[0].sight
    rules.score(table, scores[0, 0], scores[1, 0], scores[2, 0])
    for number in range(len(moves)):
        move = moves[number]
        move.seat, move.room = sight.seat, sight.room
        _measure(table, move.played)
        _measure(table, move.advised)
        _measure(table, move.richest)
        rules.play(table, move.played.action)
        rules.score(table, scores[0, number + 1], scores[1, number + 1], scores[2, number + 1])
        for flavor in range(MAX_FLAVORS):
            move.bowl[flavor] = sight.bowls[move.seat, flavor]


@kernel
def _measure(table: Struct, spoon: Struct) -> None:
    if spoon.action < PASS:
        sight, x, y = table.sight, spoon.action // SPOON_YS, spoon.action % SPOON_YS
        spoon.mask = rules.spoon(sight.height, x, y)
        spoon.cells = rules.cells(spoon.mask)
        for corner in range(4):
            if spoon.mask >> corner & 1:
                i, j = x + CORNERS[corner][0], y + CORNERS[corner][1]
                spoon.points += table.points[sight.seat, sight.top[i, j]]
                spoon.level = sight.height[i, j] - 1
