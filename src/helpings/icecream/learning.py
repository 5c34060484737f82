"""Ice Cream for the RL environments."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpings.core.jit import Struct, inlined, kernel
from helpings.core.learning import LearningEngine
from helpings.core.seat import Floats, Ints
from helpings.icecream import encoding, players, rules
from helpings.icecream.constants import (
    COLUMNS,
    DEPTH,
    HELPING,
    LENGTH,
    MAX_FLAVORS,
    PASS,
    TURNS,
    WIDTH,
)
from helpings.icecream.display import render
from helpings.icecream.engine import IceCreamEngine, legal

_encode = inlined(encoding.encode)


class IceCreamLearning(IceCreamEngine, LearningEngine):
    """A learner counts the seats on from its own."""

    def __init__(self, spec: Sequence[float], count: int = 1) -> None:
        super().__init__(spec, count)
        self.layout, self.choices = encoding.layout(self.size), encoding.actions(self.size)
        self._glimpse = np.zeros(1, rules.SIGHT)  # of a seat that does not hold the container

    def choose(self, rows: Ints, choices: Ints) -> None:
        _choose(rows, choices, self.movers, self.size, self.actions)

    def encode(self, rows: Ints, seats: Ints, out: NDArray[Any], masks: NDArray[Any]) -> None:
        _observe(rows, self.tables, self._glimpse, seats, out, masks)

    def earned(self, rows: Ints, seats: Ints, out: Floats) -> None:
        _earned(rows, self.tables, seats, out)

    def state(self) -> dict[str, NDArray[Any]]:
        tables, size, turns = self.tables, self.size, TURNS // self.size
        sight, container = tables["sight"], tables["container"].reshape(-1, LENGTH, WIDTH, DEPTH)
        is_left = np.arange(DEPTH) < sight["height"][..., None]
        return {
            "container": (container + np.float32(1)) * is_left / self.flavors,
            "points": tables["points"][:, :size] / self.flavors,
            "bowls": sight["bowls"][:, :size] / (HELPING * turns),
            "helpings": sight["helpings"][:, :size] / turns,
            "mover": sight["seat"][:, None] == np.arange(size),
            "room": sight["room"] / HELPING,
        }

    def redraw(self, row: int, rng: np.random.Generator) -> None:
        table, keys, number = self.tables[row], self.keys[row], self.deals.item(row)
        is_covered = (np.arange(1, DEPTH + 1) < table["sight"]["height"][..., None]).ravel()
        table["container"][is_covered] = rng.permutation(np.sort(table["container"][is_covered]))
        table["chance"]["state"] = rng.integers(2**63)
        for seat in range(self.size):
            players.forget(self.minds[row, seat], keys, number, seat)
            if seat != self.movers[row]:
                table["points"][seat, : self.flavors] = rng.permutation(self.flavors) + 1

    def render(self, row: int, as_text: bool) -> Any:
        return (render.text if as_text else render.picture)(self.tables[row])


@kernel
def _choose(rows: Struct, choices: Struct, movers: Struct, size: int, actions: Struct) -> None:
    for row in rows:
        actions[row] = min(max(choices[row], -1), PASS + size)
        if PASS <= actions[row] < PASS + size:
            actions[row] = PASS + (movers[row] + actions[row] - PASS) % size


@inlined
def _glimpse(sight: Struct, glimpse: Struct) -> None:
    """Those who wait see the finished turns, but neither the container nor the turn in hand."""
    for x in range(LENGTH):
        for y in range(WIDTH):
            glimpse.top[x, y] = -1
    for seat in range(sight.size):
        glimpse.helpings[seat] = sight.helpings[seat] - (seat == sight.seat)
        for flavor in range(MAX_FLAVORS):
            in_hand = sight.took[sight.turn, flavor] if seat == sight.seat else 0
            glimpse.bowls[seat, flavor] = sight.bowls[seat, flavor] - in_hand


@kernel
def _observe(
    rows: Struct, tables: Struct, glimpses: Struct, seats: Struct, out: Struct, masks: Struct
) -> None:
    spare, allowed = np.empty(COLUMNS, np.int8), np.empty(PASS + TURNS, np.int8)
    for row in rows:
        table, seat, mask = tables[row], seats[row], masks[row]
        sight = table.sight
        size, points = sight.size, table.points[seat, : sight.flavors]
        if seat == sight.seat:
            legal(sight, spare, allowed)
            for action in range(PASS):
                mask[action] = allowed[action] > 0
            for step in range(size):
                mask[PASS + step] = allowed[PASS + (seat + step) % size]
        else:
            mask[:] = 0
            mask[PASS] = sight.seat < 0
            _glimpse(sight, glimpses[0])
            sight = glimpses[0]
        top, height, room = sight.top.ravel(), sight.height.ravel(), sight.room
        _encode(out[row], seat, size, points, top, height, room, sight.bowls, sight.helpings)


@kernel
def _earned(rows: Struct, tables: Struct, seats: Struct, out: Struct) -> None:
    """The others' half is held back until the end, or it would give their tastes away."""
    final, own, others = np.empty(TURNS), np.empty(TURNS), np.empty(TURNS)
    for row in rows:
        rules.score(tables[row], final, own, others)
        for learner in range(seats.shape[1]):
            seat = seats[row, learner]
            out[row, learner] = final[seat] if tables[row].sight.seat < 0 else own[seat] / 2
