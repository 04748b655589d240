"""From text or a file to a game."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from . import _native
from ._errors import Diagnostic
from ._native import Game, Tree

Options: TypeAlias = Mapping[str, str | int] | Sequence[str] | str
Backend: TypeAlias = Literal["vm", "jit"]


def items_of(options: Options) -> list[str]:
    if isinstance(options, Mapping):
        return [f"{name}/{item}" for name, item in options.items()]
    return [options] if isinstance(options, str) else list(options)


def is_file_name(text: str) -> bool:
    return text.endswith((".lud", ".hrf")) and "\n" not in text and not text.lstrip().startswith("(")


def _text(text: str) -> str:
    if isinstance(text, Tree):
        raise TypeError("expected the text of a game, which is a tree's .text")
    if not isinstance(text, str) or is_file_name(text):
        raise TypeError("expected the text of a game; ludc.load reads a file")
    return text


def compile(
    text: str,
    *,
    options: Options = (),
    ruleset: str | None = None,
    subgames: Sequence[str] = (),
    backend: Backend | None = None,
    file: str = "game",
) -> Game:
    """Compiles the text of a game, or raises `CompileError`.

    `options` is `{"Board Size": "7x7"}` or `["Board Size/7x7"]`. `subgames` holds the texts of the games that a match
    names. The back end is the JIT where there is one. `file` is what diagnostics call the text.
    """
    return _native.compile((file, _text(text), items_of(options), ruleset, subgames, backend))


def load(
    path: str | os.PathLike[str],
    *,
    options: Options = (),
    ruleset: str | None = None,
    backend: Backend | None = None,
) -> Game:
    """Compiles a `.lud` or `.hrf` file, in any encoding that the command reads. A match finds its games beside it."""
    text, subgames = _native.read(path)
    return compile(text, options=options, ruleset=ruleset, subgames=subgames, backend=backend, file=name_of(path))


def check(
    text: str,
    *,
    options: Options = (),
    ruleset: str | None = None,
    subgames: Sequence[str] = (),
    file: str = "game",
) -> list[Diagnostic]:
    """The errors and warnings that `ludc check` would report."""
    return _native.check((file, _text(text), items_of(options), ruleset, subgames, None))


def parse(text: str, *, options: Options = (), ruleset: str | None = None, file: str = "game") -> Tree:
    """The game as a tree, with its options and defines expanded. Raises `CompileError` unless it type-checks."""
    return _native.parse(file, _text(text), items_of(options), ruleset)


def example(name: str) -> str:
    """The text of one of the games that come with ludc, such as "Catchup"."""
    examples = dict(_native.examples())
    if name not in examples:
        raise ValueError(f"there is no example {name!r}; there are {', '.join(examples)}")
    return examples[name]


def name_of(path: str | os.PathLike[str]) -> str:
    """A path as text that can be printed, whatever its bytes are."""
    return os.fsencode(path).decode(errors="replace")
