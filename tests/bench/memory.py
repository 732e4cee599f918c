"""What memory costs: `python -m tests.bench.memory [queries] [importing] [TRANSCRIPTS]`. Linux.

The store is filled with copies of a folder of transcripts, or with invented ones. So that 100,000 passages need not
be embedded, most get a random vector, which takes the same time to search.
"""

import os
import random
import re
import resource
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from functools import cache
from itertools import count, cycle
from pathlib import Path
from uuid import uuid4

from phoenix.memory import indexing, keywords, memories, searching, vectors
from phoenix.memory.encoder import Encoder
from phoenix.memory.model import files
from phoenix.memory.records import Filter
from phoenix.memory.space import packed
from phoenix.memory.wording import gist
from tests.bench import speed
from tests.bench.bulk import Bulk
from tests.bench.guard import MODEL
from tests.script import Script

SOURCE = [Path(word) for word in sys.argv[1:] if Path(word).is_dir()]


def transcripts(user):
    """Without end, each another session of the user's project."""
    if SOURCE:
        originals = [path.read_bytes() for path in sorted(SOURCE[0].glob("*.jsonl"))]
    else:
        originals = [Bulk(Script(user.folder / f"{n}.txt"), n).grow(5).script.path.read_bytes() for n in range(10)]
    (folder := user.folder / "old").mkdir()
    for number, data in zip(count(), cycle(originals)):
        data = re.sub(rb'"cwd": ?"[^"]*"', f'"cwd":"{user.project}"'.encode(), data)
        data = re.sub(rb'("(?:uuid|parentUuid)": ?")[0-9a-f]{4}', rb"\g<1>%04x" % number, data)
        (path := folder / f"{uuid4()}.jsonl").write_bytes(data)
        yield path


def importing():
    with speed.new_user() as user:
        size, made = 0, transcripts(user)
        while size < 1e9:
            size += next(made).stat().st_size
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "phoenix", "import", user.folder / "old"], env=user.env, check=True)
        took, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        with user.manager().database.read() as db:
            rows = keywords.size(db)
        print(
            f"import of 1 GB, keywords only: {took:.0f} s ({used.ru_utime + used.ru_stime:.0f} s of CPU), {rows:,} rows"
        )
        print(f"store: {(user.data / 'phoenix.db').stat().st_size / 1e6:.0f} MB")


def fill(user, manager):
    """Import some transcripts, and copy their rows until there are 100,000 passages. Returns the requests in them."""
    made = transcripts(user)
    user.run("import", *(next(made) for _ in range(19)))
    encode = Encoder(*files(MODEL))
    small = bytes(random.randint(-22, 22) % 256 for _ in range(256))
    with manager.database.write() as db:
        rows = memories.select(db, "1")
        for copy in range(100_000 // sum(row.kind == "dialogue" for row in rows)):
            memories.put(db, [replace(row, key=f"{row.key}{copy}", session=f"{row.session}{copy}") for row in rows])
        real = cache(lambda text: packed(encode(text)))  # the guards' candidates, so that they do all their work
        due = vectors.next_waiting(db, -1)
        fake = (os.urandom(384).translate(small) if row.kind == "dialogue" else real(gist(row)) for row in due)
        vectors.put(db, encode.name, zip((row.id for row in due), fake, strict=True))
    return list({row.text: 0 for row in rows if row.kind == "episode"})


def narrowed(prompts):
    """Questions about time, commands and files, and searches with a filter."""
    plain = ["what did we do last time", "what did we change last month", "when and why did README.md change"]
    filters = [Filter(kind="command"), Filter(kind="insight"), Filter(kind="episode"), Filter(since=time.time())]
    forms = cycle(
        [
            *((text, Filter()) for text in [*plain, "what was the command that we tested with", "git commit"]),
            *(("{}", only) for only in filters),
            ("{} yesterday", Filter()),
        ]
    )
    return [(text.format(prompt), only) for prompt, (text, only) in zip(prompts, forms, strict=False)]


def time_queries(way, manager, env, project, asked):
    """By the clock, and in CPU time of both processes, which other load on the machine changes less."""
    meaning, times = indexing.embedding_client(manager.home), []

    def clocks():
        return time.perf_counter(), time.process_time() + (
            speed.cpu_seconds(meaning._worker.pid) if meaning.ready else 0
        )

    for text, only in asked[:101]:
        before = clocks()
        searching.search(manager, env, text, project, 5, only)
        times.append([(now - then) * 1000 for now, then in zip(clocks(), before, strict=True)])
    for clock, (cold, *warm) in zip(("elapsed", "CPU"), zip(*times, strict=True), strict=True):
        median, slow = statistics.median(warm), sorted(warm)[len(warm) * 95 // 100]
        print(f"query, {way}, {clock}: first {cold:.0f} ms, median {median:.0f}, p95 {slow:.0f}")
    if meaning.ready:
        print(f"worker: {speed.memory(meaning._worker.pid):.0f} MB")
    meaning.close()


def queries():
    with speed.new_user() as user:
        prompts = fill(user, manager := user.manager())
        random.Random(0).shuffle(prompts)
        project = manager.sessions.find(1)[0].project
        asked = [(" ".join(prompt.split()[:16]), Filter()) for prompt in prompts]
        time_queries("with the model", manager, MODEL, project, asked)
        time_queries("narrowed", manager, MODEL, project, narrowed([text for text, _ in asked]))
        time_queries("keywords only", manager, {"HOME": str(user.home)}, project, asked)
        user.env |= MODEL
        daemon = user.use_daemon()
        bulk = Bulk(session := user.session()).grow(1)
        session.hook("PreCompact")
        speed.wait_until_quiet(user)
        asked = cycle(prompts)
        speed.ratio("UserPromptSubmit", 60, lambda: (session, "UserPromptSubmit", {"prompt": next(asked)}))
        speed.ratio("PostToolBatch", 60, lambda: bulk.step() or (session, "PostToolBatch", speed.WINDOW))
        session.end()
        starting = type(session)
        speed.ratio(
            "SessionStart",
            15,
            lambda: (starting(user, user.project, session.client, {}), "SessionStart", {"source": "startup"}),
        )
        print(f"daemon: {speed.memory(daemon):.0f} MB")


if __name__ == "__main__":
    for part in [part for part in (queries, importing) if part.__name__ in sys.argv] or (queries, importing):
        part()
