"""Many games, stepped together in Rust."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Encoding, Fleet, Game

MAX_STEP_BYTES = 1 << 32


class Step(NamedTuple):
    """Where each game stands. Every array has one row for each game."""

    observations: NDArray[np.float32]
    """What the player to move sees."""
    masks: NDArray[np.bool_]
    """True for each legal action."""
    agents: NDArray[np.int64]
    """Who is to move, from 0."""
    rewards: NDArray[np.float32]
    """By agent. They are zero unless the step ended a game."""
    ended: NDArray[np.bool_]
    """Whether it did. The observation, the mask and the agent are then those of the next game."""


def encoding_of(game: Game | Encoding) -> Encoding:
    return game if isinstance(game, Encoding) else Encoding(game)


def _arrays(step: Step) -> tuple[NDArray[Any], ...]:
    return step.observations, step.masks.view(np.uint8), step.agents, step.rewards, step.ended


class VectorEnv:
    """Steps many games of one kind, with the GIL released. The number of threads does not change the results."""

    def __init__(self, game: Game | Encoding, games: int, *, threads: int = 1) -> None:
        self.encoding = encoding_of(game)
        self.games = games
        shape, actions, players = self.encoding.shape, self.encoding.action_count, self.encoding.game.players
        self._shapes = [(games, *shape), (games, actions), (games,), (games, players), (games,)]
        size = games * (4 * math.prod(shape) + actions)
        if size > MAX_STEP_BYTES:
            raise ValueError(f"one step would take {size} bytes, and the limit is {MAX_STEP_BYTES}: use fewer games")
        self._fleet = Fleet(self.encoding, games, threads)

    def reset(self, seed: int = 0) -> Step:
        """Begins every game afresh. The seed decides all chance, that of `sample` too."""
        step = self._new_step()
        self._fleet.reset(seed, _arrays(step))
        return step

    def step(self, actions: ArrayLike, *, out: Step | None = None) -> Step:
        """Plays an action in each game. If one is not legal, it raises `MoveError` and plays none.

        It returns new arrays, unless `out` gives it an earlier step's to write over, which is faster.
        """
        chosen = np.asarray(actions)
        if chosen.shape != (self.games,) or chosen.dtype.kind not in "iu":
            raise ValueError(f"expected {self.games} integers, and got {chosen.dtype} of shape {chosen.shape}")
        if out is None:
            out = self._new_step()
        elif [array.shape for array in out] != self._shapes or not all(array.flags.carray for array in out):
            raise ValueError("out must be a step of this environment")
        self._fleet.step(chosen.astype(np.int64), _arrays(out))
        return out

    def sample(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game."""
        return self._fleet.sample()

    def seeds(self) -> list[int]:
        """For each game under way, the seed with which `Game.start` gives the same chance."""
        return self._fleet.seeds()

    def _new_step(self) -> Step:
        observations, masks, agents, rewards, ended = self._shapes
        return Step(
            np.empty(observations, np.float32),
            np.zeros(masks, np.bool_),
            np.empty(agents, np.int64),
            np.empty(rewards, np.float32),
            np.zeros(ended, np.bool_),
        )
