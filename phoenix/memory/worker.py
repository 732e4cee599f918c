"""The process that holds the model and the vectors. It has two pipes to its owner, and no socket.

Each request and each answer is a line of JSON. It leaves when its owner does, and when it has been idle.
"""

import json
import os
import select
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

from phoenix.errors import UserError
from phoenix.memory import vectors
from phoenix.memory.encoder import Encoder
from phoenix.memory.records import Reach
from phoenix.memory.space import Space, packed
from phoenix.memory.wording import gist
from phoenix.store.database import Database

_LOADED_AT_ONCE = 8192
_THREADS = min(os.cpu_count() or 1, 4)


class Worker:
    def __init__(self, home: Path, weights: Path, tokenizer: Path) -> None:
        self.database, self.encode = Database(home), Encoder(weights, tokenizer)
        self._plain = lru_cache(256)(self.encode)  # the guards ask about the same prompt and the same dead ends
        self.width = len(self.encode("ready"))
        self.space, self.inode = Space(self.width), 0

    def refreshed(self) -> Space:
        if (inode := self.database.path.stat().st_ino) != self.inode:  # another store gives its ids to other rows
            self.space, self.inode = Space(self.width), inode
            with self.database.write() as db:
                if not vectors.is_of(db, self.encode.name):
                    vectors.embed_again(db)
        with self.database.read() as db:
            found = vectors.since(db, self.encode.name, self.space.number)
            while rows := found.fetchmany(_LOADED_AT_ONCE):
                self.space.add(rows)
        return self.space

    def near(self, text: str, keywords: dict[str, float], reach: list[Any], also: list[int], limit: int) -> object:
        if keywords and not self.encode.reads(text):
            return None
        query = self.encode(text, keywords) if keywords else self._plain(text)
        return self.refreshed().nearest(query, Reach(*reach), also, limit)

    def compare(self, pairs: list[list[str]]) -> object:
        return [float(self._plain(one) @ self._plain(other)) for one, other in pairs]

    def fill(self, seconds: float) -> int:
        """Embed what waits, for about so long, and say how many still do. A brief call takes only one core."""
        self.refreshed()
        deadline, brief = time.monotonic() + seconds, seconds < 0.1
        with ThreadPoolExecutor(1 if brief else _THREADS) as pool:
            while time.monotonic() < deadline:
                with self.database.read() as db:
                    if not (due := vectors.next_waiting(db, 1 if brief else 32)):
                        break
                made = list(pool.map(lambda memory: (memory.id, packed(self.encode(gist(memory)))), due))
                with self.database.write() as db:
                    vectors.put(db, self.encode.name, made)
        with self.database.read() as db:
            left = vectors.waiting(db)
        if not left:
            self.refreshed()  # now, and not while a prompt waits
        return left


def main() -> None:
    *paths, idle = sys.argv[1:5]
    os.umask(0o077)
    worker = Worker(*map(Path, paths))
    answer: dict[str, object] = {"ready": True}
    while True:
        print(json.dumps(answer), flush=True)
        # An owner sends one request at a time, so no line is left in the buffer where `select` would not see it.
        if sys.platform != "win32" and not select.select([sys.stdin], [], [], float(idle))[0]:
            return
        if not (line := sys.stdin.readline()):
            return
        request = json.loads(line)
        try:
            answer = {"result": getattr(worker, request.pop("do"))(**request)}
        except (UserError, OSError):  # the store is busy or gone, which its other users report
            answer = {"result": None}
