"""Restores what was pickled. Stored pickles name these functions, so they must keep their names and arguments."""

from functools import lru_cache

from . import _native
from ._native import Encoding, Game, State

VERSION = 1


def _check(version: int) -> None:
    if version > VERSION:
        raise ValueError(f"this was pickled in version {version} of the format, by a later ludc")


@lru_cache(maxsize=8)
def _compiled(recipe: "_native._Recipe") -> Game:
    """Keeps the latest games alive, so that a process which is sent one state at a time compiles once."""
    return _native.compile(recipe)


def game(version: int, recipe: "_native._Recipe") -> Game:
    _check(version)
    file, text, options, ruleset, subgames, backend = recipe
    return _compiled((file, text, tuple(options), ruleset, tuple(subgames), backend))


def state(version: int, of: Game, seed: int, moves: list[str], luck: list[tuple[int, list[int] | None]]) -> State:
    _check(version)
    restored = of.start(luck[0][0], throw=luck[0][1])
    for move, (seed_of_move, throw) in zip(moves, luck[1:], strict=True):
        restored.seed = seed_of_move
        restored.play(move, throw=throw)
    restored.seed = seed
    return restored


def encoding(version: int, of: Game, levels: int, spare: int) -> Encoding:
    _check(version)
    return _encoding(of, levels, spare)


@lru_cache(maxsize=8)
def _encoding(of: Game, levels: int, spare: int) -> Encoding:
    return Encoding(of, levels=levels, spare=spare)
