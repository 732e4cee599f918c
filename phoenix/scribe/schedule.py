"""When a session is due to be read, and the lock of its one worker. A waiting worker imports little more than this.

A due time is the time stamp of an empty file. Whoever sets one then looks for a worker, and a worker that has let go
of the lock looks for a due time once more, so none is missed.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal
from zlib import crc32

Reason = Literal["now", "later", "retry"]
_REASONS: tuple[Reason, ...] = ("now", "later", "retry")
_STALE = 7 * 86400  # seconds


def folder(home: Path) -> Path:
    """Return the folder of all the scribe's files."""
    return home / "run" / "scribe"


class Schedule:
    def __init__(self, home: Path, session_id: str) -> None:
        self._stem = f"{folder(home)}/session-{crc32(session_id.encode('utf-8', 'replace')):08x}"

    def set(self, reason: Reason, delay: float) -> None:
        """Make a reading due in `delay` seconds. Raises `FileNotFoundError` if there is no folder."""
        mark, due = f"{self._stem}.{reason}", time.time() + delay
        try:
            os.utime(mark, (due, due))
        except FileNotFoundError:
            draft = f"{mark}.{os.getpid()}"  # a new file would be due at once
            os.close(os.open(draft, os.O_CREAT | os.O_WRONLY, 0o600))
            os.utime(draft, (due, due))
            os.replace(draft, mark)

    def cancel(self, reason: Reason) -> None:
        with suppress(FileNotFoundError):
            os.unlink(f"{self._stem}.{reason}")

    def waits(self) -> dict[Reason, float]:
        """Return the seconds until each due time."""
        found: dict[Reason, float] = {}
        for reason in _REASONS:
            with suppress(FileNotFoundError):
                found[reason] = os.stat(f"{self._stem}.{reason}").st_mtime - time.time()
        return found

    def take_due(self) -> bool:
        """Take away the times that have come, and return whether any had."""
        due = [reason for reason, wait in self.waits().items() if wait <= 0]
        for reason in due:
            self.cancel(reason)
        return bool(due)

    def has_worker(self) -> bool:
        try:
            handle = os.open(f"{self._stem}.lock", os.O_RDWR)
        except (FileNotFoundError, PermissionError):  # Windows gives the second while it deletes the file
            return False
        try:
            return not _try_lock(handle)
        finally:
            os.close(handle)

    @contextmanager
    def as_worker(self) -> Iterator[int | None]:
        """Yield the descriptor of the session's lock, or None if another has it. Its file goes afterwards."""
        path = f"{self._stem}.lock"
        handle = os.open(path, os.O_CREAT | os.O_RDWR, 0o600)
        try:
            is_ours = _try_lock(handle) and _is_at(handle, path)
            yield handle if is_ours else None
            if is_ours and _is_at(handle, path):
                with suppress(OSError):
                    os.unlink(path)
        finally:
            os.close(handle)
            if sys.platform == "win32":  # which deletes a file only once nobody has it open
                with suppress(OSError):
                    os.unlink(path)


def sweep(home: Path) -> None:
    """Delete the files that killed workers, and wakes that no worker followed, left behind long ago."""
    for path in folder(home).glob("session-*"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _STALE:
                path.unlink()


def _is_at(handle: int, path: str) -> bool:
    try:
        return os.path.samestat(os.fstat(handle), os.stat(path))
    except FileNotFoundError:
        return False


def _try_lock(handle: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
