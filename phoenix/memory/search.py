"""Memory as it may be shown: found by keywords and by meaning, and corrected by the user's curation."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from phoenix.attention import cues, fade
from phoenix.ledger.curation import Curated
from phoenix.memory import memories
from phoenix.memory.confidence import DAY, confidence
from phoenix.memory.embedding_client import LONG_TIMEOUT, EmbeddingClient, Nearness
from phoenix.memory.query import Query
from phoenix.memory.records import Match, Memory, Reach
from phoenix.memory.wording import prose
from phoenix.model import Curation, are_sealed_off
from phoenix.paths import Env
from phoenix.store.database import Database
from phoenix.yamlio import table

_CANDIDATES = 25  # from each of the two ways of finding
_LONGEST_QUERY = 2000
_TELLING = {"dialogue": 0, "words": 0, "goal": 1, "episode": 2}  # of equals, any other item says most


@dataclass
class MemorySearch:
    database: Database
    curation: Sequence[Curation]
    env: Env
    embeddings: EmbeddingClient | None = None  # None: keywords only
    wait: float = LONG_TIMEOUT  # seconds, for the worker
    crossing: str = "off"  # the setting `wisdom`
    hidden: Collection[str] = ()  # the sessions of excluded folders, and the projects that have no others
    asker: str = ""  # the project that asks. Empty: the user, from whom no conversation is sealed off.
    _curated: dict[tuple[str, str], Curated] = field(default_factory=dict)

    def near(
        self, text: str, weights: dict[str, float], reach: Reach, also: list[int], limit: int
    ) -> dict[int, Nearness] | None:
        return (
            self.embeddings.near(self.env, prose(text), weights, reach, also, limit, self.wait)
            if self.embeddings
            else None
        )

    def compare(self, pairs: list[tuple[str, str]]) -> list[float]:
        """Empty without the worker."""
        return (self.embeddings.compare(self.env, pairs, self.wait) if self.embeddings and pairs else None) or []

    def get(self, ids: Iterable[int]) -> list[Memory]:
        with self.database.read() as db:
            return self.corrected(memories.by_id(db, ids))

    def wisdom(self, found: Iterable[Memory]) -> list[Memory]:
        """Those that may be told in any project."""
        allowed = {"ask": ("accepted",), "auto": ("accepted", "proposed", "new")}.get(self.crossing, ())
        return self.corrected(each for each in found if each.standing in allowed and not each.closed)

    def corrected(self, found: Iterable[Memory]) -> list[Memory]:
        """Without what was forgotten, wherever it is quoted, and with what was edited. Nothing bypasses it."""
        found = (memory for memory in found if memory.session not in self.hidden and memory.project not in self.hidden)
        found = (memory for memory in found if not (self.asker and are_sealed_off(self.asker, memory.project)))
        return [kept for memory in found if (kept := self._corrected(memory)).text]

    def _corrected(self, memory: Memory) -> Memory:
        if not self.curation:
            return memory
        if (place := (memory.project, memory.session)) not in self._curated:
            self._curated[place] = Curated(self.curation, memory.project, [memory.session])
        curated = self._curated[place]
        memory = replace(memory, closed=True) if memory.key in curated.done else memory
        if memory.pinned:  # pins are stored as corrected
            return memory
        if memory.key in curated.forgotten:
            return replace(memory, text="")
        if edit := curated.edits.get(memory.key):
            return replace(
                memory,
                kind=edit.kind,
                text=edit.text,
                about=edit.about,
                why=edit.why,
                story=None if memory.is_reading else memory.story,
            )

        def kept(record: object, *names: str) -> dict[str, str]:
            return {name: curated.without_forgotten(getattr(record, name), paraphrases=True) for name in names}

        story = memory.story
        story = story and story.model_copy(update=kept(story, "task", "struggle", "breakthrough", "outcome", "command"))
        text, about, why = kept(memory, "text", "about", "why").values()
        is_unfounded = memory.is_reading and about != memory.about
        return replace(memory, text="" if is_unfounded else text, about=about, why=why, story=story)

    def search(self, text: str, project: str | None, limit: int) -> list[Match]:
        """The best results, one for each message. Relevance decides; recency and confidence settle close calls."""
        text, reach, wanted = text[:_LONGEST_QUERY], Reach(project), max(_CANDIDATES, limit * 2)
        with self.database.read() as db:
            query = Query(db, text)
            ids = query.find(reach, wanted)
        near = self.near(text, query.keywords, reach, ids, wanted)
        messages = by_message(replace(self, asker=project or self.asker).get({*ids, *(near or ())}))
        found = [match for members in messages if (match := judged(members, query, near))]
        distinct = {match.memory.text: match for match in sorted(found, key=lambda match: match.score)}
        return sorted(distinct.values(), key=lambda match: -match.score)[:limit]


def by_message(found: Iterable[Memory]) -> list[list[Memory]]:
    messages: dict[object, list[Memory]] = defaultdict(list)
    for memory in found:
        messages[(memory.session, memory.line) if memory.line else memory.id].append(memory)
    return list(messages.values())


def judged(members: list[Memory], query: Query, near: dict[int, Nearness] | None) -> Match | None:
    """One message's score, with the passage, item or episode of it that answers best."""
    weights, now = table("memory")["rank"], time.time()
    shares = {each.id: query.share(f"{each.about} {each.text} {each.why}") for each in members}
    share, known = max(shares.values()), [near[each.id] for each in members if near and each.id in near]
    if not share and max((each.cosine for each in known), default=0) < weights["least"]:
        return None
    if near is None:
        score = share
    else:  # until it has a vector, its words stand in for its meaning
        score = max((each.score for each in known), default=min(share, 1) / 2 + weights["kept"])
        score += weights["keywords"] * max(min(share, 1) - weights["stray"], 0)

    def fit(memory: Memory) -> tuple[float, int]:
        cosine = near[memory.id].cosine if near and memory.id in near else 0
        return cosine + shares[memory.id], _TELLING.get(memory.kind, 3)

    best = max(members, key=fit)
    score += weights["own"] * (query.asks_user and best.speaker == "user")
    score += weights["reason"] * (query.asks_why and any(cues(each.text) & {"cause", "finding"} for each in members))
    score += weights["confidence"] * max(confidence(each, now) for each in members)
    score += fade(weights["recency"], now - max([best.at, *best.echoes]), weights["recent"] * DAY)
    return Match(best, score - weights["closed"] * best.closed)
