"""Plays with a network from `train.py`. It speaks the engine protocol, so it can take a seat in `ludc match`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import ludc
import numpy as np
from batched_mcts import Search
from network import Network, encoding_of


class Agent:
    """Follows one game after another of one kind."""

    def __init__(self, game: ludc.Game, network: Path, simulations: int) -> None:
        self.encoding = encoding_of(game)
        self.network, self.search = Network.load(network, self.encoding), Search(self.encoding, 1, simulations)
        self.random = np.random.default_rng(0)
        self.state: ludc.State | None = None

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["op"] == "reset":
            self.state = self.encoding.game.start(throw=request.get("dice"))
            return {}
        if self.state is None:
            raise ValueError("this agent must be told the moves, so it cannot play with secrets or shuffles")
        legal = self.state.legal_moves()
        if request["op"] == "play":
            self.state.play(legal[request["move"]], throw=request.get("dice"))
            return {}
        [policy] = self.search.run([self.state], self.network.evaluate, self.random, noisy=False)
        return {"move": legal.index(self.encoding.move(self.state, policy.argmax()))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", type=Path)
    parser.add_argument("--simulations", type=int, default=100, help="for each move, however long that takes")
    given = parser.parse_args()
    if given.simulations < 1:
        parser.error("--simulations must be at least 1")
    try:
        loading = json.loads(input())
        game = ludc.load(loading["file"], options=loading["options"], ruleset=loading["ruleset"])
        agent = Agent(game, given.network, given.simulations)
        print("{}", flush=True)
        for line in sys.stdin:
            print(json.dumps(agent.answer(json.loads(line))), flush=True)
    except (ludc.Error, OSError, ValueError) as error:
        print(json.dumps({"error": str(error)}), flush=True)


if __name__ == "__main__":
    main()
