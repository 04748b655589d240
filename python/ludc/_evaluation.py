"""Checks and analyses many untrusted descriptions, each in a process of its own."""

import hashlib
import json
import math
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeAlias

from . import _native
from ._compiling import Options, is_file_name, items_of, name_of
from ._errors import CompileError
from ._isolation import isolated
from ._journal import Journal, Row, journal_at, new_row
from ._judging import RANDOM_MEASURES, Job, Settings, Verdict, verdict

Description: TypeAlias = str | os.PathLike[str]
Submit: TypeAlias = Callable[[Job], "Future[Verdict]"]

# Rows come in order, so this is how far the other workers can get ahead of a game that uses all its time.
JOBS_PER_WORKER = 64
RAY_RETRIES = 10
# Ludii's own limit for each player.
MOST_TURNS = 1_250


def evaluate(
    games: Iterable[Description] | Mapping[str, Description],
    *,
    output: str | os.PathLike[str] | None = None,
    seed: int = 0,
    skilled_games: int = 20,
    iterations: int = 100,
    max_length: int = 1_000,
    max_turns: int | None = None,
    random_games: int = 100,
    at_least: Mapping[str, float] | None = None,
    seconds: float = 20.0,
    memory_mb: int = 1_024,
    options: Options = (),
    workers: int | None = None,
    ray_address: str | None = None,
) -> Generator[Row, None, None]:
    """Yields one row for each game, in order. Nothing runs until the rows are asked for.

    A `str` is a game's text, and a `pathlib.Path` is a file. A mapping gives each game its `id`, which is otherwise its
    path or its index. Each game that compiles is played `random_games` times at random, which gives its `random`
    measures. It then gets its `concepts`, and `Game.analyze(games=skilled_games, iterations=iterations)`, which gives
    its `skilled` measures. It stops sooner if its random games last over `max_length` moves on average, or have a
    measure below that in `at_least`. With `max_turns`, every game is a draw after so many turns for each player.

    A game may use `seconds` of processor time and `memory_mb`. Its row keeps what was measured by then.

    Rows are also added to `output`, a line of JSON each. Games that already have a row there are not evaluated again.
    The work is done by `workers` local processes, by default one for each core, or else by the Ray cluster at
    `ray_address`.
    """
    if isinstance(games, str | bytes | os.PathLike):
        raise TypeError("games must be a list of games, not one game")
    settings = Settings(
        seed=_whole("seed", seed, 0, 2**64 - 1),
        skilled_games=_whole("skilled_games", skilled_games, 0, 100_000),
        iterations=_whole("iterations", iterations, 1, 2**63),
        max_length=_whole("max_length", max_length, 1, 2**63),
        seconds=float(seconds),
        memory_mb=_whole("memory_mb", memory_mb, 64, 2**40),
        options=items_of(options),
        max_turns=None if max_turns is None else _whole("max_turns", max_turns, 1, MOST_TURNS),
        random_games=_whole("random_games", random_games, 1, 1_000_000),
        at_least=_thresholds(at_least or {}),
    )
    if not 0 < settings["seconds"] <= 1e7:
        raise ValueError(f"seconds must be above 0 and at most 1e7, not {seconds}")
    if workers is not None and ray_address is not None:
        raise ValueError("give workers or ray_address, not both: a Ray cluster uses all its processors")
    if os.name != "posix":
        raise OSError("evaluate needs Linux or macOS to limit its processes")
    count = _cores() if workers is None else _whole("workers", workers, 1, 1_024)

    def rows() -> Generator[Row, None, None]:
        workforce = _ray(ray_address, settings["memory_mb"]) if ray_address else _local(count)
        with journal_at(output, settings) as journal, workforce as pool:
            yield from _in_order(_named(games), settings, journal, *pool)

    return rows()


