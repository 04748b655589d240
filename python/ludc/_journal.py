"""The output file of `evaluate`. Its rows are a stored format: fields may be added, but none may change."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeAlias

from ._judging import Settings, Verdict

Row: TypeAlias = dict[str, Any]

FORMAT = "ludc evaluation"
VERSION = 1

# The settings that the first rows of this version do not name, each with the value that gives what those rows hold.
_ADDED_SETTINGS: dict[str, object] = {"max_turns": None, "random_games": 100, "at_least": {}}

_OPENING = json.dumps({"format": FORMAT})[:-1].encode()
_MAX_ROW_BYTES = 1 << 26


def new_row(name: str, digest: str, settings: Settings, verdict: Verdict) -> Row:
    return {"format": FORMAT, "version": VERSION, "id": name, "digest": digest, "settings": dict(settings), **verdict}


@contextmanager
def journal_at(path: str | os.PathLike[str] | None, settings: Settings) -> Iterator["Journal"]:
    """With no path it keeps no rows."""
    import fcntl

    if path is None:
        yield Journal(None, settings)
        return
    with open(path, "a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OSError(f"another run is writing to {path}") from None
        yield Journal(file, settings)


class Journal:
    """Rows are only ever added, so an interruption can damage nothing but the last line."""

    def __init__(self, file: IO[bytes] | None, settings: Settings) -> None:
        self._file = file
        self._settings = settings
        self._offsets: dict[tuple[str, str], int] = {}
        if file:
            self._index(file)

    def _index(self, file: IO[bytes]) -> None:
        file.seek(0)
        offset = 0
        for number, line in enumerate(iter(lambda: file.readline(_MAX_ROW_BYTES), b""), 1):
            try:
                self._offsets[self._key(line)] = offset
            except ValueError as error:
                is_torn = not line.endswith(b"\n") and line[: len(_OPENING)] == _OPENING[: len(line)]
                if not (isinstance(error, json.JSONDecodeError) and is_torn and len(line) < _MAX_ROW_BYTES):
                    reason = "it is not JSON" if isinstance(error, json.JSONDecodeError | UnicodeError) else error
                    raise ValueError(f"{file.name}, line {number}: {reason}. Choose another output file.") from None
                file.truncate(offset)
            else:
                file.write(b"" if line.endswith(b"\n") else b"\n")
            offset += len(line)

    def _key(self, line: bytes) -> tuple[str, str]:
        match json.loads(line):
            case {"format": "ludc evaluation", "version": int(version)} if version > VERSION:
                raise ValueError(f"it is in version {version} of the format, from a later ludc")
            case {"format": "ludc evaluation", "id": str(name), "digest": str(digest), "settings": dict(stored)}:
                stored = {**_ADDED_SETTINGS, **stored}
                for setting, value in self._settings.items():
                    if stored.get(setting) != value:
                        raise ValueError(f"it was made with {setting}={stored.get(setting)!r}, and not {value!r}")
                return name, digest
        raise ValueError("it is not a row of ludc.evaluate")

    def has(self, name: str, digest: str) -> bool:
        return (name, digest) in self._offsets

    def read(self, name: str, digest: str) -> Row:
        assert self._file
        self._file.seek(self._offsets[name, digest])
        row: Row = json.loads(self._file.readline())
        return row

    def add(self, row: Row) -> Row:
        if self._file:
            self._file.write(json.dumps(row).encode() + b"\n")
            self._file.flush()
        return row
