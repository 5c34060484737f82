"""Games played one after another in each row of an engine: what every environment shares."""

import contextlib
import copy
import functools
import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from helpings import games
from helpings.core import deals, streams
from helpings.core.engine import OUTSIDER
from helpings.core.errors import UsageError, brief, unknown
from helpings.core.seat import Ints, named_parts
from helpings.rl.company import Company
from helpings.rl.seating import LEARNER, listed, rotation

type Observation = NDArray[np.float32]
type Mask = NDArray[np.int8]

METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 4}
_DEALS_A_ROW = 2**32  # rows that share a seed play deals this far apart


class Episodes:
    def __init__(
        self,
        game: str,
        count: int,
        /,
        size: int | None = None,
        company: Any = None,
        seat: int | Sequence[int] | str | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        chosen = games.load(game)
        if not chosen.learning:
            raise UsageError(f"{chosen.title} has no RL environments.")
        if render_mode not in (None, *METADATA["render_modes"]):
            raise unknown("render mode", render_mode, METADATA["render_modes"])
        self.render_mode, self.setting = render_mode, chosen.setting(size, **options)
        members = listed("company", chosen.baseline if company is None else company)
        self._seats, self._members = rotation(self.setting.size, len(members), seat)
        others = count * (self.setting.size - self._seats.shape[1])
        self.company = Company(chosen, members, others)
        self._lineups = np.array([*self.company.builtins, OUTSIDER], np.int8)[self._members]
        self.engine = engine = chosen.learning()(self.setting.spec, count)
        engine.copies[:] = self._seats.shape[1] == engine.size  # learners alone count as copies
        self._width = sum(map(math.prod, engine.layout.values()))

        self.rows = engine.rows
        self.seats = np.tile(self._seats[0], (count, 1))  # [row, learner]
        self.over = np.ones(count, bool)  # no game is under way
        self.holders = self.seats[:, 0].copy()  # the learner that must move, or that moved last
        self._places = np.zeros(count, np.int64)  # in the rotation
        self._seeded = np.zeros(count, bool)
        self._paid = np.zeros(self.seats.shape)
        self._earlier_moves = 0

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 1, (self._width,), np.float32)

    def state_space(self) -> spaces.Space[Any]:
        width = sum(math.prod(shape) for shape in self._state_layout.values())
        return spaces.Box(0, 1, (width,), np.float32)

    @functools.cached_property
    def _state_layout(self) -> dict[str, tuple[int, ...]]:
        return {name: part.shape[1:] for name, part in self.engine.state().items()}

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

    def start(self, rows: Ints, deal: Any = None) -> None:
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
        self.company.leave(rows)
        if deal is None:
            engine.reset(rows)
        else:
            engine.reset_to(rows, deals.given(deal))
        self._step(rows)

    def _step(self, rows: Ints) -> None:
        engine = self.engine
        engine.step(rows)
        if OUTSIDER in self.company.builtins:
            faulted = engine.faulted.copy()  # a learner answers only for its own
            self._let_company_move(rows)
            engine.faulted = faulted
        if self.seats.shape[1] > 1:
            self.holders = np.where(engine.movers < 0, self.holders, engine.movers)
        else:
            self.holders = self.seats[:, 0].copy()
        if self.render_mode == "human":
            for row in rows:
                self.render(row)

    def _let_company_move(self, rows: Ints) -> None:
        engine, choices = self.engine, np.zeros(len(self.rows), np.int64)
        while True:
            rows = rows[engine.movers[rows] >= 0]
            members = self._members[self._places[rows], engine.movers[rows]]
            rows, members = rows[members != LEARNER], members[members != LEARNER]
            if not len(rows):
                return
            for member in np.unique(members).tolist():
                own, policy = rows[members == member], self.company.members[member]
                if callable(policy):
                    observations, masks = self.observe(engine.movers, own)
                    actions = policy(observations[own], masks[own])
                    choices[own] = self.checked(actions, own.shape, "A policy must give")
                    engine.choose(own, choices)
                else:
                    self.company.move(member, engine, own)
            engine.step(rows)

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

    def checked(self, actions: Any, shape: tuple[int, ...], who: str = "step takes") -> Ints:
        """A number out of range is the player's fault. Anything else is the caller's mistake."""
        with contextlib.suppress(ValueError):  # a ragged list
            array = np.asarray(actions)
            if array.dtype.kind in "biu" and array.shape == shape:
                return array.astype(np.int64).reshape(-1)
        wanted = f"{shape[0]} whole numbers" if shape else "one whole number"
        raise UsageError(f"{who} {wanted}, not {brief(actions)}.")

    def observe(
        self, seats: Ints | None = None, rows: Ints | None = None
    ) -> tuple[Observation, Mask]:
        """New arrays. A finished game allows one action, so that a masked softmax stays finite."""
        observations = np.empty((len(self.rows), self._width), np.float32)
        masks = np.empty((len(self.rows), self.engine.choices), np.int8)
        seats, rows = self.holders if seats is None else seats, self.rows if rows is None else rows
        self.engine.encode(rows, seats, observations, masks)
        return observations, masks

    def state(self) -> Observation:
        if not self._seeded.all():
            raise UsageError("Call reset before state.")
        parts = [part.reshape(len(self.rows), -1) for part in self.engine.state().values()]
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def redraw(self, seed: int | None) -> None:
        """Also the deals to come, which are as hidden as the rest."""
        engine, seed = self.engine, streams.choose_seed(seed)
        rng, rows = np.random.default_rng(seed), self.rows[engine.movers >= 0]
        self.company.leave(rows)  # their points are about to change
        engine.keys[:] = rng.integers(2**63, size=engine.keys.shape)
        for row in rows.tolist():
            engine.redraw(row, rng)
        # The mover's own bowls and points are as they were, so it is owed what it was owed.
        owed = self._paid.copy()
        engine.earned(rows, self.seats, self._paid)
        np.copyto(self._paid, owed, where=self.seats == engine.movers[:, None])

    def results(self) -> dict[str, NDArray[np.float64]]:
        """Figures [row, learner] of the games that are over, and zeros for the rest."""
        figures = self.engine.scores(self.rows[self.over & (self.engine.movers < 0)], self.seats)
        return dict(zip(("score", "blind", "ceiling"), figures, strict=False))

    def split(self, observation: Any) -> dict[str, Any]:
        is_observation = observation.shape[-1] == self._width
        return named_parts(
            self.engine.layout if is_observation else self._state_layout, observation
        )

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
        """The named parts of an observation or a state, or of a batch: an array or a tensor."""
        return self._episodes.split(observation)

    @property
    def state_space(self) -> spaces.Space[Any]:
        """Of one game's state."""
        return self._episodes.state_space()

    def imagine(self, seed: int | None = None) -> Self:
        """A copy for search, with all that the seat to move cannot see drawn afresh."""
        twin = copy.deepcopy(self)
        twin._episodes.redraw(seed)
        return twin


def deal_in(options: dict[str, Any] | None, *others: str) -> Any:
    """The deal that the options of a `reset` name, if any."""
    for name in options or ():
        if name not in ("deal", *others):
            raise unknown("option of reset", name, ("deal", *others))
    return (options or {}).get("deal")
