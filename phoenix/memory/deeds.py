"""Finds the commands and the changed files that a question is after. They have no vectors, so words decide."""

import re
import time
from collections import Counter
from dataclasses import replace
from sqlite3 import Connection

from phoenix.attention import fade, term_set, terms
from phoenix.extract.work import test_command
from phoenix.memory import keywords, memories
from phoenix.memory.activity import bare
from phoenix.memory.confidence import DAY
from phoenix.memory.query import Query
from phoenix.memory.question import Question
from phoenix.memory.ranking import distinct
from phoenix.memory.records import Match, Memory, Reach
from phoenix.memory.search import MemorySearch
from phoenix.memory.wording import parts
from phoenix.store.accents import unaccented
from phoenix.yamlio import table

_CANDIDATES = 50
_MOST_CHANGES = 500
_MOST_RECENT = 1000  # commands among which test runs are looked for
_MOST_WORDS = 24
_STAGED = re.compile(r"\b(git (?:add|diff|restore))\b[^;&|\n]*")  # the paths say nothing of what the command does


def changes(search: MemorySearch, question: Question, reach: Reach) -> list[Match]:
    """Return the changes to the file that is the question's whole subject, the latest first."""
    names = [word.strip("`'\"?!,:;()@").rstrip(".") for word in question.subject.split() if terms(word)]
    if len(names) != 1:
        return []
    name = _path(names[0]).removeprefix("./").removesuffix("'s").strip("/")
    with search.database.read() as db:
        spelt = f"text: {keywords.phrase(name)} OR {{text extra}}: ({keywords.all_of(parts(name) or [name])})"
        ids = keywords.find(db, spelt, replace(reach, kind="file"), _MOST_CHANGES, ranked=False)
    found = [each for each in search.get(ids) if _is_named(_path(each.text), name, question)]
    return [Match(each, 1) for each in sorted(found, key=lambda each: -each.at)]


def _path(text: str) -> str:
    return unaccented(text).lower().replace("\\", "/")


def _is_named(path: str, name: str, question: Question) -> bool:
    """Whether the name is a path's end. Where a change is asked for, a folder or a name without its ending will do."""
    if f"/{path}".endswith(f"/{name}"):
        return True
    is_asked = question.asks("question") and question.asks("change")
    return is_asked and (f"/{name}/" in path or path.rpartition("/")[2].partition(".")[0] == name)


def matching(search: MemorySearch, question: Question, reach: Reach, limit: int) -> list[Match]:
    """Return the commands or files, by `reach.kind`, that have half of the subject, or whose request has."""
    if runs := _test_runs(search, question, reach):
        return runs[:limit]
    is_worded = question.asks("question") or question.asks(reach.kind)  # else "make" and "run" are meant as they stand
    text = question.subject if is_worded and question.has_subject else question.plain
    with search.database.read() as db:
        query = Query(db, text)
        ids = query.find(reach, max(_CANDIDATES, limit * 2)) + _with_every_word(db, text, reach)
        for name in question.identifiers:
            ids += keywords.spelt(db, name, reach, _CANDIDATES)
    return _ranked(search.get(ids), question, query)[:limit]


def _test_runs(search: MemorySearch, question: Question, reach: Reach) -> list[Match]:
    """Return the latest test runs, if they are the whole subject. The word is in `test -f`, and not in `rspec`."""
    if reach.kind != "command" or term_set(question.subject) != term_set("test"):
        return []
    with search.database.read() as db:
        runs = [each for each in memories.latest(db, reach, _MOST_RECENT) if test_command(bare(each.text))]
    latest = {each.text: each for each in reversed(search.corrected(runs))}
    return [Match(each, 1) for each in sorted(latest.values(), key=lambda each: -each.at)]


def spelt_out(search: MemorySearch, question: Question, reach: Reach) -> list[Match]:
    """Return the commands or files that have every word of the question, or the identifier that is all of it."""
    wanted = set(parts(question.plain))
    with search.database.read() as db:
        if question.is_name:
            ids = keywords.spelt(db, question.identifiers[0], reach, _CANDIDATES)
        else:
            ids = _with_every_word(db, question.plain, reach)
    found = [each for each in search.get(ids) if question.is_name or wanted <= set(parts(unaccented(bare(each.text))))]
    found = [each for each in found if not question.is_name or question.named_in(each.text)]
    with search.database.read() as db:
        return _ranked(found, question, Query(db, question.plain)) if found else []


def _with_every_word(db: Connection, text: str, reach: Reach) -> list[int]:
    """Return the latest that have the words in a row, and the latest that have them anywhere."""
    words = parts(text)[:_MOST_WORDS] or [text]
    ways = (f"text: {keywords.phrase(' '.join(words))}", f"{{text extra}}: ({keywords.all_of(words)})")
    return [found for way in ways for found in keywords.find(db, way, reach, _CANDIDATES, ranked=False)]


def _ranked(candidates: list[Memory], question: Question, query: Query) -> list[Match]:
    fellows = Counter((each.session, each.turn) for each in candidates)
    scores = (_score(each, question, query, fellows[each.session, each.turn]) for each in candidates)
    found = [Match(each, score) for each, score in zip(candidates, scores, strict=True) if score]
    return distinct(found)


def _score(memory: Memory, question: Question, query: Query, fellows: int) -> float:
    """What a command does counts most; then its data, such as a commit's message, and the request for it.

    A request says less about each of its commands, the more `fellows` it had.
    """
    weights, whole = table("memory")["rank"], unaccented(f"{memory.about} {memory.text} {memory.why}")
    if query.coverage(whole) < 0.5 and not question.named_in(whole):
        return 0
    own = " ".join(_STAGED.sub(r"\1", unaccented(bare(memory.text))).split())
    is_spelt_out = " " in question.plain and question.plain.lower() in own.lower()
    score: float = query.coverage(own) + query.share(own) + question.named_in(memory.text) + is_spelt_out
    score = (score + query.coverage(whole) / fellows**0.5) / 3
    score += fade(weights["recency"], time.time() - memory.at, weights["recent"] * DAY)
    return float(score * (1 - weights["failed"]) if "failed" in memory.why else score)
