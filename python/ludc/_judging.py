"""The process that checks and analyses one game for `evaluate`, and ends itself at its limits."""

import json
import os
import sys
import threading
import time
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn, TypedDict

from ._compiling import check, compile
from ._errors import CompileError, Diagnostic, RuleError

_WATCH_SECONDS = 0.005
# Enough to tell an endless game, and few enough that one costs little.
_TRIAL_GAMES = 10


class Settings(TypedDict):
    seed: int
    skilled_games: int
    iterations: int
    max_length: int
    seconds: float
    memory_mb: int
    options: list[str]


class Job(NamedTuple):
    text: str
    subgames: list[str]
    settings: Settings


class Verdict(TypedDict):
    status: str
    error: str | None
    diagnostics: list[dict[str, Any]]
    analysis: dict[str, Any] | None


def verdict(
    status: str, error: str | None, diagnostics: Sequence[Diagnostic] = (), analysis: dict[str, Any] | None = None
) -> Verdict:
    return Verdict(
        status=status, error=error, diagnostics=[found._asdict() for found in diagnostics], analysis=analysis
    )


def out_of_time(settings: Settings) -> Verdict:
    return verdict("timeout", f"it passed the limit of {settings['seconds']:g} seconds")


def _judge(job: Job) -> Verdict:
    options, seed, max_length = job.settings["options"], job.settings["seed"], job.settings["max_length"]
    found = check(job.text, options=options, subgames=job.subgames)
    if errors := [each for each in found if each.severity == "error"]:
        return verdict("invalid", errors[0].message, found)
    try:
        game = compile(job.text, options=options, subgames=job.subgames)
        length = game.playouts(_TRIAL_GAMES, seed=seed).plies / _TRIAL_GAMES
        if length > max_length:
            return verdict("too_long", f"random games last {length:.0f} moves, and the limit is {max_length}", found)
        games, iterations = job.settings["skilled_games"], job.settings["iterations"]
        return verdict("ok", None, found, game.analyze(games=games, iterations=iterations, seed=seed, threads=1))
    except (CompileError, RuleError) as error:
        errors = [each for each in error.diagnostics if each.severity == "error"]
        return verdict("invalid" if isinstance(error, CompileError) else "fault", errors[0].message, found + errors)


def _peak_megabytes() -> float:
    if sys.platform == "linux":
        # There `getrusage` would count the parent's peak too.
        with open("/proc/self/status", "rb") as status:
            return next(int(line.split()[1]) for line in status if line.startswith(b"VmHWM")) / 2**10
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def _excess(settings: Settings) -> Verdict | None:
    """Address space cannot be the measure, because ludc reserves far more than it touches."""
    if _peak_megabytes() > settings["memory_mb"]:
        return verdict("memory", f"it passed the limit of {settings['memory_mb']} MB")
    return out_of_time(settings) if time.process_time() > settings["seconds"] else None


def main() -> NoReturn:
    job, parent, outcomes = Job(*json.load(sys.stdin)), os.getppid(), []
    judge = threading.Thread(target=lambda: outcomes.append(_judge(job)), daemon=True)
    judge.start()
    excess = None
    while judge.is_alive() and not excess and os.getppid() == parent:
        judge.join(_WATCH_SECONDS)
        excess = _excess(job.settings)
    if not excess and not outcomes:
        os._exit(1)
    print(json.dumps(excess or outcomes[0]), flush=True)
    # Native threads may still be running.
    os._exit(0)
