import os
import random
from functools import cache
from pathlib import Path

import ludc
import pytest

ROOT = Path(__file__).parents[2]
LIBRARY = Path(os.environ.get("LUDC_SHARED", ROOT.parent / "shared")) / "conformance" / "games"

# Among them are dice (Caravan), three players (ChineseCheckers), sowing, stacks, cards and a rulesheet.
OWN = [
    *(f"examples/{name}.lud" for name in ["TicTacToe", "Catchup", "Bridges", "Caravan", "ChineseCheckers"]),
    *(f"examples/{name}.lud" for name in ["Harvest", "Towers", "Tricks", "Lancers", "BarrelCheckers"]),
    str(min((ROOT / "examples" / "rulesheets").glob("*.hrf")).relative_to(ROOT)),
]
LUDII = [
    *["breakthrough", "hex", "amazons", "quarto", "nine-mens-morris", "fairkalah", "backgammon", "royal-game-of-ur"],
    *["connect-four", "andantino", "yavalade", "hackenbush"],
]
GAMES = [
    *OWN,
    *(pytest.param(name, marks=pytest.mark.skipif(not LIBRARY.is_dir(), reason="no library")) for name in LUDII),
]


@cache
def load(name):
    return ludc.load(ROOT / name if "." in name else LIBRARY / f"{name}.lud")


def example(name, **options):
    return ludc.compile(ludc.example(name), **options)


def demo(play, *, board="(square 3)", players=2, extra="", start="", end="(end (if (is Line 3) (result Mover Win)))"):
    equipment = f'(equipment {{(board {board}) (piece "Disc" Each) {extra}}})'
    return f'(game "Demo" (players {players}) {equipment}\n(rules {start} (play {play}) {end}))'


ADD = "(move Add (to (sites Empty)))"
LOOPS = demo('(move Add (to (sites Empty)) (then (while True (set Var "x" 1))))')


def played(game, moves):
    state = game.start()
    for move in moves.split():
        state.play(move)
    return state


def wander(state, plies, seed=0):
    chance = random.Random(seed)
    for _ in range(plies):
        if not state.is_over:
            state.play(chance.choice(state.legal_moves()))
    return state
