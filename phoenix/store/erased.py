"""Which sessions the user erased: an empty file for each, named by a digest, so that no rebuild or import undoes it."""

import os
from hashlib import sha256
from pathlib import Path

from phoenix.store.files import open_private


def _mark(home: Path, session_id: str) -> Path:
    return home / "erased" / sha256(session_id.encode("utf-8", "replace")).hexdigest()[:32]


def mark_erased(home: Path, session_id: str) -> None:
    os.close(open_private(_mark(home, session_id), os.O_CREAT | os.O_WRONLY))


def is_erased(home: Path, session_id: str) -> bool:
    return _mark(home, session_id).exists()
