"""AlphaZero's tree search (PUCT), on many trees at once.

Each simulation adds one leaf to every tree. A `VectorEnv` plays the moves to all those leaves in one step, and one call
of the network judges them.
"""

from collections.abc import Callable
from typing import TypeAlias

import ludc
import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Indexes: TypeAlias = NDArray[np.intp]
Evaluator: TypeAlias = Callable[[Floats, NDArray[np.bool_]], tuple[Floats, Floats]]
"""Takes observations and masks. Gives each row's policy, and its value to the mover, from -1 to 1."""
Level: TypeAlias = tuple[Indexes, Indexes, Indexes]
"""The trees that go down so far, with the node that each is at and the action that it takes."""

EXPLORATION = 1.5
NOISE_SHARE = 0.25
NOISE_SHAPE = 0.5


class Search:
    """Simulation `s` makes node `s * trees + tree`, so the first nodes are the roots."""

    def __init__(self, encoding: ludc.Encoding, trees: int, simulations: int) -> None:
        self.env = ludc.VectorEnv(encoding, trees)
        self.trees, self.simulations, self.players = np.arange(trees), simulations, encoding.game.players
        nodes = trees * (simulations + 1)
        self.positions = np.empty(nodes, object)
        self.agents = np.zeros(nodes, np.intp)
        self.visits = np.zeros(nodes, np.float32)
        self.is_over = np.zeros(nodes, np.bool_)
        # These have a column for each action. A child is 0 until it is made.
        self.children = np.zeros((nodes, encoding.action_count), np.int32)
        self.means = np.zeros(self.children.shape, np.float32)
        self.bonuses = np.zeros(self.children.shape, np.float32)

    def run(
        self,
        roots: NDArray[np.object_] | list[ludc.State],
        evaluate: Evaluator,
        random: np.random.Generator,
        *,
        noisy: bool,
    ) -> Floats:
        """How each root's visits were shared among its actions. Noise makes self-play try other moves."""
        # The seed keeps the search from knowing the game's own dice.
        self.env.set(roots, seed=int(random.integers(2**63)))
        step = self.env.observe()
        priors, _ = evaluate(step.observations, step.masks)
        if noisy:
            noise = (random.gamma(NOISE_SHAPE, size=priors.shape) + 1e-9) * step.masks
            priors += NOISE_SHARE * (noise / noise.sum(axis=1, keepdims=True) - priors)
        self._add_nodes(0, step, priors)
        self.visits[self.trees] = 1
        for simulation in range(1, self.simulations + 1):
            path, parents, actions = self._descend()
            self.env.set(self.positions[parents])
            step = self.env.step(actions, out=step)
            priors, values = evaluate(step.observations, step.masks)
            self._add_nodes(simulation, step, priors)
            # The end of a game keeps the node that it was first given.
            known = self.children[parents, actions]
            self.children[parents, actions] = np.where(known > 0, known, simulation * len(self.trees) + self.trees)
            self._back_up(path, self._by_agent(step, values))
        children = self.children[self.trees]
        return (np.where(children > 0, self.visits[children], 0) / self.simulations).astype(np.float32)

    def _add_nodes(self, simulation: int, step: ludc.Step, priors: Floats) -> None:
        new = slice(simulation * len(self.trees), (simulation + 1) * len(self.trees))
        self.positions[new], self.agents[new], self.is_over[new] = self.env.get(), step.agents, step.ended
        self.visits[new], self.children[new], self.bonuses[new] = 0, 0, priors
        # An illegal action gets a mean so low that it is never chosen.
        np.multiply(~step.masks, np.float32(-1e9), out=self.means[new])

    def _descend(self) -> tuple[list[Level], Indexes, Indexes]:
        """The way down each tree, and the node and the action that it ends with."""
        path: list[Level] = []
        trees = nodes = self.trees
        parents, last_actions = np.empty_like(trees), np.empty_like(trees)
        while len(trees) > 0:
            scores = self.bonuses.take(nodes, axis=0)
            scores *= EXPLORATION * np.sqrt(self.visits[nodes, None])
            scores += self.means.take(nodes, axis=0)
            actions = scores.argmax(axis=1)
            path.append((trees, nodes, actions))
            parents[trees], last_actions[trees] = nodes, actions
            children = self.children[nodes, actions].astype(np.intp)
            goes_on = (children > 0) & ~self.is_over[children]
            trees, nodes = trees[goes_on], children[goes_on]
        return path, parents, last_actions

    def _by_agent(self, step: ludc.Step, values: Floats) -> Floats:
        """What each leaf is worth to each agent. The others share the mover's loss."""
        is_mover = step.agents[:, None] == np.arange(self.players)
        guessed = np.where(is_mover, values[:, None], -values[:, None] / max(self.players - 1, 1))
        return np.where(step.ended[:, None], step.rewards, guessed)

    def _back_up(self, path: list[Level], worths: Floats) -> None:
        self.visits[self.trees] += 1
        for trees, nodes, actions in path:
            # One flat index is quicker than a row and a column.
            edges = nodes * self.children.shape[1] + actions
            children = self.children.take(edges)
            visits = self.visits[children] + 1
            self.visits[children] = visits
            means = self.means.take(edges)
            self.means.put(edges, means + (worths[trees, self.agents[nodes]] - means) / visits)
            # This keeps it at the prior over one more than the visits.
            self.bonuses.put(edges, self.bonuses.take(edges) * visits / (visits + 1))
