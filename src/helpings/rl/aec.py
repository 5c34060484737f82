"""A table of agents who move one at a time, as a PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from helpings.rl.episodes import METADATA, Episodes, Extras, deal_in


class TableEnv(Extras, AECEnv[str, dict[str, Any], Any]):
    def __init__(self, game: str, **options: Any) -> None:
        if options.get("company") is None and options.get("seat") is None:
            options["seat"] = "all"
        self._episodes = episodes = Episodes(game, 1, **options)
        self.metadata = {**METADATA, "name": f"{game}_v0", "is_parallelizable": False}
        self.render_mode = episodes.render_mode
        self.possible_agents = [f"player_{seat}" for seat in episodes.seats[0]]
        self._learners = {agent: i for i, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: episodes.action_space() for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=episodes.observation_space(),
                action_mask=spaces.Box(0, 1, (episodes.engine.choices,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        deal = deal_in(None if options == {"options": 1} else options)  # PettingZoo's own test
        self._episodes.seed(self._episodes.rows, seed)
        self._episodes.start(self._episodes.rows, deal)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        seats = self._episodes.seats[0].tolist()
        self.infos = {
            agent: {"seat": seats[i], "fault": False} for agent, i in self._learners.items()
        }
        self._agent_at = dict(zip(seats, self.agents, strict=True))
        self._select()

    def observe(self, agent: str) -> dict[str, Any]:
        observations, masks = self._episodes.observe(
            self._episodes.seats[0, [self._learners[agent]]]
        )
        return {"observation": observations[0], "action_mask": masks[0]}

    def step(self, action: Any) -> None:
        episodes, agent = self._episodes, self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        rewards, faults = episodes.play(episodes.rows, episodes.checked(action, ()))
        self._cumulative_rewards[agent] = 0.0
        self.rewards = dict(zip(self.agents, rewards[0].tolist(), strict=True))
        self._accumulate_rewards()
        self.infos = {**self.infos, agent: {**self.infos[agent], "fault": faults.item()}}
        if episodes.over[0]:
            self.terminations = dict.fromkeys(self.agents, True)
            results = episodes.results()
            for each, i in self._learners.items():
                final = {name: figures.item(i) for name, figures in results.items()}
                self.infos[each] = self.infos[each] | final
        self._select()

    def _select(self) -> None:
        self.agent_selection = self._agent_at.get(
            self._episodes.engine.movers.item(), self.agents[0]
        )

    def state(self) -> Any:
        return self._episodes.state()[0]

    def render(self) -> Any:
        return self._episodes.render(0)

    def close(self) -> None:
        self._episodes.company.close()
