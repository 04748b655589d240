"""What a search that is written in Python pays, in processor time on one core.

Each cost is also given in random playouts of the same game, which are timed in turns with it.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import ludc
import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "examples" / "alphazero"))

from batched_mcts import Floats, Search

ROUNDS = 9
PLAYOUTS = 20_000
SIMULATIONS = 64

Work = Callable[[], int]
"""Does something some times, and says how many."""


def microseconds(work: Work) -> float:
    began = time.thread_time()
    count = work()
    return (time.thread_time() - began) * 1e6 / count


def single_playouts(state: ludc.State) -> Work:
    def work() -> int:
        for seed in range(PLAYOUTS):
            state.playouts(1, seed=seed)
        return PLAYOUTS

    return work


def middle_games(encoding: ludc.Encoding, trees: int) -> ludc.VectorEnv:
    env = ludc.VectorEnv(encoding, trees)
    env.reset()
    for _ in range(20):
        env.step(env.sample())
    return env


def bare_leaves(env: ludc.VectorEnv) -> Work:
    """All that ludc does for a leaf: to set the parent, play the move, observe the result, and keep its position."""
    parents, actions, step = env.get(), env.sample(), env.observe()

    def work() -> int:
        kept = []
        for _ in range(SIMULATIONS):
            env.set(parents)
            env.step(actions, out=step)
            kept.append(env.get())
        return SIMULATIONS * env.games

    return work


def searched_leaves(env: ludc.VectorEnv) -> Work:
    """The AlphaZero example's whole search. Policies and values that were drawn beforehand stand in for the network."""
    roots, search, random = env.get(), Search(env.encoding, env.games, SIMULATIONS), np.random.default_rng(0)
    policies = random.dirichlet([0.3] * env.encoding.action_count, (SIMULATIONS, env.games)).astype(np.float32)
    values = random.uniform(-0.3, 0.3, (SIMULATIONS, env.games)).astype(np.float32)

    def evaluate(_observations: Floats, _masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        drawn = random.integers(SIMULATIONS)
        return policies[drawn], values[drawn]

    def work() -> int:
        search.run(roots, evaluate, random, noisy=False)
        return SIMULATIONS * env.games

    return work


def observed_states(encoding: ludc.Encoding, count: int) -> Work:
    states = [encoding.game.start(seed) for seed in range(count)]
    return lambda: sum(len(encoding.observe(states)[0]) for _ in range(SIMULATIONS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", type=Path, default=HERE / "Hex.lud")
    parser.add_argument("--trees", type=int, default=512)
    given = parser.parse_args()
    encoding = ludc.Encoding(ludc.load(given.game), view="mover", actions="distinct")
    start = encoding.game.start()
    works = {
        "State.playouts(1)": single_playouts(start),
        "a leaf: set, step and get": bare_leaves(middle_games(encoding, given.trees)),
        "a leaf of the whole search": searched_leaves(middle_games(encoding, given.trees)),
        "a state of Encoding.observe": observed_states(encoding, given.trees),
    }
    print(f"{'':28} {'µs':>6} {'playout, µs':>12} {'ratio':>6}")
    for name, work in works.items():
        rounds = [(microseconds(work), microseconds(lambda: start.playouts(PLAYOUTS).playouts)) for _ in range(ROUNDS)]
        cost, playout = (statistics.median(side) for side in zip(*rounds, strict=True))
        print(f"{name:28} {cost:6.2f} {playout:12.2f} {statistics.median(own / other for own, other in rounds):6.2f}")


if __name__ == "__main__":
    main()
