"""Many games, stepped together in Rust."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Encoding, Fleet, Game, Position, State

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
        self._threads = threads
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
        out = self._checked(out)
        self._fleet.step(chosen.astype(np.int64), _arrays(out))
        return out

    def sample(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game."""
        return self._fleet.sample()

    def seeds(self) -> list[int]:
        """For each game under way, the seed with which `Game.start` gives the same chance."""
        return self._fleet.seeds()

    def get(self, at: ArrayLike | None = None) -> NDArray[np.object_]:
        """The `Position` of each game, or of those whose indexes are given. Later steps do not change them."""
        return self._fleet.get(self._indexes(at))

    def set(
        self, positions: Iterable[Position | State], at: ArrayLike | None = None, *, seed: int | None = None
    ) -> None:
        """Puts each game, or those whose indexes are given, in a position. If one cannot be, none is.

        Each rolls the dice that its original would. With a `seed` it rolls others, so a search cannot foresee them.
        """
        given = positions.tolist() if isinstance(positions, np.ndarray) else list(positions)
        indexes = self._indexes(at)
        if len(given) != len(indexes):
            raise ValueError(f"expected {len(indexes)} positions, and got {len(given)}")
        self._fleet.set(given, indexes, seed)

    def observe(self, *, out: Step | None = None) -> Step:
        """Where each game stands, as after a step that ended none. It plays nothing."""
        out = self._checked(out)
        self._fleet.observe(_arrays(out))
        return out

    def clone(self) -> "VectorEnv":
        """An environment that goes on by itself, with the same positions and the same chance."""
        copy = VectorEnv(self.encoding, self.games, threads=self._threads)
        copy._fleet.copy_from(self._fleet)
        return copy

    def __copy__(self) -> "VectorEnv":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "VectorEnv":
        return self.clone()

    def _indexes(self, at: ArrayLike | None) -> NDArray[np.uintp]:
        if at is None:
            return np.arange(self.games, dtype=np.uintp)
        given = np.asarray(at)
        if given.ndim != 1 or (given.size > 0 and (given.dtype.kind not in "iu" or given.min() < 0)):
            raise ValueError(f"at must be a list of integers from 0 to {self.games - 1}")
        return given.astype(np.uintp)

    def _checked(self, out: Step | None) -> Step:
        if out is None:
            return self._new_step()
        if [array.shape for array in out] != self._shapes or not all(array.flags.carray for array in out):
            raise ValueError("out must be a step of this environment")
        return out

    def _new_step(self) -> Step:
        observations, masks, agents, rewards, ended = self._shapes
        return Step(
            np.empty(observations, np.float32),
            np.zeros(masks, np.bool_),
            np.empty(agents, np.int64),
            np.empty(rewards, np.float32),
            np.zeros(ended, np.bool_),
        )
