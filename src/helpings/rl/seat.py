"""One learning seat among company, as a Gymnasium environment."""

from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from helpings.core.errors import UsageError
from helpings.rl.episodes import METADATA, Episodes, Extras, Mask, Observation, deal_in


class SeatEnv(Extras, gymnasium.Env[Observation, Any]):
    metadata = METADATA

    def __init__(self, game: str, **options: Any) -> None:
        self._episodes = Episodes(game, 1, **options)
        if self._episodes.seats.size > 1:
            raise UsageError("A Gymnasium environment has one learning seat. For more, use rl.env.")
        self.metadata = dict(METADATA)  # vector wrappers write to it
        self.render_mode = self._episodes.render_mode
        self.observation_space = self._episodes.observation_space()
        self.action_space = self._episodes.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        deal = deal_in(options)
        self._episodes.seed(self._episodes.rows, seed)
        super().reset(seed=None if seed is None else int(seed))
        self._episodes.start(self._episodes.rows, deal)
        return self._look(fault=False)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episodes = self._episodes
        if episodes.over[0]:
            raise ResetNeeded("No game is under way. Call reset first.")
        rewards, faults = episodes.play(episodes.rows, episodes.checked(action, ()))
        observation, info = self._look(faults.item())
        if episodes.over[0]:
            info |= {name: figure.item() for name, figure in episodes.results().items()}
        return observation, rewards.item(), episodes.over.item(), False, info

    def _look(self, fault: bool) -> tuple[Observation, dict[str, Any]]:
        observations, masks = self._episodes.observe()
        seat = self._episodes.seats.item()
        return observations[0], {"action_mask": masks[0], "seat": seat, "fault": fault}

    def action_masks(self) -> Mask:
        """The mask, where sb3-contrib looks for it."""
        return self._episodes.observe()[1].reshape(-1)

    def state(self) -> Observation:
        return self._episodes.state().reshape(-1)

    def close(self) -> None:
        self._episodes.company.close()

    def render(self) -> Any:
        return self._episodes.render(0)
