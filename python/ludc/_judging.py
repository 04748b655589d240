"""The process that checks and analyses one game for `evaluate`, and ends itself at its limits."""

import json
import os
import sys
import threading
import time
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, NoReturn, TypedDict

from . import _native
from ._errors import Diagnostic

_WATCH_SECONDS = 0.005
# Once its time is up, a game has this share of it again to sum up the games that were played.
_GRACE = 0.25

# Those that random games have, and by which a game can be rejected.
RANDOM_MEASURES = ("balance", "decisiveness", "completion", "agency", "coverage", "length", "branching")


class Settings(TypedDict):
    seed: int
    skilled_games: int
    iterations: int
    max_length: int
    seconds: float
    memory_mb: int
    options: list[str]
    max_turns: int | None
    random_games: int
    at_least: dict[str, float]


class Job(NamedTuple):
    text: str
    subgames: list[str]
    settings: Settings


class Verdict(TypedDict):
    status: str
    error: str | None
    diagnostics: list[dict[str, Any]]
    analysis: dict[str, Any] | None
    concepts: dict[str, float] | None
    random: dict[str, Any] | None
    skilled: dict[str, Any] | None


def verdict(status: str, error: str | None, diagnostics: Sequence[Diagnostic] = ()) -> Verdict:
    found = [diagnostic._asdict() for diagnostic in diagnostics]
    return Verdict(
        status=status, error=error, diagnostics=found, analysis=None, concepts=None, random=None, skilled=None
    )


def out_of_time(settings: Settings) -> Verdict:
    return verdict("timeout", f"it passed the limit of {settings['seconds']:g} seconds")


class Progress:
    """What the stages have found so far. The native code calls it from the judge's thread."""

    def __init__(self, at_least: dict[str, float]) -> None:
        self.is_late = False
        self._at_least = at_least
        self._found = verdict("", None)

    def checked(self, diagnostics: Sequence[Diagnostic]) -> None:
        self._found["diagnostics"] = [diagnostic._asdict() for diagnostic in diagnostics]

    def measured(self, stage: Literal["concepts", "random", "skilled"], numbers: str) -> None:
        self._found[stage] = json.loads(numbers)

    def objection(self, numbers: str) -> str | None:
        measures = json.loads(numbers)
        for name, least in self._at_least.items():
            if measures[name] < least:
                return f"in random games its {name} is {measures[name]:.3g}, which is below {least:g}"
        return None

    def ended_by(self, ending: Verdict) -> Verdict:
        return {**self._found, "status": ending["status"], "error": ending["error"], "analysis": ending["analysis"]}


def _judge(job: Job, progress: Progress) -> Verdict:
    settings = job.settings
    status, error, analysis = _native.evaluate(
        ("game", job.text, settings["options"], None, job.subgames, None),
        progress,
        games=settings["skilled_games"],
        iterations=settings["iterations"],
        seed=settings["seed"],
        max_length=settings["max_length"],
        random_games=settings["random_games"],
        max_turns=settings["max_turns"],
    )
    if status == "timeout":
        return out_of_time(settings)
    return {**verdict(status, error), "analysis": json.loads(analysis) if analysis else None}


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
    return out_of_time(settings) if time.process_time() > (1 + _GRACE) * settings["seconds"] else None


def main() -> NoReturn:
    job, parent, outcomes = Job(*json.load(sys.stdin)), os.getppid(), []
    progress = Progress(job.settings["at_least"])
    judge = threading.Thread(target=lambda: outcomes.append(_judge(job, progress)), daemon=True)
    judge.start()
    excess = None
    while judge.is_alive() and not excess and os.getppid() == parent:
        judge.join(_WATCH_SECONDS)
        progress.is_late = time.process_time() > job.settings["seconds"]
        excess = _excess(job.settings)
    if not excess and not outcomes:
        os._exit(1)
    print(json.dumps(progress.ended_by(excess or outcomes[0])), flush=True)
    # Native threads may still be running.
    os._exit(0)
