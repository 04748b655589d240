"""Judges one game in a fresh process, so that nothing it does can touch another."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from ._judging import Job, Verdict, out_of_time, verdict

# A process may be killed from outside, which says nothing about its game.
ATTEMPTS = 3
_POLL_SECONDS = 0.1

# It needs only this package, and starts faster without the site's.
_START = "import sys; sys.path.append(sys.argv[1]); import ludc._judging; ludc._judging.main()"
_COMMAND = [sys.executable, "-I", "-S", "-c", _START, str(Path(__file__).parent.parent)]


def isolated(job: Job, stop: threading.Event | None = None) -> Verdict:
    for _ in range(ATTEMPTS):
        outcome = _attempt(job, stop or threading.Event())
        if outcome["status"] != "crashed":
            break
    return outcome


def _attempt(job: Job, stop: threading.Event) -> Verdict:
    # The process keeps its own limits. This deadline is for one that hangs without using the processor.
    deadline = time.monotonic() + 60 + 20 * job.settings["seconds"]
    with tempfile.TemporaryFile() as given:
        given.write(json.dumps(job).encode())
        given.seek(0)
        pipe = subprocess.PIPE
        with subprocess.Popen(_COMMAND, stdin=given, stdout=pipe, stderr=pipe, start_new_session=True) as process:
            try:
                while not stop.is_set() and time.monotonic() < deadline:
                    try:
                        return _outcome(*process.communicate(timeout=_POLL_SECONDS), process.returncode)
                    except subprocess.TimeoutExpired:
                        continue
            finally:
                process.kill()
    return out_of_time(job.settings)


def _outcome(printed: bytes, complaint: bytes, status: int) -> Verdict:
    if status != 0:
        last_words = complaint.decode(errors="replace").strip().splitlines()[-1:]
        return verdict("crashed", ": ".join([f"its process ended with status {status}", *last_words]))
    outcome: Verdict = json.loads(printed)
    return outcome
