"""The curation file: one JSON line for each thing that the user remembered, forgot or edited.

It is apart from SQLite, so that no damage to the store can cost a pin.
"""

import json
import os
from collections.abc import Callable
from pathlib import Path

from phoenix.errors import NewerData
from phoenix.model import Curation
from phoenix.model.curation import VERSION
from phoenix.paths import signature
from phoenix.store.erased import entry_name, mark_erased
from phoenix.store.files import locked, open_private, try_lock, write_atomically


class Curations:
    def __init__(self, home: Path) -> None:
        self.path = home / "curation.jsonl"
        self._lock = home / "run" / "curation.lock"
        self._cached: tuple[str, list[Curation]] = ("", [])

    def read(self) -> list[Curation]:
        """All entries, oldest first. A line that a crash tore is passed over."""
        if (current := signature(self.path)) != self._cached[0]:
            lines = self._lines() if current else []
            self._cached = (current, [entry for line in lines if (entry := self._parse(line))])
        return self._cached[1]

    def append(self, *entries: Curation) -> None:
        """Returns once the entries are on the disk."""
        with try_lock(self._lock, 5), open(self.path, "a+b", opener=open_private) as file:
            self.read()
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            start = "" if file.read(1) in (b"", b"\n") else "\n"
            file.write((start + "".join(f"{_line(entry)}\n" for entry in entries)).encode())
            file.flush()
            os.fsync(file.fileno())

    def record(self, *entries: Curation) -> None:
        """Append the entries as one change, which can be undone."""
        change = os.urandom(4).hex()
        self.append(*(entry.model_copy(update={"change": change}) for entry in entries))

    def erase(self, doomed: Callable[[Curation], bool]) -> None:
        self.rewrite(lambda entry: None if doomed(entry) else entry)

    def withdraw(self, doomed: Callable[[Curation], bool]) -> None:
        """Erase entries so that no export brings them back, and the next takes them from other machines too."""
        for entry in filter(doomed, self.read()):
            mark_erased(self.path.parent, entry_name(entry))
        self.erase(doomed)

    def rewrite(self, changed: Callable[[Curation], Curation | None]) -> None:
        """Replace each entry by what `changed` makes of it, or by nothing."""
        with locked(self._lock, 5):
            entries = filter(None, map(changed, self.read()))
            write_atomically(self.path, "".join(f"{_line(entry)}\n" for entry in entries))

    def _lines(self) -> list[str]:
        data = self.path.read_bytes()
        return data.decode(json.detect_encoding(data), "replace").split("\n")

    def _parse(self, line: str) -> Curation | None:
        try:
            data = json.loads(line)
            if data.get("version", 1) > VERSION:
                raise NewerData(self.path)
            return Curation.model_validate(data)
        except (ValueError, TypeError, AttributeError, RecursionError):
            return None


def _line(entry: Curation) -> str:
    return json.dumps({"version": entry.version} | entry.model_dump(exclude_defaults=True), ensure_ascii=False)
