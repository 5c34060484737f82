"""Many games with one learning seat each, stepped together in compiled code."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from helpings.core.errors import UsageError, unknown, whole
from helpings.rl.episodes import METADATA, Extras, Mask, Observation, for_one_learner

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
        **options: Any,
    ) -> None:
        self.num_envs = whole("The number of environments", num_envs, 1, 2**20)
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = [mode.value for mode in AutoresetMode]
            raise unknown("autoreset mode", autoreset_mode, modes) from None
        self._episodes = for_one_learner(game, self.num_envs, options)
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
        rows = episodes.rows[chosen]
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.num_envs:
                raise UsageError(f"Give one seed or a list of {self.num_envs}, not {len(seed)}.")
            for row in rows:
                episodes.seed(np.array([row]), seed[row])
        else:
            episodes.seed(rows, seed, offsets=rows)
            super().reset(seed=None if seed is None else int(seed))
        episodes.start(rows)
        self._was_reset = True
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
        waiting = episodes.rows[episodes.over]
        rewards, faults = episodes.play(episodes.rows[~episodes.over], actions)
        episodes.start(waiting)
        over = episodes.over.copy()
        observations, masks = episodes.observe()
        info = self._info(self._everyone, masks, faults)
        if over.any():
            results = {name: figures[:, 0] for name, figures in episodes.results().items()}
            if mode is AutoresetMode.SAME_STEP:
                info = self._start_again(over, observations, masks, faults, results)
            else:
                info |= _batched(over, **results)
        return observations, rewards[:, 0], over, ~self._everyone, info

    def _start_again(
        self, over: Flags, observations: Observation, masks: Mask, faults: Flags, results: Info
    ) -> Info:
        """Move what the finished games ended with into the info, and put new games in place."""
        rows = self._episodes.rows[over]
        final_obs = np.full(self.num_envs, None)
        final_obs[rows] = np.fromiter(observations[rows], object, len(rows))
        final_info = self._info(over, masks * over[:, None], faults & over)
        final_info |= _batched(over, **results)
        self._episodes.start(rows)
        self._episodes.observe_into(rows, observations, masks)
        info = self._info(self._everyone, masks, faults & ~over)
        return info | _batched(over, final_obs=final_obs, final_info=final_info)

    def _info(self, present: Flags, masks: Mask, faults: Flags) -> Info:
        seats = self._episodes.seats[:, 0] * present
        return _batched(present, action_mask=masks, seat=seats, fault=faults)

    def action_masks(self) -> Mask:
        return self._episodes.observe()[1]

    def render(self) -> Any:
        frames = tuple(self._episodes.render(row) for row in range(self.num_envs))
        return None if frames[0] is None else frames