def _whole(name: str, value: Any, least: int, most: int) -> int:
    if not hasattr(value, "__index__") or not least <= value <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def _thresholds(at_least: Mapping[str, float]) -> dict[str, float]:
    for name, least in at_least.items():
        if name not in RANDOM_MEASURES:
            raise ValueError(f"at_least takes {', '.join(RANDOM_MEASURES)}, and not {name!r}")
        if not math.isfinite(least):
            raise ValueError(f"at_least needs a finite number for {name}, not {least!r}")
    return {name: float(at_least[name]) for name in RANDOM_MEASURES if name in at_least}


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _named(games: Iterable[Description] | Mapping[str, Description]) -> Iterator[tuple[str, Description]]:
    if isinstance(games, Mapping):
        return ((str(name), game) for name, game in games.items())
    return ((name_of(game) if isinstance(game, os.PathLike) else str(at), game) for at, game in enumerate(games))


def _job(game: Description, settings: Settings) -> Job | Verdict:
    """Files are read here, so that the workers need not share them."""
    if isinstance(game, str) and is_file_name(game):
        return verdict("unreadable", "a str is the text of a game; give a file as a pathlib.Path")
    if isinstance(game, str):
        return Job(text=game.encode(errors="replace").decode(), subgames=[], settings=settings)
    if not isinstance(game, os.PathLike):
        return verdict("unreadable", f"a game is a str or a path, not {type(game).__name__}")
    try:
        text, subgames = _native.read(game)
    except OSError as error:
        return verdict("unreadable", error.strerror or str(error))
    except CompileError as error:
        return verdict("invalid", error.diagnostics[0].message, error.diagnostics)
    return Job(text=text, subgames=subgames, settings=settings)


def _in_order(
    games: Iterable[tuple[str, Description]], settings: Settings, journal: Journal, submit: Submit, workers: int
) -> Iterator[Row]:
    waiting: deque[tuple[str, str, Future[Verdict] | Verdict | None]] = deque()

    def is_ready() -> bool:
        return not isinstance(first := waiting[0][2], Future) or first.done()

    def take() -> Row:
        name, digest, outcome = waiting.popleft()
        if outcome is None:
            return journal.read(name, digest)
        return journal.add(
            new_row(name, digest, settings, outcome.result() if isinstance(outcome, Future) else outcome)
        )

    for name, game in games:
        job = _job(game, settings)
        digest = hashlib.sha256(
            json.dumps([job.text, job.subgames] if isinstance(job, Job) else job).encode()
        ).hexdigest()
        if journal.has(name, digest):
            waiting.append((name, digest, None))
        else:
            waiting.append((name, digest, submit(job) if isinstance(job, Job) else job))
        while waiting and (len(waiting) >= JOBS_PER_WORKER * workers or is_ready()):
            yield take()
    while waiting:
        yield take()


@contextmanager
def _local(workers: int) -> Iterator[tuple[Submit, int]]:
    stop, threads = threading.Event(), ThreadPoolExecutor(workers)
    try:
        yield lambda job: threads.submit(isolated, job, stop), workers
    finally:
        stop.set()
        threads.shutdown(cancel_futures=True)


@contextmanager
def _ray(address: str, memory_mb: int) -> Iterator[tuple[Submit, int]]:
    try:
        import ray
    except ImportError as error:
        raise ImportError("a ray_address needs `pip install ludc[ray]`") from error
    is_ours = not ray.is_initialized()
    if is_ours:
        ray.init(address=address, log_to_driver=False)
    task: Any = ray.remote(num_cpus=1, memory=memory_mb << 20, max_retries=RAY_RETRIES)(isolated)
    running: dict[Future[Verdict], Any] = {}

    def submit(job: Job) -> Future[Verdict]:
        reference = task.remote(job)
        future: Future[Verdict] = reference.future()
        running[future] = reference
        future.add_done_callback(running.pop)
        return future

    try:
        # Ray would keep a task that fits nowhere waiting for ever. With no worker yet, the cluster may be about to grow.
        nodes: list[dict[str, Any]] = ray.nodes()  # type: ignore[no-untyped-call]
        machines = [node["Resources"] for node in nodes if node["Alive"] and node["Resources"].get("CPU")]
        most_mb = max((int(machine.get("memory", 0)) >> 20 for machine in machines), default=memory_mb)
        if most_mb < memory_mb:
            raise ValueError(f"memory_mb is {memory_mb}, but no machine of the cluster offers over {most_mb} MB")
        yield submit, max(int(ray.cluster_resources().get("CPU", 1)), 1)
    finally:
        for reference in running.copy().values():
            ray.cancel(reference)
        if is_ours:
            ray.shutdown()
