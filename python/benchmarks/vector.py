"""Steps a second on one core, observations included: `VectorEnv` against OpenSpiel's own games driven from Python.

Both sides play uniformly random legal moves, and write the mover's observation as float32 at every step.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import ludc
import pyspiel
from open_spiel.python.observation import make_observation

ROUNDS = 9
ROUND_SECONDS = 0.3


def rate(play: Callable[[], int]) -> float:
    began, steps = time.process_time(), 0
    while time.process_time() - began < ROUND_SECONDS:
        steps += play()
    return steps / (time.process_time() - began)


def spiel(name: str, *, in_place: bool) -> Callable[[], int]:
    """With `in_place`, OpenSpiel writes into one array. Otherwise `observation_tensor` makes a list."""
    game = pyspiel.load_game(name)
    observe = make_observation(game).set_from

    def play() -> int:
        steps = 0
        for _ in range(20):
            state = game.new_initial_state()
            while (player := state.current_player()) >= 0:
                if in_place:
                    observe(state, player)
                else:
                    state.observation_tensor(player)
                state.apply_action(random.choice(state.legal_actions()))
                steps += 1
        return steps

    return play


def ours(path: Path, games: int, *, in_place: bool) -> Callable[[], int]:
    env = ludc.VectorEnv(ludc.load(path), games)
    first = env.reset()

    def play() -> int:
        env.step(env.sample(), out=first if in_place else None)
        return games

    return play


def main() -> None:
    here = Path(__file__).parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connect-four", type=Path, default=here / "ConnectFour.lud")
    parser.add_argument("--hex", type=Path, default=here / "Hex.lud", help="a description of 11x11 Hex")
    parser.add_argument("--games", type=int, default=1_024)
    given = parser.parse_args()
    print(f"{'game':20} {'observations':14} {'ludc':>12} {'OpenSpiel':>12} {'ratio':>6}")
    for name, path in [("connect_four", given.connect_four), ("hex(board_size=11)", given.hex)]:
        for in_place in (False, True):
            sides = ours(path, given.games, in_place=in_place), spiel(name, in_place=in_place)
            rounds = [(rate(sides[0]), rate(sides[1])) for _ in range(ROUNDS)]
            own, theirs = (statistics.median(side) for side in zip(*rounds, strict=True))
            ratio = statistics.median(own / theirs for own, theirs in rounds)
            print(f"{name:20} {'in place' if in_place else 'new':14} {own:12,.0f} {theirs:12,.0f} {ratio:6.1f}")


if __name__ == "__main__":
    main()
