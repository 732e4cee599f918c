"""How much of an item the client's summary holds."""

from functools import lru_cache
from itertools import pairwise

from phoenix.attention.words import subject, terms
from phoenix.model import Item


@lru_cache(maxsize=4)
def _contents(summary: str) -> tuple[frozenset[str], frozenset[tuple[str, str]]]:
    said = terms(summary)
    return frozenset(said), frozenset(pairwise(said))


@lru_cache(maxsize=512)
def _pairs(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(terms(text)))


def holds(summary: str, item: Item) -> bool:
    """Whether the summary has the item's terms, and has them together. A dead end needs its reason too."""
    known, pairs = _contents(summary)
    needed = [item.gist if len(subject(item.gist)) > 1 or not item.about else f"{item.about.text} {item.text}"]
    needed += [item.why.text] if item.why and item.kind == "dead_end" else []
    return all(
        len(subject(text) & known) >= 0.8 * len(subject(text)) and len(_pairs(text) & pairs) >= 0.3 * len(_pairs(text))
        for text in needed
    )


def overlap(summary: str, item: Item) -> float:
    """How much of the item's wording the summary has, from 0 to 1: half for its terms, half for their order."""
    (known, pairs), named, paired = _contents(summary), subject(item.text), _pairs(item.text)
    return (len(named & known) / max(len(named), 1) + len(paired & pairs) / max(len(paired), 1)) / 2
