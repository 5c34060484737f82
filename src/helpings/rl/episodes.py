"""Games played one after another in each row of an engine: what every environment shares."""

import contextlib
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from helpings import games
from helpings.core import streams
from helpings.core.errors import UsageError, brief, unknown
from helpings.core.seat import Ints, named_parts
from helpings.rl.seating import rotation

Observation: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.int8]

METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 4}
_DEALS_A_ROW = 2**32  # rows that share a seed play deals this far apart


class Episodes:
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
        chosen = games.load(game)
        if not chosen.learning:
            raise UsageError(f"{chosen.title} has no RL environments.")
        if render_mode not in (None, *METADATA["render_modes"]):
            raise unknown("render mode", render_mode, METADATA["render_modes"])
        self.render_mode, self.setting = render_mode, chosen.setting(size, **options)
        self._seats, self._lineups = rotation(chosen, self.setting.size, company, seat)
        self.engine = engine = chosen.learning()(self.setting.spec, count)
        engine.copies[:] = self._seats.shape[1] == engine.size  # learners alone count as copies
        self._width = sum(map(math.prod, engine.layout.values()))

        self.rows = engine.rows
        self.seats = np.tile(self._seats[0], (count, 1))  # [row, learner]
        self.over = np.ones(count, bool)  # no game is under way
        self._places = np.zeros(count, np.int64)  # in the rotation
        self._seeded = np.zeros(count, bool)
        self._paid = np.zeros(self.seats.shape)
        self._earlier_moves = 0

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 1, (self._width,), np.float32)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self.engine.choices)

    @property
    def moves(self) -> int:
        return self._earlier_moves + int(self.engine.moves.sum())

    def seed(self, rows: Ints, seed: int | None, offsets: Ints | int = 0) -> None:
        """Rewind to a seed's first deal. Without a seed, rows that have had one just carry on."""
        offsets = np.broadcast_to(offsets, rows.shape)
        if seed is None:
            rows, offsets = rows[~self._seeded[rows]], offsets[~self._seeded[rows]]
        if len(rows):
            keys = streams.keys(streams.choose_seed(seed), self.setting.spec)
            self.engine.keys[rows], self.engine.deals[rows] = keys, offsets * _DEALS_A_ROW - 1
            self._places[rows] = offsets + int(keys[streams.SEATS]) % len(self._seats)
            self._seeded[rows] = True

    def start(self, rows: Ints) -> None:
        """Deal the next games, and play up to a learner's move.

        A game in which no learner has a choice still waits for one step, which pays its score.
        """
        if not len(rows):
            return
        engine = self.engine
        self._earlier_moves += int(engine.moves[rows].sum())
        engine.deals[rows] += 1
        self._places[rows] = places = (self._places[rows] + 1) % len(self._seats)
        self.seats[rows], engine.lineups[rows] = self._seats[places], self._lineups[places]
        self._paid[rows], self.over[rows] = 0, False
        engine.reset(rows)
        self._step(rows)

    def _step(self, rows: Ints) -> None:
        self.engine.step(rows)
        if self.render_mode == "human":
            for row in rows:
                self.render(row)

    def play(
        self, rows: Ints, actions: NDArray[np.int64]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Play up to a learner's next move. Returns rewards [row, learner], and faults [row]."""
        engine, before = self.engine, self._paid.copy()
        engine.faulted = np.zeros(len(self.rows), bool)
        engine.choose(rows, actions)
        self._step(rows)
        engine.earned(rows, self.seats, self._paid)
        self.over[rows] = engine.movers[rows] < 0
        return self._paid - before, engine.faulted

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
        masks = np.empty((len(self.rows), self.engine.choices), np.int8)
        self.observe_into(self.rows, observations, masks, learner)
        return observations, masks

    def observe_into(self, rows: Ints, out: Observation, masks: Mask, learner: int = 0) -> None:
        self.engine.encode(rows, self.seats[:, learner].copy(), out, masks)

    def results(self) -> dict[str, NDArray[np.float64]]:
        """Figures [row, learner] of the games that are over, and zeros for the rest."""
        figures = self.engine.scores(self.rows[self.over], self.seats)
        return dict(zip(("score", "blind", "ceiling"), figures, strict=False))

    def split(self, observation: Any) -> dict[str, Any]:
        return named_parts(self.engine.layout, observation)

    def render(self, row: int) -> Any:
        if not self._seeded[row]:
            raise UsageError("Call reset before render.")
        if self.render_mode is None:
            return None
        if self.render_mode == "rgb_array":
            return np.array(self.engine.render(row, as_text=False))
        text = self.engine.render(row, as_text=True)
        return text if self.render_mode == "ansi" else print(text, end="\n\n")


class Extras:
    """What the three kinds of environment offer beyond their standard interfaces."""

    _episodes: Episodes

    @property
    def moves(self) -> int:
        """The moves of every seat, built-in ones too, since the environment was made."""
        return self._episodes.moves

    def split(self, observation: Any) -> dict[str, Any]:
        """The named parts of an observation, or of a batch of them: an array or a tensor."""
        return self._episodes.split(observation)


def for_one_learner(game: str, count: int, options: dict[str, Any]) -> Episodes:
    episodes = Episodes(game, count, **options)
    if episodes.seats.shape[1] > 1:
        raise UsageError("A Gymnasium environment has one learning seat. For more, use rl.env.")
    return episodes
