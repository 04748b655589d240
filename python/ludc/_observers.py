"""What OpenSpiel's players, and its public, are shown of a state."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pyspiel
from numpy.typing import NDArray

from . import _native
from ._native import Encoding

if TYPE_CHECKING:
    from .openspiel import SpielState

# A game whose information state would be larger has it only as a string.
MAX_TENSOR_SIZE = 1 << 20


def recall_shapes(encoding: Encoding, most_moves: int) -> dict[str, tuple[int, ...]]:
    """The parts of an information state's tensor. There are none if it would be too large."""
    shapes: dict[str, tuple[int, ...]] = {
        "observations": (most_moves + 1, *encoding.shape),
        "legal_actions": (most_moves + 1, encoding.action_count),
        "actions": (most_moves, encoding.action_count),
    }
    return shapes if sum(map(math.prod, shapes.values())) <= MAX_TENSOR_SIZE else {}


class Observer:
    """`tensor` is the parts in `dict`, one after another."""

    def __init__(self, encoding: Encoding, shapes: dict[str, tuple[int, ...]], *, is_public: bool) -> None:
        self._encoding = encoding
        self._is_public = is_public
        sizes = [math.prod(shape) for shape in shapes.values()]
        whole = np.zeros(sum(sizes), np.float32)
        parts = np.split(whole, np.cumsum(sizes)[:-1]) if shapes else []
        self.tensor = whole if shapes else None
        self.dict: dict[str, NDArray[np.float32]] = {
            name: part.reshape(shape) for (name, shape), part in zip(shapes.items(), parts, strict=True)
        }

    def set_from(self, state: "SpielState", player: int) -> None:
        if self.tensor is not None:
            self.tensor.fill(0)
            if state._is_set_up():
                self._fill(state, player)

    def _fill(self, state: "SpielState", player: int) -> None:
        self.dict["observation"][:] = self._encoding.observation(state.position, state._player(player))

    def string_from(self, state: "SpielState", player: int) -> str:
        if not state._is_set_up():
            return ""
        return _native.public_text(state.position) if self._is_public else state.position.text(state._player(player))


class RecallingObserver(Observer):
    def _fill(self, state: "SpielState", player: int) -> None:
        encoding, position = self._encoding, state.position.copy()
        known = {index for _, moves in _native.memories(position, player, 0) for index in moves}
        actions = [step.action for step in state.full_history() if step.player >= 0]
        for ply in reversed(range(len(position.moves_played()) + 1)):
            viewer = position.agents.index(player) + 1
            self.dict["observations"][ply] = encoding.observation(position, viewer)
            is_own = position.mover == viewer
            if is_own:
                self.dict["legal_actions"][ply] = encoding.mask(position)
            if ply in known:
                self.dict["actions"][ply, actions[ply] if is_own else self._first_alike(position, actions[ply])] = 1
            position.undo()

    def _first_alike(self, position: _native.State, action: int) -> int:
        """Only its player knows which of several moves that read alike was made."""
        readings = {legal: str(move).partition("#")[0] for legal, move in self._encoding.actions(position).items()}
        return min(legal for legal, reading in readings.items() if reading == readings[action])

    def string_from(self, state: "SpielState", player: int) -> str:
        if not self._encoding.game.has_secrets:
            return str(state.history_str())
        return state._recall(None if self._is_public else player)


def observer(encoding: Encoding, most_moves: int, kind: Any) -> Observer:
    """`kind` is an `IIGObservationType`, or None for a player's plain observation."""
    has_secrets = encoding.game.has_secrets
    private = kind.private_info if kind else pyspiel.PrivateInfoType.SINGLE_PLAYER
    if has_secrets and kind and (not kind.public_info or private == pyspiel.PrivateInfoType.ALL_PLAYERS):
        raise ValueError("an observer shows what is public, with or without one player's secrets")
    # An encoding shows a position to one player, so the public has only strings.
    is_public = has_secrets and private == pyspiel.PrivateInfoType.NONE
    if kind and kind.perfect_recall:
        return RecallingObserver(
            encoding, {} if is_public else recall_shapes(encoding, most_moves), is_public=is_public
        )
    return Observer(encoding, {} if is_public else {"observation": encoding.shape}, is_public=is_public)
