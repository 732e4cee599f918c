"""Private folders, atomic writes and locks."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


def private_folder(path: Path) -> Path:
    """Create the folder, and any missing above it, for the owner alone."""
    if not path.is_dir():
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
        draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def set_aside(path: Path) -> Path:
    """Move a damaged file to a name that nothing has and that nothing will write to."""
    number = 1
    while (target := path.with_name(f"{path.name}.damaged-{number}")).exists():
        number += 1
    return path.rename(target)


def try_lock(descriptor: int) -> bool:
    """Take a lock that lasts until the file is closed or the process dies."""
    if sys.platform == "win32":
        return True
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def locked(path: Path, timeout: float) -> Iterator[None]:
    """Keep other processes out. After `timeout` seconds go ahead anyway: a stopped process must not stop us."""
    with ExitStack() as stack:
        with suppress(OSError):  # where no lock can be had, the write itself will say what is wrong
            stack.callback(os.close, descriptor := open_private(path, os.O_CREAT | os.O_RDWR))
            deadline = time.monotonic() + timeout
            while not try_lock(descriptor) and time.monotonic() < deadline:
                time.sleep(0.005)
        yield
