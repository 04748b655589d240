"""Plain data that the native module returns."""

from typing import NamedTuple

from ._native import Move


class Appraisal(NamedTuple):
    """What a computer player makes of one legal move."""

    move: Move
    worth: float | None
    """What the mover can expect after it, from 0 for a loss to 1 for a win. None if the search never came to it."""
    line: list[Move]
    """The moves that are expected to follow. With chance or secrets there are none."""


class Option(NamedTuple):
    """One of a game's options."""

    items: list[str]
    chosen: str


class Piece(NamedTuple):
    """One piece, or a pile of like pieces, on the board or in a hand."""

    site: str
    name: str
    owner: int | None
    """None if it is neutral or shared."""
    amount: int


class Totals(NamedTuple):
    """The outcome of a batch of playouts."""

    playouts: int
    plies: int
    wins: list[int]
    """The first player's come first."""
    draws: int
