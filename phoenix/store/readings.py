"""A session's readings, one JSON line each. They were paid for and are in no transcript, so they are kept apart."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from phoenix.errors import NewerData
from phoenix.model.reading import VERSION, Reading
from phoenix.paths import signature
from phoenix.store.files import open_private, write_atomically
from phoenix.text import keep_latest


class ReadingFiles:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._cached: dict[Path, tuple[str, list[Reading]]] = {}

    def path(self, project: str, session_id: str) -> Path:
        name = sha256(session_id.encode()).hexdigest()[:32]
        return Path(f"{self._home}/projects/{project}/readings/{name}.jsonl")

    def read(self, project: str, session_id: str) -> list[Reading]:
        """Return the readings, oldest first. They are cached, so only read them. A torn line is passed over."""
        if not (current := signature(path := self.path(project, session_id))):
            return []
        if not (cached := self._cached.get(path)) or cached[0] != current:
            cached = self._cached[path] = (current, load(path))
            keep_latest(self._cached, 24)
        return cached[1]

    def append(self, project: str, session_id: str, reading: Reading) -> None:
        """Return once the reading is on the disk."""
        with open(self.path(project, session_id), "ab", opener=open_private) as file:
            file.write(f"\n{reading.model_dump_json()}\n".encode())
            file.flush()
            os.fsync(file.fileno())

    def delete(self, project: str, session_id: str) -> None:
        self.path(project, session_id).unlink(missing_ok=True)

    def paths(self) -> list[Path]:
        return list(self._home.glob("projects/*/readings/*.jsonl"))


def load(path: Path) -> list[Reading]:
    found = []
    for line in path.read_bytes().split(b"\n"):
        with suppress(ValueError, TypeError, AttributeError, RecursionError):
            if (data := json.loads(line)).get("version", VERSION) > VERSION:
                raise NewerData(path)
            found.append(Reading.model_validate(data))
    return found


def save(path: Path, readings: Iterable[Reading]) -> None:
    write_atomically(path, "".join(f"{reading.model_dump_json()}\n" for reading in readings))
