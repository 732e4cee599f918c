"""Measures which earlier work a prompt is handed, over a folder of transcripts. It prints counts only.

python -m tests.bench.continuation FOLDER [GLOB]

A file's name starts with its author and `__`. A sources.json beside the folder may name each one's repository.
"""

import json
import random
import statistics
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import yaml

from phoenix import extract
from phoenix.errors import UserError
from phoenix.hosts import read_whole
from phoenix.hosts.claude.host import HOST
from phoenix.ledger.continuation import Topics, asked_for, continued, topics
from phoenix.ledger.openings import read_opening
from phoenix.model import Cursor, KeyFile, Ledger, Prompt, Reply

SECONDS = defaultdict(list)


@dataclass
class Session:
    repository: str
    first: str  # its first prompt
    cuts: list[tuple[Topics, str]]  # the work before each later prompt, and that prompt
    whole: Topics


def timed(function, *given, name=""):
    """Call a function and note its processor time, which other load on the machine changes least."""
    began = time.thread_time()
    result = function(*given)
    SECONDS[name or function.__name__].append(time.thread_time() - began)
    return result


def as_typed(prompt):
    return f"{prompt.about} {prompt.text}" if prompt.via == "command" else prompt.text


def read_session(source, repository):
    """Fold a transcript, and cut it at each prompt that the prompt hook would see."""
    try:
        events = list(read_whole(HOST, source, Cursor()))
    except UserError:  # a transcript of another client
        return None
    ledger, cuts = Ledger(), []
    for event in events:
        if isinstance(event, Prompt) and event.via != "rejection":
            cuts.append((timed(topics, ledger), as_typed(event)))
        extract.advance(ledger, [event])
    return Session(repository, cuts[0][1], cuts[1:], timed(topics, ledger)) if cuts else None


def read_sessions(folder, glob):
    listing = folder.parent / "sources.json"
    known = {each["name"]: each["repo"] for each in json.loads(listing.read_text())} if listing.exists() else {}
    sources = sorted(source for source in folder.glob(glob) if source.suffix == ".jsonl")
    found = (read_session(source, known.get(source.stem, source.stem.partition("__")[0])) for source in sources)
    return [session for session in found if session]


def judge(session, siblings, counts):
    """Add a verdict to `counts` for each pair of one session with itself and with the others of its repository."""
    others = [sibling.whole for sibling in siblings]
    for work, prompt in session.cuts:
        counts["continuations that get their state"].append(continued(prompt, [work]) == 0)
        if others:
            counts["continuations, with the repository's other work behind"].append(
                continued(prompt, [work, *others]) == 0
            )
            place = continued(prompt, [*others, work])
            counts["right work chosen when it is the oldest"].append(place == len(others))
            if len(read_opening(prompt).subject & work.core) >= 3:
                counts["right work, if the prompt has 3 terms of its core"].append(place == len(others))
            counts["later prompts on which asked_for fires"].append(asked_for(prompt, others) is not None)
    for sibling in siblings:
        for work in [*(work for work, _ in session.cuts), session.whole]:
            counts["unrelated starts that get no state"].append(continued(sibling.first, [work]) is None)
        counts["unrelated starts, against whole sessions only"].append(
            continued(sibling.first, [session.whole]) is None
        )
    if others:
        counts["unrelated starts, against all other sessions at once"].append(continued(session.first, others) is None)


def invented_work(talk, files):
    ledger = Ledger(files={path: KeyFile(path=path, role="edited") for path in files})
    extract.advance(ledger, [(Reply if line % 2 else Prompt)(line + 1, 0, "", text) for line, text in enumerate(talk)])
    return topics(ledger)


def judge_invented(counts):
    cases = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    earlier = [invented_work(**work) for work in cases["work"]]
    for name, function in (("first", continued), ("later", asked_for)):
        for place, prompts in cases[name].items():
            right = None if place == "none" else place
            verdicts = [function(each.strip(), earlier) == right for each in prompts.split(";")]
            counts[f"invented {name} prompts that {'get no' if right is None else 'get the right'} work"] += verdicts


def time_calls(sessions):
    earlier = [session.whole for session in random.Random(0).choices(sessions, k=20)]
    hostile = [(unit * 100_000)[:100_000] for unit in ("a", "a.", "aB", "back to ", "漢字", "`", "#1 ", "\n")]
    for function in (continued, asked_for):
        for session in sessions:
            for _, prompt in session.cuts:
                timed(function, prompt, earlier)
        for prompt in hostile:
            timed(function, prompt, earlier, name=f"{function.__name__}, 100 KB of hostile text")


def main(folder, glob="*"):
    sessions, counts = read_sessions(Path(folder), glob), defaultdict(list)
    time_calls(sessions)  # first, so that no cache has seen the prompts
    for session in sessions:
        siblings = [other for other in sessions if other.repository == session.repository and other is not session]
        judge(session, siblings, counts)
    judge_invented(counts)
    print(f"{len(sessions)} sessions of {len({session.repository for session in sessions})} repositories")
    for name, verdicts in sorted(counts.items()):
        print(f"{name}: {sum(verdicts)} of {len(verdicts)}, {statistics.mean(verdicts):.1%}")
    for name, seconds in SECONDS.items():
        high = statistics.quantiles(seconds, n=100, method="inclusive")[98]
        print(f"{name}: median {statistics.median(seconds) * 1000:.2f} ms, 99th percentile {high * 1000:.2f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
