"""Plain data that the native module returns."""

from typing import NamedTuple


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
