"""One learning seat among built-in players, as a Gymnasium environment."""

from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from helpings.rl.tables import METADATA, Face, Mask, Observation, for_one_learner


class SeatEnv(Face, gymnasium.Env[Observation, Any]):
    metadata = METADATA

    def __init__(self, game: str, **options: Any) -> None:
        self._tables = for_one_learner(game, 1, options)
        self.metadata = dict(METADATA)  # vector wrappers write to it
        self.render_mode = self._tables.render_mode
        self.observation_space = self._tables.observation_space()
        self.action_space = self._tables.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self._tables.seed(self._tables.rows, seed)
        super().reset(seed=None if seed is None else int(seed))
        self._tables.start(self._tables.rows)
        return self._look(fault=False)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        tables = self._tables
        if tables.over[0]:
            raise ResetNeeded("No game is under way. Call reset first.")
        rewards, faults = tables.play(tables.rows, tables.checked(action, ()))
        observation, info = self._look(faults.item())
        if tables.over[0]:
            info |= {name: figure.item() for name, figure in tables.results().items()}
        return observation, rewards.item(), tables.over.item(), False, info

    def _look(self, fault: bool) -> tuple[Observation, dict[str, Any]]:
        observations, masks = self._tables.observe()
        seat = self._tables.seats.item()
        return observations[0], {"action_mask": masks[0], "seat": seat, "fault": fault}

    def action_masks(self) -> Mask:
        """The mask, where sb3-contrib looks for it."""
        return self._tables.observe()[1].reshape(-1)

    def render(self) -> Any:
        return self._tables.render(0)
