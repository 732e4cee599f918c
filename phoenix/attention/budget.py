"""Fitting a budget: the most worth for each unit, and nothing twice."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from phoenix.attention.cues import cues
from phoenix.attention.words import sentences

_FLOOR, _POW = 0.4, 1
_REPEAT = 0.1  # with a smaller share of new terms, a quotation repeats what is already there
_ESSENTIAL = frozenset(
    {"negation", "cause", "effect", "limit", "contrast", "passing", "surprise", "condition", "hedge"}
)


class Bid(NamedTuple):
    value: float
    cost: int
    terms: frozenset[str]
    distinct: bool = False  # it is wanted even if others use the same terms


def best_first(bids: Sequence[Bid], said: set[str]) -> Iterator[int]:
    """Yield the place of each bid that adds something, best first. The caller adds to `said` the terms that it takes.

    A bid's gain only falls as others are taken, so it is worked out again only when it reaches the top.
    """
    heap = [(-bid.value / bid.cost, place) for place, bid in enumerate(bids)]
    heapify(heap)
    while heap:
        _, place = heappop(heap)
        value, cost, terms, distinct = bids[place]
        new = 1 if distinct or not terms else len(terms - said) / len(terms)
        gain = value / cost * (_FLOOR + (1 - _FLOOR) * new**_POW)
        if heap and gain < -heap[0][0]:
            heappush(heap, (-gain, place))
        elif new >= _REPEAT:
            yield place


@lru_cache(maxsize=2048)
def essence(text: str) -> str:
    """The text without those last sentences that neither limit nor explain what comes before them."""
    parts = sentences(text)
    while len(parts) > 1 and len(" ".join(parts[:-1])) > 60 and not cues(parts[-1]) & _ESSENTIAL:
        text = text[: text.rindex(parts.pop())].rstrip()
    return text
