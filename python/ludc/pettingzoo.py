"""Any game as a PettingZoo AEC environment. It needs `pip install ludc[pettingzoo]`."""

from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ._native import Encoding, Game
from ._vector import encoding_of

__all__ = ["Env"]

_LARGEST = 2.0**31


class Env(AECEnv):  # type: ignore[misc]
    """Agents are `player_0`, `player_1` and so on. Each observes a dict of `observation` and `action_mask`.

    `position` is the `ludc.State` of the game under way.
    """

    def __init__(self, game: Game | Encoding, render_mode: Literal["ansi", "human"] | None = None) -> None:
        super().__init__()
        self.encoding = encoding_of(game)
        self.metadata = {"name": self.encoding.game.name, "render_modes": ["ansi", "human"], "is_parallelizable": False}
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"the render mode is 'ansi', 'human' or None, not {render_mode!r}")
        self.render_mode = render_mode
        self.possible_agents = [f"player_{agent}" for agent in range(self.encoding.game.players)]
        self.action_spaces = {agent: self._new_action_space() for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}
        self._seeds = np.random.default_rng()

    def _new_action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self.encoding.action_count)

    def _new_observation_space(self) -> spaces.Space[Any]:
        planes = spaces.Box(-_LARGEST, _LARGEST, self.encoding.shape, np.float32)
        return spaces.Dict(observation=planes, action_mask=spaces.Box(0, 1, (self.encoding.action_count,), np.int8))

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        self.position = self.encoding.game.start(int(self._seeds.integers(1 << 63)))
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._arrive()

    def step(self, action: int | None) -> None:
        if self.position.is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is to move, so the action cannot be None")
        self.position.play(self.encoding.move(self.position, action))
        self._arrive()
        if self.render_mode == "human":
            self.render()

    def _arrive(self) -> None:
        self.rewards = dict(zip(self.possible_agents, self.position.rewards, strict=True))
        self.terminations = dict.fromkeys(self.possible_agents, self.position.is_over)
        self._accumulate_rewards()
        if self.position.mover is not None:
            self.agent_selection = self.possible_agents[self.position.agents[self.position.mover - 1]]

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        player = self.position.agents.index(self.possible_agents.index(agent)) + 1
        mask = self.encoding.mask(self.position) & (player == self.position.mover)
        return {"observation": self.encoding.observation(self.position, player), "action_mask": mask.astype(np.int8)}

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position)
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing that needs closing."""
