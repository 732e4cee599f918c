"""Daemon or no daemon. Whoever makes the `SessionManager` chooses; other code only says when its work is to be done."""

from collections.abc import Callable

from phoenix.monitor import tokens
from phoenix.paths import Env

Job = Callable[[], object]


class Runtime:
    """A process that ends with its hook or command. The daemon has a subclass."""

    read_seconds = 0.15  # that a tick may spend on a transcript's backlog
    job_seconds = 0.08  # that a job may take before it lets others in

    def __init__(self) -> None:
        self._waiting: dict[str, Job] = {}

    def after_reply(self, key: str, job: Job, delay: float) -> None:
        """Do a job once the reply is ready. Waiting jobs with one key are one job."""
        self._waiting.setdefault(key, job)

    def in_background(self, key: str, job: Job, delay: float) -> bool:
        """Do a job that nobody waits for, and return True; or return False where there is no background."""
        return False

    def finish(self) -> None:
        """Do the jobs that are left for after the reply."""
        while self._waiting:
            self._waiting.pop(next(iter(self._waiting)))()

    def count_tokens(self, text: str, env: Env) -> int:
        """A short-lived process has no time to load the vocabulary."""
        return tokens.estimate(text)
