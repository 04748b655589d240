"""The process that checks and analyses one game for `evaluate`, and ends itself at its limits."""

import json
import os
import sys
import threading
import time
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn, TypedDict

from . import _native
from ._errors import Diagnostic

_WATCH_SECONDS = 0.005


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
    settings = job.settings
    status, error, diagnostics, analysis = _native.evaluate(
        ("game", job.text, settings["options"], None, job.subgames, None),
        games=settings["skilled_games"],
        iterations=settings["iterations"],
        seed=settings["seed"],
        max_length=settings["max_length"],
    )
    return verdict(status, error, diagnostics, json.loads(analysis) if analysis else None)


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
