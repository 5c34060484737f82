"""A batch of games in progress: the one engine behind every kind of environment.

A game takes part through three modules of its package. `encoding` lays out observations and
actions, `render` draws a table, and `arena` has the kernels. Each kernel works on the given
`rows`, and every array that it is handed is indexed by row.
"""

import contextlib
import math
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from helpings import games
from helpings.core import streams
from helpings.core.errors import UsageError, unknown
from helpings.core.seat import brief, named_parts
from helpings.rl.seating import rota

Rows: TypeAlias = NDArray[np.int64]
Observation: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.int8]

METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 4}
_DEALS_A_ROW = 2**32  # rows that share a seed play deals this far apart


class Tables:
    def __init__(
        self,
        game: str,
        count: int,
        /,
        size: int | None = None,
        company: str | Sequence[str] | None = None,
        seat: int | Sequence[int] | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        rules = games.load(game)
        if render_mode not in (None, *METADATA["render_modes"]):
            raise unknown("render mode", render_mode, METADATA["render_modes"])
        self.render_mode = render_mode
        self.setting = rules.setting(rules.size if size is None else size, **options)
        self._package, size = rules.package, self.setting.size
        self._rota_seats, self._rota_builtins = rota(rules, size, company, seat)
        self._layout = self._module("encoding").layout(size)
        self._width = sum(map(math.prod, self._layout.values()))
        self.actions = self._module("encoding").actions(size)
        self._arena = self._module("arena").build(self.setting, count)

        self.rows = np.arange(count)
        self.seats = np.tile(self._rota_seats[0], (count, 1))  # [row, learner]
        self.movers = np.full(count, -1)  # the seat that must move, or -1
        self.over = np.ones(count, bool)  # no game is under way
        self.builtins = np.zeros((count, size), np.int8)
        self.keys = np.zeros((count, 3), np.uint64)
        self.deals = np.zeros(count, np.int64)  # the number of each row's deal
        self._lineups = np.zeros(count, np.int64)  # each row's place in the rota
        self._seeded = np.zeros(count, bool)
        self._paid = np.zeros(self.seats.shape)
        self._earlier_moves = 0

    def _module(self, name: str) -> ModuleType:
        """Looked up and not kept, so that an environment can be copied and pickled."""
        return import_module(f"{self._package}.{name}")

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 1, (self._width,), np.float32)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self.actions)

    @property
    def moves(self) -> int:
        return self._earlier_moves + int(self._module("arena").moves(self._arena, self.rows))

    def seed(self, rows: Rows, seed: int | None, offsets: Rows | int = 0) -> None:
        """Rewind to a seed's first deal. Without a seed, rows that have had one just carry on."""
        offsets = np.broadcast_to(offsets, rows.shape)
        if seed is None:
            rows, offsets = rows[~self._seeded[rows]], offsets[~self._seeded[rows]]
        if len(rows):
            self.keys[rows] = keys = streams.keys(streams.choose_seed(seed), self.setting.spec)
            self.deals[rows] = offsets * _DEALS_A_ROW - 1
            self._lineups[rows] = offsets + int(keys[streams.SEATS]) % len(self._rota_seats)
            self._seeded[rows] = True

    def start(self, rows: Rows) -> None:
        """Deal the next games, and play up to a learner's move.

        A game in which no learner has a choice still waits for one step, which pays its score.
        """
        if not len(rows):
            return
        arena = self._module("arena")
        self._earlier_moves += arena.moves(self._arena, rows)
        self.deals[rows] += 1
        self._lineups[rows] = lineups = (self._lineups[rows] + 1) % len(self._rota_seats)
        self.seats[rows] = self._rota_seats[lineups]
        self.builtins[rows] = self._rota_builtins[lineups]
        self._paid[rows], self.over[rows] = 0, False
        arena.start(self._arena, rows, self.keys, self.deals)
        self._play_on(rows)

    def _play_on(self, rows: Rows) -> None:
        self._module("arena").play_on(self._arena, rows, self.builtins, self.movers)
        if self.render_mode == "human":
            for row in rows:
                self.render(row)

    def play(
        self, rows: Rows, actions: NDArray[np.int64]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Play up to a learner's next move. Returns rewards [row, learner], and faults [row]."""
        arena, faults, before = self._module("arena"), np.zeros_like(self.over), self._paid.copy()
        arena.play(self._arena, rows, actions, faults)
        self._play_on(rows)
        arena.earned(self._arena, rows, self.seats, self._paid)
        self.over[rows] = self.movers[rows] < 0
        return self._paid - before, faults

    def checked(self, actions: Any, shape: tuple[int, ...]) -> NDArray[np.int64]:
        """A number out of range is the player's fault. Anything else is the caller's mistake."""
        with contextlib.suppress(ValueError):  # a ragged list
            array = np.asarray(actions)
            if array.dtype.kind in "biu" and array.shape == shape:
                return array.astype(np.int64).reshape(-1)
        wanted = f"{shape[0]} whole numbers" if shape else "one whole number"
        raise UsageError(f"step takes {wanted}, not {brief(actions)}.")

    def observe(self, learner: int = 0) -> tuple[Observation, Mask]:
        """New arrays. A finished game allows one action, so that a masked softmax stays finite."""
        observations = np.empty((len(self.rows), self._width), np.float32)
        masks = np.empty((len(self.rows), self.actions), np.int8)
        self.observe_into(self.rows, observations, masks, learner)
        return observations, masks

    def observe_into(self, rows: Rows, out: Observation, masks: Mask, learner: int = 0) -> None:
        seats = self.seats[:, learner].copy()
        self._module("arena").observe(self._arena, rows, seats, out, masks)

    def results(self) -> dict[str, NDArray[np.float64]]:
        """Figures [row, learner] of the games that are over, and zeros for the rest."""
        blind, ceiling = np.zeros((2, *self.seats.shape))
        self._module("arena").bounds(self._arena, self.rows[self.over], self.seats, blind, ceiling)
        return {"score": self._paid * self.over[:, None], "blind": blind, "ceiling": ceiling}

    def split(self, observation: Any) -> dict[str, Any]:
        return named_parts(self._layout, observation)

    def render(self, row: int) -> Any:
        if not self._seeded[row]:
            raise UsageError("Call reset before render.")
        if self.render_mode is None:
            return None
        render, table = self._module("render"), self._arena.tables[row]
        if self.render_mode == "human":
            print(render.text(table), end="\n\n")
            return None
        return render.text(table) if self.render_mode == "ansi" else np.array(render.picture(table))


class Face:
    """What the three kinds of environment offer beyond their standard interfaces."""

    _tables: Tables

    @property
    def moves(self) -> int:
        """The moves of every seat, built-in ones too, since the environment was made."""
        return self._tables.moves

    def split(self, observation: Any) -> dict[str, Any]:
        """The named parts of an observation, or of a batch of them: an array or a tensor."""
        return self._tables.split(observation)


def for_one_learner(game: str, count: int, options: dict[str, Any]) -> Tables:
    tables = Tables(game, count, **options)
    if tables.seats.shape[1] > 1:
        raise UsageError("A Gymnasium environment has one learning seat. For more, use rl.env.")
    return tables
