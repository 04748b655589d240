"""The AlphaZero example, at a small size."""

import json
import os
import shlex
import subprocess
import sys

import pytest
from support import ROOT

FOLDER = ROOT / "python" / "examples" / "alphazero"
# On matrices this small, more threads only get in each other's way.
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=ENVIRONMENT, check=False)


def train(game, network, rounds):
    return python(FOLDER / "train.py", f"examples/{game}.lud", network, "--rounds", rounds, "--games", 64)


def match(game, network, games, simulations):
    agent = shlex.join([sys.executable, str(FOLDER / "agent.py"), str(network), f"--simulations={simulations}"])
    return python(
        "-m", "ludc", "match", f"examples/{game}.lud", f"program:{agent}", "random", "--games", games, "--json"
    )


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    path = tmp_path_factory.mktemp("alphazero") / "network.npz"
    assert "8 symmetries" in train("TicTacToe", path, rounds=15).stdout
    return path


def test_the_network_learns_to_play_with_no_help_from_the_search(network):
    # With one simulation the agent plays the move that the network likes best.
    outcome = json.loads(match("TicTacToe", network, games=100, simulations=1).stdout)
    assert outcome["wins"] >= 70 and outcome["losses"] <= 8


def test_the_agent_follows_a_game_with_dice(tmp_path):
    assert train("Caravan", tmp_path / "network.npz", rounds=1).returncode == 0
    outcome = json.loads(match("Caravan", tmp_path / "network.npz", games=2, simulations=4).stdout)
    assert not outcome["forfeits"]


def test_a_network_is_not_overwritten_or_used_for_another_game(network, tmp_path):
    assert "exists" in train("TicTacToe", network, rounds=1).stderr
    assert "secrets" in train("Tricks", tmp_path / "network.npz", rounds=1).stderr
    assert "trained on another game" in match("Bridges", network, games=1, simulations=1).stdout
