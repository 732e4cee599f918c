"""What memory would bring up by itself: a dead end taken up again, work done before, an error that was fixed.

A false alarm costs more than a miss, so each gives at most one match, and only past a high bar.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from phoenix.attention import cues, everyday, sentences, terms
from phoenix.memory import fixes, keywords, memories
from phoenix.memory.approaches import approach
from phoenix.memory.query import Query
from phoenix.memory.records import Match, Memory, Reach, Story
from phoenix.memory.search import MemorySearch
from phoenix.memory.wording import affirmed, gist, pattern, prose, stems
from phoenix.model import Event, Reply, Step
from phoenix.yamlio import table

_CANDIDATES = 8
_LONGEST = 240  # characters of a text whose meaning is asked for: the time grows with them
_BRIEF = 24  # terms. A longer text has so many subjects that something in it is near any approach.
_EVERYDAY = 0.25  # the weight of a word that any session has
_TAPER = 0.25  # each later word of an approach counts this much less


@dataclass(frozen=True)
class AutoRecall:
    search: MemorySearch
    project: str
    is_news: Callable[[Memory], bool]  # false for what the context holds anyway
    _rarities: dict[str, dict[str, float]] = field(default_factory=dict)

    def retried(self, text: str, *, by_model: bool = False) -> Match | None:
        """The dead end that a text takes up: one of this project, or wisdom that may cross into it.

        The model takes many steps for one prompt, so its bar is higher.
        """
        bar = table("memory")["step" if by_model else "guard"]
        wanted = _proposals(text)
        said, whole = [set(stems(sentence)) for sentence in wanted], " ".join(wanted)
        quoted, reworded, foreseen = [], [], []
        for memory, topic in self._candidates_and_cosines(whole, "dead_end", by_meaning=sum(map(len, said)) <= _BRIEF):
            weights = self._approach_weights(named := approach(memory), said)
            words = _best_share(_without_task(weights, memory) if memory.is_reading else weights, *said)
            if words >= bar["words"] and (topic is None or topic >= bar["topic"]):
                quoted.append(Match(memory, words))
            elif memory.story and memory.story.retry:
                foreseen += [Match(memory, topic)] if topic and topic >= bar["topic"] else []
            elif named and topic and topic >= bar["topic"]:
                reworded.append((Match(memory, topic), _best_share(_without_task(weights, memory), *said)))
        return (
            _best(quoted)
            or _best(self._foreseen(whole, foreseen, bar["foreseen"]))
            or _best(self._reworded(whole, reworded, bar["reworded"]))
        )

    def _foreseen(self, text: str, on_topic: list[Match], least: float) -> Iterator[Match]:
        """Yield the dead ends whose retry, as a model foresaw it, is like the text in meaning and in words.

        Rare words count most, and the task's not at all, since any request on the topic has them.
        """
        nearest = [match.memory for match in sorted(on_topic, key=lambda match: -match.score)[:2]]
        stories = [memory.story or Story() for memory in nearest]
        cosines = self.search.compare([(text[:_LONGEST], story.retry) for story in stories])
        for memory, story, cosine in zip(nearest, stories, cosines, strict=False):
            shared = _best_share(self._weights(_beyond(story.retry, story.task)), set(stems(text)))
            if cosine + shared >= least:
                yield Match(memory, cosine + shared)

    def _approach_weights(self, named: str, said: list[set[str]]) -> dict[str, float]:
        subject = set(stems(named)) - everyday()
        return _tapered(named, self._weights(named)) if any(each & subject for each in said) else {}

    def _reworded(self, text: str, on_topic: list[tuple[Match, float]], least: float) -> Iterator[Match]:
        """Yield the matches whose approach the text points at, since any request on a topic is near its dead end.

        A retry points with words that are the approach's and not the task's, whose share comes with each match, and
        with the meaning of those that the dead end lacks.
        """
        bar, nearest = table("memory")["guard"], sorted(on_topic, key=lambda each: -each[0].score - each[1])[:2]
        pairs = [(_beyond(text, gist(match.memory)), approach(match.memory)) for match, _ in nearest]
        for (match, share), (rest, _), cosine in zip(nearest, pairs, self.search.compare(pairs), strict=False):
            pointing = (cosine if terms(rest) else 0) + bar["own"] * share
            if pointing >= bar["pointing"] and match.score + pointing >= least:
                yield Match(match.memory, match.score + pointing)

    def resembled(self, prompt: str) -> Match | None:
        """The episode whose goal was much the same. Words count both ways: a part of a larger task is another task."""
        bar, found = table("memory")["recognition"], []
        for memory, cosine in self._candidates_and_cosines(prompt, "episode"):
            words = max(self._overlap(ours, theirs) for ours in _forms(prompt) for theirs in _forms(memory.text))
            if cosine is None and words >= bar["words"]:
                found.append(Match(memory, words))
            elif cosine and cosine + bar["bonus"] * words >= bar["meaning"]:
                found.append(Match(memory, cosine + (1 - cosine) * words / 2))
        return _best(found)

    def _overlap(self, one: str, other: str) -> float:
        ours, theirs = set(stems(one)), set(stems(other))
        if len((ours & theirs) - everyday()) < 2 or len(ours & theirs) * 4 < len(ours | theirs):
            return 0
        return min(_best_share(self._weights(one), theirs), _best_share(self._weights(other), ours))

    def fixed(self, error: str) -> Memory | None:
        """The latest fix of the same error."""
        with self.search.database.read() as db:
            ids = keywords.find(
                db, keywords.phrase(fixes.fingerprint(error)), Reach(self.project, "fix"), _CANDIDATES, ranked=False
            )
        return max(filter(self.is_news, self.search.get(ids)), key=lambda fix: fix.at, default=None)

    def _candidates_and_cosines(
        self, text: str, kind: str, *, by_meaning: bool = True
    ) -> Iterator[tuple[Memory, float | None]]:
        if not set(terms(text)) - everyday():
            return
        reach = Reach(self.project, kind)
        with self.search.database.read() as db:
            ids = Query(db, text).find(reach, _CANDIDATES)
            ids += [each.id for each in self.search.wisdom(memories.wisdom(db)) if each.kind == kind]
        near = (self.search.near(text[:_LONGEST], {}, reach, ids, _CANDIDATES) if by_meaning else None) or {}
        for memory in self.search.get({*ids, *near}):
            if memory.kind == kind and not memory.closed and self.is_news(memory):
                yield memory, near[memory.id].cosine if memory.id in near else None

    def _weights(self, text: str) -> dict[str, float]:
        if (rarity := self._rarities.get(text)) is None:
            with self.search.database.read() as db:
                rarity = self._rarities[text] = Query(db, text).weights
        return {term: rarity[term] * (_EVERYDAY if term in everyday() else 1) for term in stems(text) if term in rarity}


def attempt_in(event: Event) -> str:
    """What the model sets out to do. Its analyses and reports name dead ends without taking them up."""
    if isinstance(event, Reply):
        said = [(sentence, cues(sentence)) for sentence in sentences(event.text[:400] + "\n" + event.text[400:][-400:])]
        return " ".join(text for text, shown in said if shown & {"announcement", "choice"} and "errand" not in shown)
    if isinstance(event, Step) and event.kind == "shell" and not fixes.only_looks(event.command):
        return event.command.partition("\n")[0][:200]
    return event.excerpt if isinstance(event, Step) and event.edits else ""


def _tapered(named: str, weights: dict[str, float]) -> dict[str, float]:
    """Return the weights with later terms lowered: an approach is named first, and then where it was applied.

    A retry seldom has the verb that the name starts with.
    """
    return {
        term: weight * (_EVERYDAY if place < 0 else 1 / (1 + _TAPER * place))
        for place, (term, weight) in enumerate(weights.items(), -1 if pattern("doing").match(named) else 0)
    }


def _without_task(weights: dict[str, float], dead_end: Memory) -> dict[str, float]:
    task = stems(dead_end.story.task) if dead_end.story else ()
    return {term: weight for term, weight in weights.items() if term not in task}


def _proposals(text: str) -> list[str]:
    return [affirmed(sentence, "removal") for sentence in sentences(text)[:30] if not _reports(sentence)]


def _reports(sentence: str) -> bool:
    """Whether a sentence proposes nothing: it tells of an error or of what was dropped, or asks to see something."""
    told = pattern("error").search(sentence) or pattern("looking").match(sentence)
    return bool(told or cues(sentence) & {"tried", "abandoned"})


def _best_share(weights: dict[str, float], *said: set[str]) -> float:
    held = max(sum(weight for term, weight in weights.items() if term in each) for each in said)
    return held / (sum(weights.values()) or 1)


def _beyond(text: str, known: str) -> str:
    shared = set(stems(known))
    return " ".join(word for word in prose(text).split() if shared.isdisjoint(stems(word)))


def _forms(request: str) -> set[str]:
    """Return the request and its first sentence, which usually says what is wanted, where the others say how."""
    return {request[:_LONGEST], *sentences(request[:_LONGEST])[:1]}


def _best(found: Iterable[Match]) -> Match | None:
    """Return the match with the highest score; of equals, the latest."""
    return max(found, key=lambda match: (round(match.score, 2), match.memory.at), default=None)
