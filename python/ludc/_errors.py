"""Diagnostics, and the exceptions that carry them."""

from typing import Literal, NamedTuple


class Diagnostic(NamedTuple):
    """An error or a warning about a game's text. `ludc doc CODE` explains its code."""

    file: str
    severity: Literal["error", "warning"]
    code: str
    message: str
    line: int | None
    """From 1, as is the column. Both are None if it concerns the whole file."""
    column: int | None
    help: str | None
    rendered: str
    """As `ludc check` draws it, without colour."""

    def __str__(self) -> str:
        return self.rendered


class Error(Exception):
    """The base of ludc's exceptions."""


class _DiagnosedError(Error):
    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "".join(found.rendered for found in self.diagnostics if found.severity == "error").rstrip()


class CompileError(_DiagnosedError):
    """The game's text has mistakes. `diagnostics` lists them."""


class RuleError(_DiagnosedError):
    """A rule failed during play, as one that loops for ever does. `diagnostics` says which."""


class MoveError(Error, ValueError):
    """A move or an action is not legal."""
