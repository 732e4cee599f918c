"""Fitting a budget: the most worth for each unit, and nothing twice."""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

_REPEAT = 0.85  # a quotation with this share of its terms in one other repeats it
_OLD_NEWS = 0.2  # what is left of a quotation's value when others, taken together, have all its terms


class Bid(NamedTuple):
    value: float
    cost: int
    terms: frozenset[str]
    distinct: bool = False  # it is wanted even if others use the same terms


class Said:
    """The terms of what has been quoted so far."""

    def __init__(self) -> None:
        self._all: set[str] = set()
        self._each: list[frozenset[str]] = []

    def add(self, terms: frozenset[str]) -> None:
        self._all |= terms
        self._each.append(terms)

    def best_first(self, bids: Sequence[Bid]) -> Iterator[int]:
        """Yield the place of each bid that repeats nothing, best first. The caller `add`s those that it takes.

        A bid's gain only falls as others are taken, so it is worked out again only when it reaches the top.
        """
        heap = [(-bid.value / bid.cost, place) for place, bid in enumerate(bids)]
        heapify(heap)
        while heap:
            _, place = heappop(heap)
            value, cost, terms, distinct = bids[place]
            new = 1 if distinct or not terms else len(terms - self._all) / len(terms)
            gain = value / cost * (_OLD_NEWS + (1 - _OLD_NEWS) * new)
            if heap and gain < -heap[0][0]:
                heappush(heap, (-gain, place))
            elif new > 1 - _REPEAT or all(len(terms & other) < _REPEAT * len(terms) for other in self._each):
                yield place
