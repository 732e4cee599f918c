"""A text as keywords, each weighed by how rare it is in the store."""

from collections import Counter
from math import log
from sqlite3 import Connection

from phoenix.attention import terms
from phoenix.attention.words import words
from phoenix.memory import keywords
from phoenix.memory.records import Reach
from phoenix.memory.wording import parts, stems

_MOST_WORDS = 24
_MOST_RANKED = 1500  # rows. BM25 takes a few microseconds for each that holds any of the words.
_PRIOR = 50  # rows imagined beside the real ones, so that in a young store no word is common
_USUAL_SIZE = 45  # terms of a passage


class Query:
    def __init__(self, db: Connection, text: str) -> None:
        self._db = db
        found = {terms(word)[0]: word for word in (*parts(text), *_compounds(text)) if terms(word)}
        longest = sorted(found, key=len, reverse=True)[:_MOST_WORDS]
        self._words = {stem: found[stem] for stem in longest} or {word: word for word in parts(text)[:_MOST_WORDS]}
        self._rows = {stem: keywords.frequency(db, word) for stem, word in self._words.items()}
        size = keywords.size(db) + _PRIOR
        self._plain = not found  # it has only words that are usually passed over
        self.weights = {stem: log((size + 1) / (rows + 0.5)) / log(2 * size + 2) for stem, rows in self._rows.items()}

    @property
    def keywords(self) -> dict[str, float]:
        """The words as they were spelt, with weights between 0 and 1."""
        return {word: self.weights[stem] for stem, word in self._words.items() if word.isalnum()}

    @property
    def unknown(self) -> float:
        """The share of its words that are nowhere in the store."""
        return sum(not rows for rows in self._rows.values()) / (len(self._rows) or 1)

    def find(self, reach: Reach, limit: int) -> list[int]:
        """Candidates by the rarer words; and the newest with the commoner ones, which would be slow to rank."""
        rare, common, rows = list[str](), list[str](), 0
        for stem in sorted(self._rows, key=self._rows.__getitem__):
            if self._rows[stem]:
                rows += self._rows[stem]
                (rare if rows <= _MOST_RANKED else common).append(self._words[stem])
        found = keywords.find(self._db, keywords.any_of(rare), reach, limit)
        if common:
            found += keywords.find(self._db, keywords.all_of(rare + common), reach, limit // 2, ranked=False)
        if len(found) < limit:
            found += keywords.find(self._db, keywords.any_of(common), reach, limit, ranked=False)
        return found

    def share(self, text: str) -> float:
        """How much of the query the text holds: BM25, as a share of what a usual passage with every word would get."""
        counts = Counter(parts(text) if self._plain else stems(text))
        damping = 1.2 * (0.25 + 0.75 * max(counts.total(), _USUAL_SIZE / 2) / _USUAL_SIZE)
        held = sum(weight * counts[stem] * 2.2 / (counts[stem] + damping) for stem, weight in self.weights.items())
        return held / (sum(self.weights.values()) or 1)

    def coverage(self, text: str) -> float:
        """The share of the query's weight whose words the text has, however often."""
        held = set(parts(text) if self._plain else stems(text))
        return sum(weight for stem, weight in self.weights.items() if stem in held) / (sum(self.weights.values()) or 1)


def _compounds(text: str) -> list[str]:
    return [word.lower() for word in words(text) if word.isascii() and len(parts(word)) > 1]
