"""Asks the worker about meaning. Whoever cannot wait for it gets None, and goes on with keywords."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from phoenix import settings
from phoenix.errors import UserError
from phoenix.memory import model
from phoenix.memory.records import Reach
from phoenix.paths import HOOKS, NO_WINDOW, Env, python_running, system_variables

LONG_TIMEOUT = 120  # seconds
_LONGEST_IDLE = 300
_LEAN = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}


@dataclass(frozen=True, slots=True)
class Nearness:
    cosine: float  # of the memory itself
    score: float  # with its message and its exchange


class EmbeddingClient:
    """The owner's end of one worker, which is started when it is needed. Safe to share between threads."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._lock = threading.Lock()
        self._worker: Popen[bytes] | None = None
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._owed = 0  # answers that nobody waited for
        self._ready = False

    @property
    def ready(self) -> bool:
        """Whether the model is loaded."""
        return self._ready and self._worker is not None and self._worker.poll() is None

    def near(
        self, env: Env, text: str, keywords: dict[str, float], reach: Reach, also: list[int], limit: int, wait: float
    ) -> dict[int, Nearness] | None:
        """The `limit` memories nearest the text, and those of `also` that have a vector, by id."""
        found = self._ask(
            env, wait, do="near", text=text, keywords=keywords, reach=astuple(reach), also=also, limit=limit
        )
        return None if found is None else {memory: Nearness(cosine, score) for memory, cosine, score in found}

    def compare(self, env: Env, pairs: list[tuple[str, str]], wait: float) -> list[float] | None:
        """The cosine of each pair of texts."""
        cosines: list[float] | None = self._ask(env, wait, do="compare", pairs=pairs)
        return cosines

    def fill(self, env: Env, seconds: float) -> int:
        """Embed new memories for about so long. Returns how many still wait; without the model, none do."""
        return int(self._ask(env, LONG_TIMEOUT, do="fill", seconds=seconds) or 0)

    def _ask(self, env: Env, wait: float, **request: object) -> Any:
        """Raises `UserError` if the model is there and cannot be run."""
        deadline = time.monotonic() + wait
        if not self._lock.acquire(timeout=wait):
            return None
        try:
            if not (self._worker and self._worker.poll() is None) and not self._start(env):
                return None
            assert self._worker and self._worker.stdin
            while self._owed:
                self._receive(deadline)
            with suppress(OSError):  # it has left, and its answer will be empty
                self._worker.stdin.write(json.dumps(request).encode() + b"\n")
            self._owed = 1
            return self._receive(deadline)["result"]
        except Empty:
            return None
        except ValueError:
            loaded = self._ready
            self.close()
            if loaded:  # it left, being idle, just as it was asked
                return None
            raise UserError(
                f"The embedding model in {(model.files(env) or [Path()])[0].parent} could not be loaded, so recall "
                "works on keywords only. Delete it, then run `phoenix download`."
            ) from None
        finally:
            self._lock.release()

    def _receive(self, deadline: float) -> Any:
        answer = json.loads(self._answers.get(timeout=max(deadline - time.monotonic(), 0)))
        self._owed, self._ready = self._owed - 1, True
        return answer

    def _start(self, env: Env) -> bool:
        self.close()
        if not (files := model.files(env)):
            return False
        idle = min(settings.load(env).idle_minutes * 60, _LONGEST_IDLE)
        words = python_running("phoenix.memory.worker", self._home, *files, idle, "phoenix-worker")
        own = {name: env[name] for name in ("HOME", "USERPROFILE") if name in env} | system_variables() | _LEAN
        self._worker = Popen(
            words, 0, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=own, cwd=HOOKS, creationflags=NO_WINDOW
        )
        self._answers, self._owed = SimpleQueue(), 1
        threading.Thread(target=_listen, args=(self._worker, self._answers), name="worker", daemon=True).start()
        return True

    def close(self) -> None:
        worker, self._worker, self._ready = self._worker, None, False
        if worker and worker.stdin:
            with suppress(OSError):
                worker.stdin.close()
            worker.kill()
            worker.wait()


def _listen(worker: Popen[bytes], answers: SimpleQueue[bytes]) -> None:
    assert worker.stdout
    with worker.stdout, open(worker.stdout.fileno(), "rb", closefd=False) as lines:
        for line in lines:
            answers.put(line)
    worker.wait()  # or one that left by itself would stay as a zombie
    answers.put(b"")
