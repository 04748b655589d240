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
from ._compiling import check, compile, example, load
from ._errors import CompileError, Diagnostic, Error, MoveError, RuleError
from ._native import Encoding, Game, Move, Player, State
from ._records import Option, Piece, Totals

__version__ = _native.VERSION

__all__ = [
    "CompileError",
    "Diagnostic",
    "Encoding",
    "Error",
    "Game",
    "Move",
    "MoveError",
    "Option",
    "Piece",
    "Player",
    "RuleError",
    "State",
    "Step",
    "Totals",
    "VectorEnv",
    "check",
    "compile",
    "evaluate",
    "example",
    "load",
]

# These are imported on first use, so that the command and each process of `evaluate` start quickly.
if _TYPE_CHECKING:
    from ._evaluation import evaluate
    from ._vector import Step, VectorEnv
else:

    def __getattr__(name: str) -> object:
        module = {"evaluate": "._evaluation", "Step": "._vector", "VectorEnv": "._vector"}.get(name)
        if module is None:
            raise AttributeError(f"module 'ludc' has no attribute {name!r}")
        return getattr(_import_module(module, __name__), name)

    def __dir__() -> list[str]:
        return __all__
