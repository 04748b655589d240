"""Matches between agents."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import NamedTuple

from . import _native
from ._native import Game, Move, Player, State

Chooser = Callable[[State], Move | str]


class Tally(NamedTuple):
    """How the first agent of a match did in some games."""

    wins: int
    draws: int
    losses: int


class Forfeit(NamedTuple):
    """A game that an agent lost by raising an exception, stalling or moving illegally."""

    game: int
    """Which game it was, from 1."""
    by_first: bool
    reason: str


class Outcome(NamedTuple):
    """The result of a match."""

    total: Tally
    by_seat: list[Tally]
    """By the seat that the first agent started in."""
    forfeits: list[Forfeit]
    """These are among the wins and losses too."""


def match(
    game: Game,
    first: Player | Chooser,
    second: Player | Chooser,
    *,
    games: int = 100,
    seed: int = 0,
    most_moves: int | None = None,
    patience: float | None = None,
) -> Outcome:
    """Plays games in which the first agent takes each seat in turn, and the second takes all the others.

    An agent is a `Player`, or a function that is given a copy of the state and returns a move or its text. A function
    that takes over `patience` seconds for a move forfeits. A game is drawn after `most_moves`.
    """
    if patience is not None and not patience > 0:
        raise ValueError("patience must be above 0")
    choosers = [_chooser(agent, patience) for agent in (first, second)]
    by_seat, forfeits = _native.play_match(game, choosers, games, seed, most_moves)
    total = Tally(*map(sum, zip(*by_seat, strict=True)))
    return Outcome(total, [Tally(*tally) for tally in by_seat], [Forfeit(*forfeit) for forfeit in forfeits])


def _chooser(agent: Player | Chooser, patience: float | None) -> Chooser:
    if isinstance(agent, Player):
        return agent.choose
    if not callable(agent):
        raise TypeError("an agent is a ludc.Player, or a function from a state to a move")
    return agent if patience is None else lambda state: _within(patience, agent, state)


def _within(patience: float, agent: Chooser, state: State) -> Move | str:
    """Python cannot stop a thread, so one that stalls is left behind. An executor would wait for it at exit."""
    answer: Future[Move | str] = Future()

    def ask() -> None:
        try:
            answer.set_result(agent(state))
        except BaseException as error:  # noqa: BLE001
            answer.set_exception(error)

    thread = Thread(target=ask, daemon=True)
    thread.start()
    thread.join(patience)
    if not answer.done():
        raise TimeoutError(f"it took over {patience} s to move")
    return answer.result()
