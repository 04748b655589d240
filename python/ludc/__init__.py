"""Compiles games written in Ludii's description language, and plays them at native speed.

>>> import ludc
>>> state = ludc.compile(ludc.example("TicTacToe")).start()
>>> state.play("B2")
>>> len(state.legal_moves())
8
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import _native
from ._compiling import check, compile, example, load, parse
from ._errors import CompileError, Diagnostic, Error, MoveError, RuleError
from ._native import Encoding, Game, Move, Node, Player, Position, Prefix, State, Tree
from ._records import Appraisal, Option, Piece, Totals

__version__ = _native.VERSION

__all__ = [
    "Appraisal",
    "CompileError",
    "Diagnostic",
    "Encoding",
    "Error",
    "Forfeit",
    "Game",
    "Move",
    "MoveError",
    "Node",
    "Option",
    "Outcome",
    "Piece",
    "Player",
    "Position",
    "Prefix",
    "RuleError",
    "State",
    "Step",
    "Symmetry",
    "Tally",
    "Totals",
    "Tree",
    "VectorEnv",
    "check",
    "compile",
    "evaluate",
    "example",
    "load",
    "match",
    "parse",
]

# These are imported on first use, so that the command and each process of `evaluate` start quickly.
if _TYPE_CHECKING:
    from ._contest import Forfeit, Outcome, Tally, match
    from ._evaluation import evaluate
    from ._symmetry import Symmetry
    from ._vector import Step, VectorEnv
else:

    def __getattr__(name: str) -> object:
        modules = {
            "._contest": ("Forfeit", "Outcome", "Tally", "match"),
            "._evaluation": ("evaluate",),
            "._symmetry": ("Symmetry",),
            "._vector": ("Step", "VectorEnv"),
        }
        module = next((module for module, names in modules.items() if name in names), None)
        if module is None:
            raise AttributeError(f"module 'ludc' has no attribute {name!r}")
        return getattr(_import_module(module, __name__), name)

    def __dir__() -> list[str]:
        return __all__
