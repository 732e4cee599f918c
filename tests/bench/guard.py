"""How often memory speaks by itself, and whether it should: `python -m tests.bench.guard [TRANSCRIPTS [STORE]]`.

Without arguments: the invented retries and near misses of retries.yaml, each set in a project. If PHOENIX_SCRIBE is
set, that scribe reads them first; SETS in the environment may name some, with commas. With a folder of
transcripts: every prompt and step of them, against all that was said before it in its project. Each remark is printed,
to be read. STORE is a data folder into which they were imported already.
"""

import os
import sys
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path
from uuid import NAMESPACE_OID, uuid5

import yaml

from phoenix import app
from phoenix.memory import fixes, indexing, model
from phoenix.memory import render as wording
from phoenix.memory.auto_recall import AutoRecall, attempt_in
from phoenix.memory.embedding_client import LONG_TIMEOUT
from phoenix.memory.episodes import typed
from phoenix.model import Compacted, Cursor, Prompt, Step
from phoenix.text import one_line
from tests.script import Script
from tests.user import User

SETS = yaml.safe_load(Path(__file__).with_name("retries.yaml").read_text())
SETS = {name: SETS[name] for name in os.environ.get("SETS", ",".join(SETS)).split(",")}
SCRIBE = {name: value for name, value in os.environ.items() if name.startswith("PHOENIX_SCRIBE")}
MODEL = {"PHOENIX_MODEL_DIR": str(found[1].parent)} if (found := model.files(dict(os.environ))) else {}
WAYS = {"with the model": LONG_TIMEOUT, "keywords only": None}


def record(user, project, case):
    name = str(uuid5(NAMESPACE_OID, repr(case)))  # so that the scribe's requests are the same in every run
    script = Script(user.folder / "old" / f"{name}.jsonl", project, session_id=name).user(case["task"])
    first, *answer = [case["said"]] if isinstance(case["said"], str) else case["said"]
    script.assistant(first)
    if answer:
        script.user(answer[0]).assistant("Understood.")
    return script.path.stem


def retries(user):
    projects = {name: user.repository(name) for name in SETS}
    sessions = {name: [record(user, projects[name], case) for case in cases] for name, cases in SETS.items()}
    user.run("import", user.folder / "old", **MODEL)
    if SCRIBE:
        done = user.run("import", "--scribe", "--yes", user.folder / "old", **MODEL, **SCRIBE)
        assert done.code == 0, done.err
    manager = user.manager()
    for (way, wait), name in product(WAYS.items(), SETS):
        library = indexing.memory_search(manager, MODEL, wait)
        print(f"{name}, {way}: {dict(caught(library, map(manager.load, sessions[name]), SETS[name]))}")


def caught(library, sessions, cases):
    tally = Counter(cases=len(cases))
    for session, case in zip(sessions, cases, strict=True):
        auto_recall = AutoRecall(library, session.project, lambda _: True)
        tally["recorded"] += bool(session.ledger.live("dead_end"))
        for style in ("same", "other"):
            if match := auto_recall.retried(case[style]):
                tally[f"caught in {style} words" if match.memory.session == session.id else "wrong dead end"] += 1
        tally["false alarms"] += bool(auto_recall.retried(case["near"]))
    return tally


def remarks(auto_recall, event):
    if isinstance(event, Prompt):
        if match := auto_recall.retried(typed(event)):
            return "prompt: guard", match.memory.key, event.text, wording.warning(match.memory, auto_recall.project)
        if match := auto_recall.resembled(typed(event)):
            return "prompt: recognition", match.memory.session, event.text, wording.recognition(match, "")
    elif isinstance(event, Step) and (error := fixes.error_of(event)) and (fix := auto_recall.fixed(error)):
        return "step: error", fix.key, error, wording.known_fix(fix, "")
    elif (attempt := attempt_in(event)) and (match := auto_recall.retried(attempt, by_model=True)):
        return "step: guard", match.memory.key, attempt, wording.warning(match.memory, auto_recall.project)
    return None


def replay(home, way):
    manager, tally = app.session_manager({"PHOENIX_HOME": str(home)}), Counter()
    for listing in manager.sessions.find():
        boundary, said = 0, set()
        for event in manager.peek(listing.id).transcript.read(Cursor(), final=True):

            def is_news(memory, session=listing.id, event=event, boundary=boundary):
                if memory.session != session:
                    return memory.at < event.at
                return memory.line < boundary and memory.kind != "episode"

            if isinstance(event, Compacted):
                boundary, said = event.line, set()
            tally["prompts"] += isinstance(event, Prompt)
            tally["steps"] += isinstance(event, Step)
            remark = remarks(
                AutoRecall(indexing.memory_search(manager, MODEL, WAYS[way]), listing.project, is_news), event
            )
            if remark and remark[1] not in said:
                said.add(remark[1])
                tally[remark[0]] += 1
                print(f"{remark[0]}, {listing.id[:8]}:{event.line}: {one_line(remark[2], 300)}\n    {remark[3]}")
    print(f"{way}: {dict(tally)}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(folder))
        if not sys.argv[1:]:
            retries(user)
            sys.exit()
        if not sys.argv[2:]:
            user.run("import", Path(sys.argv[1]).absolute(), **MODEL)
        for way in WAYS:
            replay(Path(sys.argv[2]) if sys.argv[2:] else user.data, way)
