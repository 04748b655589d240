"""Restores what was pickled. Stored pickles name these functions, so they must keep their names and arguments."""

import warnings
from functools import lru_cache

from . import _native
from ._native import Encoding, Game, State

VERSION = 3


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


def state(
    version: int,
    of: Game,
    seed: int,
    moves: list[str],
    luck: list[tuple[int, list[int] | None]],
    outcomes: list[list[int] | None] | None = None,
) -> State:
    """Version 3 added `outcomes`, for the set-up and the moves whose chance was given draw by draw."""
    _check(version)
    (first_seed, throw), (drawn, *later) = luck[0], outcomes or [None] * len(luck)
    unfit = ValueError(f"this release draws the chance of {of.name!r} otherwise than the one that pickled the state")
    restored = (
        of.start(first_seed, throw=throw) if drawn is None else _native.start_with_outcomes(of, first_seed, drawn)
    )
    if isinstance(restored, int):
        raise unfit
    for move, (seed_of_move, throw), drawn in zip(moves, luck[1:], later, strict=True):
        restored.seed = seed_of_move
        if drawn is None:
            restored.play(move, throw=throw)
        elif _native.play_with_outcomes(restored, move, drawn) is not None:
            raise unfit
    restored.seed = seed
    return restored


def encoding(
    version: int,
    of: Game,
    levels: int,
    spare: int,
    choices: "tuple[_native._View, _native._Actions, _native._Stacks]" = ("board", "grid", "planes"),
    digest: int | None = None,
) -> Encoding:
    """Version 2 added the last two arguments."""
    _check(version)
    restored = _encoding(of, levels, spare, *choices)
    if digest is not None and digest != restored._digest:
        message = f"this release numbers the actions of {of.name!r} otherwise than the one that pickled the encoding"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    elif digest is None and restored._needs_digest:
        message = f"this release may number the actions and facts of {of.name!r} otherwise than the one that pickled it"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return restored


@lru_cache(maxsize=8)
def _encoding(
    of: Game, levels: int, spare: int, view: "_native._View", actions: "_native._Actions", stacks: "_native._Stacks"
) -> Encoding:
    return Encoding(of, levels=levels, spare=spare, view=view, actions=actions, stacks=stacks)
