"""Fruit Salad for the RL environments."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpings.core.jit import Struct, inlined, kernel
from helpings.core.learning import LearningEngine
from helpings.core.seat import Floats, Ints
from helpings.fruit import encoding, hidden, players, rules
from helpings.fruit.constants import FRUITS, KEEP, PASS
from helpings.fruit.display import render
from helpings.fruit.engine import FruitEngine

_encode = inlined(encoding.encode)


class FruitLearning(FruitEngine, LearningEngine):
    def __init__(self, spec: Sequence[float], count: int = 1) -> None:
        super().__init__(spec, count)
        self.layout, self.choices = encoding.layout(self.size), encoding.actions(self.size)

    def choose(self, rows: Ints, choices: Ints) -> None:
        _choose(rows, choices, self.movers, self.actions, self.faulted)

    def encode(self, rows: Ints, seats: Ints, out: NDArray[Any], masks: NDArray[Any]) -> None:
        _observe(rows, self.tables, seats, out, masks)

    def earned(self, rows: Ints, seats: Ints, out: Floats) -> None:
        _earned(rows, self.tables, seats, out)

    def state(self) -> dict[str, NDArray[Any]]:
        tables, size = self.tables, self.size
        bowls = tables["bowls"][:, :, :size]
        return {
            "points": tables["points"][:, :size] / FRUITS,
            "bowls": bowls / bowls.sum(axis=3, keepdims=True).clip(1),
            "taken": (tables["taken"][:, :, :size] + 1) / size,
            "mover": tables["seat"][:, None] == np.arange(size),
            "helping": tables["helping"],
            "number": tables["number"] / size,
        }

    def redraw(self, row: int, rng: np.random.Generator) -> None:
        self.moves[row] = hidden.redraw(self.tables[row], rng)
        for seat in range(self.size):
            players.forget(self.minds[row, seat], self.keys[row], self.deals.item(row), seat)

    def render(self, row: int, as_text: bool) -> Any:
        return (render.text if as_text else render.picture)(self.tables[row])


@kernel
def _choose(
    rows: Struct, choices: Struct, movers: Struct, actions: Struct, faulted: Struct
) -> None:
    for row in rows:
        actions[row] = max(choices[row], -1)
        faulted[row] = movers[row] < 0 and choices[row] != KEEP  # a lone diner has no choice


@inlined
def _tally(table: Struct, seat: int, seen: Struct, count: Struct) -> tuple[int, int]:
    """Add up the bowls that have reached a seat. Returns the last one's helping and number."""
    last = 0, -1
    for helping in range(2):
        count[helping] = 0
        for fruit in range(FRUITS):
            seen[helping, fruit] = 0
        for number in range(table.size if helping <= table.helping else 0):
            if rules.reached(table, helping, number, seat):
                last = helping, number
                count[helping] += 1
                for fruit in range(FRUITS):
                    seen[helping, fruit] += table.bowls[helping, number, fruit]
    return last


@kernel
def _observe(rows: Struct, tables: Struct, seats: Struct, out: Struct, masks: Struct) -> None:
    seen, count = np.empty((2, FRUITS), np.int64), np.empty(2, np.int64)
    bowl = np.empty(FRUITS, np.int64)
    for row in rows:
        table, seat = tables[row], seats[row]
        helping, number = _tally(table, seat, seen, count)
        for fruit in range(FRUITS):
            bowl[fruit] = table.bowls[helping, number, fruit] if number >= 0 else 0
        left = rules.left(table) if seat == table.seat else 0
        points, number = table.points[seat], max(number, 0)
        _encode(out[row], seat, table.size, points, bowl, helping, number, left, seen, count)
        masks[row, PASS] = seat == table.seat
        masks[row, KEEP] = seat == table.seat or table.seat < 0


@kernel
def _earned(rows: Struct, tables: Struct, seats: Struct, out: Struct) -> None:
    for row in rows:
        for learner in range(seats.shape[1]):
            out[row, learner] = rules.score(tables[row], seats[row, learner])
