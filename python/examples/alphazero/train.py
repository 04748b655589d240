"""Trains AlphaZero on a game with no secrets, by self-play. `agent.py` then plays with the network."""

import argparse
from collections import deque
from pathlib import Path
from typing import NamedTuple

import ludc
import numpy as np
from batched_mcts import Floats, Search
from network import Adam, Network, encoding_of
from numpy.typing import NDArray

MOVES_A_ROUND = 8
"""Of each game, between two spells of training."""
KEPT_ROUNDS = 12
BATCH = 256


class Example(NamedTuple):
    """A position of self-play, with what the search made of it."""

    observation: Floats
    mask: NDArray[np.bool_]
    policy: Floats
    agent: int


class SelfPlay:
    """Many games, which go on from one round to the next."""

    def __init__(self, encoding: ludc.Encoding, games: int, simulations: int, random: np.random.Generator) -> None:
        self.env, self.search = ludc.VectorEnv(encoding, games), Search(encoding, games, simulations)
        self.step, self.random = self.env.reset(int(random.integers(2**63))), random
        self.unfinished: list[list[Example]] = [[] for _ in range(games)]

    def play_a_move(self, network: Network) -> list[tuple[Example, float]]:
        """Gives the positions of the games that this ends, each with its mover's reward."""
        policies = self.search.run(self.env.get(), network.evaluate, self.random, noisy=True)
        rows = zip(self.step.observations, self.step.masks, policies, self.step.agents, strict=True)
        for examples, row in zip(self.unfinished, rows, strict=True):
            examples.append(Example(*row))
        # This draws each action in proportion to the square of its visits.
        self.step = self.env.step((policies**2 / self.random.exponential(size=policies.shape)).argmax(axis=1))
        finished = []
        for game in np.flatnonzero(self.step.ended):
            finished += [(example, self.step.rewards[game, example.agent]) for example in self.unfinished[game]]
            self.unfinished[game] = []
        return finished


def fit(
    network: Network,
    adam: Adam,
    examples: list[tuple[Example, float]],
    symmetries: list[ludc.Symmetry],
    random: np.random.Generator,
) -> float:
    """Goes through the examples once, with each batch turned by one of the game's symmetries. Gives the mean loss."""
    positions, rewards = zip(*examples, strict=True)
    observations, masks, policies, _ = map(np.array, zip(*positions, strict=True))
    values, losses = np.array(rewards, np.float32), []
    for batch in np.array_split(random.permutation(len(examples)), max(len(examples) // BATCH, 1)):
        turn = symmetries[random.integers(len(symmetries))]
        turned = turn.map_planes(observations[batch]), turn.map_policy(masks[batch]), turn.map_policy(policies[batch])
        loss, gradients = network.gradients(*turned, values[batch])
        adam.step(gradients)
        losses.append(loss)
    return float(np.mean(losses))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", type=Path, help="a .lud file")
    parser.add_argument("network", type=Path, help="a new file, to which the network is saved after each round")
    parser.add_argument("--option", action="append", default=[], help='such as "Board Size/5"')
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--games", type=int, default=256, help="how many are played at once")
    parser.add_argument("--simulations", type=int, default=32, help="for each move")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if given.network.exists():
        parser.error(f"{given.network} exists: remove it, or name another file")
    if not given.network.parent.is_dir():
        parser.error(f"there is no folder {given.network.parent}")
    if min(given.rounds, given.games, given.simulations) < 1:
        parser.error("--rounds, --games and --simulations must be at least 1")
    try:
        encoding = encoding_of(ludc.load(given.game, options=given.option))
    except (ludc.Error, OSError, ValueError) as error:
        parser.error(str(error))
    if encoding.game.has_secrets:
        parser.error("the game has secrets, and this search would see them")

    random, symmetries = np.random.default_rng(given.seed), encoding.symmetries(keep_start=False)
    print(f"{encoding}, {len(symmetries)} symmetries")
    network, self_play = Network.untrained(encoding, random), SelfPlay(encoding, given.games, given.simulations, random)
    adam = Adam(network.parameters)
    kept: deque[list[tuple[Example, float]]] = deque(maxlen=KEPT_ROUNDS)
    for number in range(1, given.rounds + 1):
        kept.append([example for _ in range(MOVES_A_ROUND) for example in self_play.play_a_move(network)])
        if examples := [example for of_round in kept for example in of_round]:
            loss = fit(network, adam, examples, symmetries, random)
            print(f"round {number}: loss {loss:.3f} on {len(examples)} positions", flush=True)
        else:
            print(f"round {number}: no game has ended lately, so nothing was learnt", flush=True)
        network.save(given.network)


if __name__ == "__main__":
    main()
