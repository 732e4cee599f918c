"""Finds what was said, by keywords and by meaning, with one result for each message."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import log

from phoenix.attention import everyday, fade
from phoenix.memory import keywords, memories
from phoenix.memory.confidence import DAY, confidence
from phoenix.memory.embedding_client import Nearness
from phoenix.memory.query import Query
from phoenix.memory.question import Question
from phoenix.memory.records import Match, Memory, Reach
from phoenix.memory.search import MemorySearch
from phoenix.memory.wording import stems
from phoenix.store.accents import unaccented
from phoenix.yamlio import table

_CANDIDATES = 50  # from each of the two ways of finding
_OF_A_KIND = 2000  # the newest so many are searched by meaning
_TELLING = {"dialogue": 0, "words": 0, "goal": 1, "episode": 2}  # of equals, any other item says most
_DECISIVE = 3  # more than any other score
_SMALL, _LARGE = 100, 10_000  # rows of a store


@dataclass(frozen=True)
class Judge:
    question: Question
    query: Query
    near: dict[int, Nearness] | None  # None: keywords only
    rows: int  # of the store
    noted: set[int]  # the memories from whose message the ledger took an item

    def match(self, members: list[Memory], kind: str = "") -> Match | None:
        """Return one message's score, with the passage, item or episode of it that answers best."""
        texts = {each.id: unaccented(f"{each.about} {each.text} {each.why}") for each in members}
        shares = {key: self.query.share(text) for key, text in texts.items()}
        near = {key: self.near[key] for key in texts if self.near and key in self.near}
        meaning = max((each.score for each in near.values()), default=None)
        named = {key: self.question.named_in(text) for key, text in texts.items()}

        def fit(memory: Memory) -> tuple[float, int]:
            cosine = near[memory.id].cosine if memory.id in near else 0
            return named[memory.id] + cosine + shares[memory.id], _TELLING.get(memory.kind, 3)

        best = max((each for each in members if kind in ("", each.kind)), key=fit, default=None)
        if not best or not (named[best.id] or self._is_related(" ".join(texts.values()), meaning)):
            return None
        relevance = self._relevance(max(shares.values()), meaning, max(named.values()))
        return Match(best, relevance + self._standing(best, members))

    def _is_related(self, text: str, meaning: float | None) -> bool:
        """Whether a message is more than a chance match, of which a large store has better ones than a small."""
        crowding = min(log(max(self.rows / _SMALL, 1), _LARGE / _SMALL), 1)
        least = {name: low + (high - low) * crowding for name, (low, high) in table("memory")["least"].items()}
        if self.query.coverage(text) >= least["words"]:
            return True
        if meaning is None:
            return len((self.query.weights.keys() & stems(text)) - everyday()) >= 2
        return bool(meaning >= least["meaning"] + least["unknown"] * self.query.unknown)

    def _relevance(self, share: float, meaning: float | None, named: float) -> float:
        weights = table("memory")["rank"]
        exact = named * (_DECISIVE if self.question.is_name else weights["identifier"])
        if self.near is None:
            return share + exact
        share = min(share, 1)
        meaning = share / 2 if meaning is None else meaning  # until it has a vector, its words stand in
        return meaning + exact + float(weights["keywords"]) * share**2

    def _standing(self, best: Memory, members: list[Memory]) -> float:
        """Return what settles a close call: who spoke, and whether it was noted, is sure, is recent and still holds."""
        weights, now = table("memory")["rank"], time.time()
        score: float = weights["own"] * (best.speaker == "user" and self.question.asks("own"))
        score += weights["noted"] * (best.id in self.noted)
        score += weights["confidence"] * max(confidence(each, now) for each in members)
        score += fade(weights["recency"], now - max([best.at, *best.echoes]), weights["recent"] * DAY)
        return float(score - weights["closed"] if best.closed else score)


def said(search: MemorySearch, question: Question, reach: Reach, limit: int) -> list[Match]:
    """Return the best messages, each with a text of its own."""
    wanted = max(_CANDIDATES, limit * 2)
    with search.database.read() as db:
        query, rows = Query(db, question.plain), keywords.size(db)
        ids = query.find(reach, wanted)
        for name in question.identifiers:
            ids += keywords.spelt(db, name, reach, wanted)
        # Most items have no vector, and are found by that of their message.
        of_kind = keywords.newest(db, reach, _OF_A_KIND) if reach.kind not in ("", "dialogue") else None
        also = memories.at_lines_of(db, of_kind + ids) if of_kind else memories.passages_of(db, ids)
    near = search.near(question.text, query.keywords, replace(reach, kind=""), also, wanted if of_kind is None else 0)
    nearest = sorted((near or {}).items(), key=lambda each: -each[1].score)[:wanted]
    with search.database.read() as db:
        ids += [key for key, _ in nearest]
        ids = memories.at_lines_of(db, ids) if of_kind else [*ids, *memories.passages_of(db, ids)]
        judge = Judge(question, query, near, rows, memories.noted(db, ids))
    found = [match for members in _by_message(search.get(set(ids))) if (match := judge.match(members, reach.kind))]
    return distinct(found)[:limit]


def distinct(found: Iterable[Match]) -> list[Match]:
    """Return the best match of each text, the best first."""
    best = {match.memory.text: match for match in sorted(found, key=lambda match: match.score)}
    return sorted(best.values(), key=lambda match: -match.score)


def _by_message(found: Iterable[Memory]) -> list[list[Memory]]:
    messages: dict[object, list[Memory]] = defaultdict(list)
    for memory in found:
        messages[(memory.session, memory.line) if memory.line else memory.id].append(memory)
    return list(messages.values())
