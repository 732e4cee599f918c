"""Background jobs on a few threads. Jobs with one key never run side by side."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from phoenix.lifecycle.keeper import Job


class Jobs:
    def __init__(self) -> None:
        self._waiting: dict[str, tuple[float, Job]] = {}
        self._running: set[str] = set()
        self._changed = threading.Condition()
        self._pool = ThreadPoolExecutor(32, "job")  # it starts a thread only when all others are busy
        threading.Thread(target=self._dispatch, name="jobs", daemon=True).start()

    def add(self, key: str, job: Job, delay: float = 0) -> None:
        due = time.monotonic() + delay
        with self._changed:
            if key not in self._waiting or due < self._waiting[key][0]:
                self._waiting[key] = (due, job)
                self._changed.notify_all()

    def wait(self, seconds: float) -> None:
        """Start nothing more, and give running jobs this long to finish."""
        with self._changed:
            self._waiting.clear()
            self._changed.wait_for(lambda: not self._running, seconds)

    def _dispatch(self) -> None:
        with self._changed:
            while True:
                ready = [(due, key) for key, (due, _) in self._waiting.items() if key not in self._running]
                due, key = min(ready, default=(None, ""))
                if due is None or due > time.monotonic():
                    self._changed.wait(due and due - time.monotonic())
                else:
                    self._running.add(key)
                    self._pool.submit(self._run, key, self._waiting.pop(key)[1])

    def _run(self, key: str, job: Job) -> None:
        try:
            job()
        finally:
            with self._changed:
                self._running.discard(key)
                self._changed.notify_all()
