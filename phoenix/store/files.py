"""Private folders, atomic writes and locks."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from phoenix.errors import Busy

_WAIT_FOR_READERS = 1  # seconds


def private_folder(path: Path) -> Path:
    """Create the folder, and any missing above it, for the owner alone."""
    if not path.is_dir():
        if path.parent != path:  # a drive may be missing
            private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def open_private(path: Path | str, flags: int) -> int:
    """An `opener` for files that only the owner may read."""
    try:
        return os.open(path, flags, 0o600)
    except FileNotFoundError:
        private_folder(Path(path).parent)
        return os.open(path, flags, 0o600)


def write_atomically(path: Path, content: str | bytes, mode: int = 0o600) -> None:
    """Whenever the process dies, the file is either the old one or the new one."""
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}-{threading.get_native_id()}.tmp")
    try:
        with open(draft, "wb", opener=open_private) as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(mode)
        replace(draft, path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def replace(source: Path, target: Path) -> None:
    """Move a file over another. Windows refuses while a reader or a virus scanner has either open, so this waits."""
    deadline = time.monotonic() + _WAIT_FOR_READERS
    while True:
        try:
            return os.replace(source, target)
        except PermissionError as error:
            if sys.platform != "win32":
                raise
            if time.monotonic() > deadline:
                raise PermissionError(error.errno, "Open in another program, or read-only", str(target)) from None
        time.sleep(0.01)


def set_aside(path: Path) -> Path:
    """Move a damaged file to a name that nothing has and that nothing will write to."""
    number = 1
    while (target := path.with_name(f"{path.name}.damaged-{number}")).exists():
        number += 1
    replace(path, target)
    return target


@contextmanager
def try_lock(path: Path, timeout: float) -> Iterator[bool]:
    """Keep other processes out if the lock can be had in time, and yield whether it could.

    A stopped process must not stop a hook, so the caller goes on either way, and must then overwrite nothing.
    """
    with ExitStack() as stack:
        try:
            private_folder(path.parent)
            stack.enter_context(FileLock(path, timeout, mode=0o600, poll_interval=0.005))
            is_free = True
        except OSError as error:  # where no lock can be made, the write itself will say what is wrong
            is_free = not isinstance(error, TimeoutError)
        yield is_free


@contextmanager
def locked(path: Path, timeout: float) -> Iterator[None]:
    """Keep other processes out. Raises `Busy` if the lock cannot be had in time."""
    with try_lock(path, timeout) as is_free:
        if not is_free:
            raise Busy(f"Another Phoenix process holds {path}. Try again.")
        yield
