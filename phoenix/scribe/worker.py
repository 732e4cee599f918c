"""The detached worker of one session: waits until a reading is due, has it done, and leaves when none is.

Each reading is a process of its own, so that only this small one stays in memory through a pause.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from phoenix.paths import python_running
from phoenix.scribe.schedule import Schedule, sweep

_LOOK_EVERY = 0.25  # seconds
_AFTER_A_KILL = 5  # seconds
_TRIES = 4  # after so many failed readings, the next is left to a later wake


def main() -> None:
    _, home, session_id = sys.argv[1:]
    os.umask(0o077)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))
    with suppress(FileNotFoundError):  # the data folder was deleted
        serve(Schedule(Path(home), session_id), python_running("phoenix.scribe.attempt", *sys.argv[1:]))
        sweep(Path(home))


def serve(due: Schedule, attempt: list[str]) -> None:
    """Run the command `attempt` whenever a reading is due, unless the session has a worker already."""
    while due.waits():
        with due.as_worker() as lock:
            if lock is not None:
                _work(due, attempt, lock)
        if lock is None and due.has_worker():
            return


def _work(due: Schedule, attempt: list[str], lock: int) -> None:
    failures = 0
    while waits := due.waits():
        if not due.take_due():
            time.sleep(max(min(*waits.values(), _LOOK_EVERY), 0))
            continue
        status = _run(attempt, lock)
        failures += status != 0
        if failures == _TRIES:
            failures = 0
            due.cancel("retry")
        elif status < 0:
            due.set("retry", _AFTER_A_KILL)


def _run(attempt: list[str], lock: int) -> int:
    """Return the exit status of one reading. It shares the lock, which so outlasts a worker that is killed."""
    with subprocess.Popen(attempt, pass_fds=() if sys.platform == "win32" else (lock,)) as process:
        try:
            return process.wait()
        finally:
            process.terminate()
