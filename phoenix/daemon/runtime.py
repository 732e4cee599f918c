"""The daemon's runtime: jobs run on a few threads, and those with one key never side by side."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from phoenix.monitor import tokens
from phoenix.paths import Env
from phoenix.session import Job, Runtime


class DaemonRuntime(Runtime):
    read_seconds = job_seconds = 0.02

    def __init__(self) -> None:
        super().__init__()
        self._due: dict[str, tuple[float, Job]] = {}
        self._running: set[str] = set()
        self._changed = threading.Condition()
        self._pool = ThreadPoolExecutor(4, "job")  # more would only take turns, and each leaves memory behind
        threading.Thread(target=self._dispatch, name="jobs", daemon=True).start()

    def count_tokens(self, text: str, env: Env) -> int:
        return tokens.count(text, env, tokens.IN_DAEMON)

    def after_reply(self, key: str, job: Job, delay: float) -> None:
        self.in_background(key, job, delay)

    def in_background(self, key: str, job: Job, delay: float) -> bool:
        due = time.monotonic() + delay
        with self._changed:
            if key not in self._due or due < self._due[key][0]:
                self._due[key] = (due, job)
                self._changed.notify_all()
        return True

    def is_busy(self, seconds: float) -> bool:
        """Whether a job is running, or is due within so many seconds."""
        with self._changed:
            return bool(self._running) or any(due < time.monotonic() + seconds for due, _ in self._due.values())

    def wait(self, seconds: float) -> None:
        """Start nothing more, and give running jobs this long to finish."""
        with self._changed:
            self._due.clear()
            self._changed.wait_for(lambda: not self._running, seconds)

    def _dispatch(self) -> None:
        with self._changed:
            while True:
                ready = [(due, key) for key, (due, _) in self._due.items() if key not in self._running]
                due, key = min(ready, default=(None, ""))
                if due is None or due > time.monotonic():
                    self._changed.wait(due and due - time.monotonic())
                else:
                    self._running.add(key)
                    self._pool.submit(self._run, key, self._due.pop(key)[1])

    def _run(self, key: str, job: Job) -> None:
        try:
            job()
        finally:
            with self._changed:
                self._running.discard(key)
                self._changed.notify_all()
