"""Many games, stepped together in compiled code."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from helpings.core.errors import UsageError, unknown, whole
from helpings.rl.episodes import METADATA, Episodes, Extras, Mask, Observation, deal_in

Flags = NDArray[np.bool_]
Info = dict[str, Any]


def _batched(present: Flags, **values: Any) -> Info:
    """Gymnasium's form of info: beside each key, `_key` says which environments have it."""
    return values | {f"_{key}": present.copy() for key in values}


class VectorSeatEnv(Extras, VectorEnv[Observation, Any, Any]):
    def __init__(
        self,
        game: str,
        num_envs: int,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self.num_envs = whole("The number of environments", num_envs, 1, 2**20)
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = [mode.value for mode in AutoresetMode]
            raise unknown("autoreset mode", autoreset_mode, modes) from None
        if max_episode_steps is not None:
            whole("max_episode_steps", max_episode_steps, 1, 2**62)
        self._longest, self._steps = max_episode_steps or np.inf, np.zeros(self.num_envs, np.int64)
        self._episodes = Episodes(game, self.num_envs, **options)
        self._plays_all = isinstance(options.get("seat"), str)
        if self._episodes.seats.shape[1] > 1 and not self._plays_all:
            raise UsageError('A batch has one learning seat, or seat="all". Else use rl.env.')
        self._everyone = np.ones(self.num_envs, bool)
        self._was_reset = False
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        self.render_mode = self._episodes.render_mode
        self.single_observation_space = self._episodes.observation_space()
        self.single_action_space = self._episodes.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """One seed gives each environment deals of its own. A list seeds each as if alone."""
        episodes, chosen = self._episodes, self._chosen((options or {}).get("reset_mask"))
        rows, deal = episodes.rows[chosen], deal_in(options, "reset_mask")
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.num_envs:
                raise UsageError(f"Give one seed or a list of {self.num_envs}, not {len(seed)}.")
            for row in rows:
                episodes.seed(np.array([row]), seed[row])
        else:
            episodes.seed(rows, seed, offsets=rows)
            super().reset(seed=None if seed is None else int(seed))
        episodes.start(rows, deal)
        self._was_reset, self._steps[rows] = True, 0
        observations, masks = episodes.observe()
        return observations, self._info(self._everyone, masks, ~self._everyone)

    def _chosen(self, reset_mask: Any) -> Flags:
        if reset_mask is None:
            return self._everyone
        chosen = np.asarray(reset_mask)
        if chosen.dtype != bool or chosen.shape != (self.num_envs,):
            raise UsageError(f"The reset_mask must be an array of {self.num_envs} booleans.")
        if not (self._was_reset or chosen.all()):
            raise ResetNeeded("The first reset must be of every environment.")
        return chosen

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        episodes, mode = self._episodes, self.autoreset_mode
        if not self._was_reset or (mode is AutoresetMode.DISABLED and episodes.over.any()):
            raise ResetNeeded("An environment has no game under way. Call reset first.")
        actions = episodes.checked(actions, (self.num_envs,))
        waiting, movers = episodes.rows[episodes.over], episodes.holders
        self._steps += ~episodes.over
        rewards, faults = episodes.play(episodes.rows[~episodes.over], actions)
        episodes.start(waiting)
        finished = episodes.over.copy()
        truncated = self._steps >= self._longest
        episodes.over |= truncated
        self._steps[over := finished | truncated] = 0
        observations, masks = episodes.observe()
        info, results = self._info(self._everyone, masks, faults), {}
        if finished.any():
            learners = slice(None) if self._plays_all else 0
            figures = {name: each[:, learners] for name, each in episodes.results().items()}
            results = _batched(finished, **figures)
        if mode is AutoresetMode.SAME_STEP and over.any():
            info = self._start_again(over, observations, masks, faults, results)
        else:
            info |= results
        if self._plays_all:
            info |= _batched(self._everyone, rewards=rewards)
        own = rewards[episodes.rows, movers] if self._plays_all else rewards[:, 0]
        return observations, own, finished, truncated, info

    def _start_again(
        self, over: Flags, observations: Observation, masks: Mask, faults: Flags, results: Info
    ) -> Info:
        """Move what the finished games ended with into the info, and put new games in place."""
        episodes, rows = self._episodes, self._episodes.rows[over]
        final_obs = np.full(self.num_envs, None)
        final_obs[rows] = np.fromiter(observations[rows], object, len(rows))
        final_info = self._info(over, masks * over[:, None], faults & over) | results
        episodes.start(rows)
        episodes.engine.encode(rows, episodes.holders, observations, masks)
        info = self._info(self._everyone, masks, faults & ~over)
        return info | _batched(over, final_obs=final_obs, final_info=final_info)

    def _info(self, present: Flags, masks: Mask, faults: Flags) -> Info:
        seats = self._episodes.holders * present
        return _batched(present, action_mask=masks, seat=seats, fault=faults)

    def state(self) -> Observation:
        return self._episodes.state()

    def close_extras(self, **kwargs: Any) -> None:
        self._episodes.company.close()

    def action_masks(self) -> Mask:
        return self._episodes.observe()[1]

    def render(self) -> Any:
        frames = tuple(self._episodes.render(row) for row in range(self.num_envs))
        return None if frames[0] is None else frames
