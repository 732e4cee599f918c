"""Quick ways to find a ledger's items."""

from collections import Counter, defaultdict
from functools import cached_property
from itertools import chain

from phoenix.attention import subject
from phoenix.model import Item, Ledger


def topic(item: Item) -> frozenset[str]:
    """The terms that say what an item is about."""
    return subject(item.text) | subject(item.about.text) if item.about else subject(item.text)


class ItemIndex:
    """Derived from the ledger when first needed, so how operations are batched cannot change a result."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """For each term, the places of the items that are about it."""
        places = defaultdict(list)
        for place, item in enumerate(self._ledger.items):
            for term in topic(item):
                places[term].append(place)
        return places

    @cached_property
    def by_id(self) -> dict[str, Item]:
        return {item.id: item for item in self._ledger.items}

    @cached_property
    def labelled(self) -> list[Item]:
        return [item for item in self._ledger.items if item.basis]

    def near(self, text: str, least: int) -> list[tuple[Item, int]]:
        """Return the items that share `least` terms of a text's subject, oldest first, and how many each shares."""
        places, items = self.places, self._ledger.items
        shared = Counter(chain.from_iterable([places[term] for term in subject(text) if term in places]))
        return [(items[place], shared[place]) for place in sorted([p for p, n in shared.items() if n >= least])]

    def append(self, item: Item) -> None:
        """Put an item at the end of the ledger."""
        for term in topic(item):
            self.places[term].append(len(self._ledger.items))
        if item.basis:
            self.labelled.append(item)
        self.by_id[item.id] = item
        self._ledger.items.append(item)

    def replace_items(self, items: list[Item]) -> None:
        self._ledger.items = items
        for derived in ("places", "by_id", "labelled"):
            vars(self).pop(derived, None)
