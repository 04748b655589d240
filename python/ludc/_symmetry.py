"""A symmetry of a game, as maps of NumPy arrays."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

_Scalar = TypeVar("_Scalar", bound=np.generic)


class Symmetry:
    """A rotation or a reflection that the rules are proved to keep. `Encoding.symmetries` lists them."""

    cells: NDArray[np.intp]
    """The image of each cell of a plane, counted along the rows."""
    actions: NDArray[np.intp]
    """The image of each action."""
    keeps_start: bool
    """Whether the first position is its own image."""

    def __init__(self, cells: Sequence[int], actions: Sequence[int], keeps_start: bool) -> None:
        self.cells, self.actions, self.keeps_start = np.array(cells, np.intp), np.array(actions, np.intp), keeps_start
        self._cell_sources, self._action_sources = np.argsort(self.cells), np.argsort(self.actions)

    def map_planes(self, planes: NDArray[_Scalar]) -> NDArray[_Scalar]:
        """The image of an observation, or of any array whose last two axes are the rows and the columns."""
        if planes.ndim < 2 or planes.shape[-2] * planes.shape[-1] != len(self.cells):
            raise ValueError(f"expected planes of {len(self.cells)} cells, and got shape {planes.shape}")
        flat = planes.reshape(*planes.shape[:-2], len(self.cells))
        return flat[..., self._cell_sources].reshape(planes.shape)

    def map_policy(self, policy: NDArray[_Scalar]) -> NDArray[_Scalar]:
        """The image of a policy or a mask, or of any array whose last axis is the actions."""
        if policy.shape[-1:] != self.actions.shape:
            raise ValueError(f"expected {len(self.actions)} actions, and got shape {policy.shape}")
        return policy[..., self._action_sources]

    def __repr__(self) -> str:
        moved = np.count_nonzero(self.cells != np.arange(len(self.cells)))
        return f"<ludc.Symmetry that moves {moved} of {len(self.cells)} cells>"
