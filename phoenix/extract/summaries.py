"""The client's summary: what it dropped, and what it alone knows."""

import re
from functools import lru_cache
from itertools import islice, pairwise

from phoenix.attention.cues import cues
from phoenix.attention.voices import TIERS, score, worth
from phoenix.attention.words import subject, term_set, terms
from phoenix.extract import dead_ends, threads
from phoenix.extract.book import Book
from phoenix.extract.passages import Passage, passages
from phoenix.extract.signals import signals_of
from phoenix.model.event import Compacted, Summary
from phoenix.model.item import Item
from phoenix.model.ledger import Compaction

MOST_COMPACTIONS = 300
MOST_HARVESTED = 12
_LISTED = 20  # so many of the latest compactions keep their lists of ids

_OWN_OUTPUT = re.compile(r"Phoenix note|phoenix show|^Quotations |\bL\d+[:,]|†")
_TELLING = dead_ends.REASONS | {
    "relayed",
    "tried",
    "abandoned",
    "contrast",
    "choice",
    "unfinished",
    "deferral",
    "blocked",
}
_LEAST_WORTH = 0.06
_KNOWN = 0.5  # a sentence with this share of its subject in one item, or the reverse, is that item retold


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
    needed = [item.text if len(subject(item.text)) > 1 or not item.about else f"{item.about.text} {item.text}"]
    needed += [item.why.text] if item.why and item.kind == "dead_end" else []
    return all(
        len(subject(text) & known) >= 0.8 * len(subject(text)) and len(_pairs(text) & pairs) >= 0.3 * len(_pairs(text))
        for text in needed
    )


def overlap(summary: str, item: Item) -> float:
    """How much of the item's wording the summary has, from 0 to 1: half for its terms, half for their order."""
    (known, pairs), named, paired = _contents(summary), subject(item.text), _pairs(item.text)
    return (len(named & known) / max(len(named), 1) + len(paired & pairs) / max(len(paired), 1)) / 2


def compacted(book: Book, event: Compacted) -> None:
    compactions = book.ledger.compactions
    compactions.append(Compaction(line=event.line, at=event.at, trigger=event.trigger, tokens=event.tokens))
    for old in compactions[-_LISTED - 1 : -_LISTED]:
        old.kept, old.dropped = [], []
    if len(compactions) > MOST_COMPACTIONS:
        del compactions[0]
        book.ledger.earlier_cycles += 1


def take(book: Book, event: Summary) -> None:
    ledger = book.ledger
    ledger.summary = event.text
    if ledger.compactions:
        last = ledger.compactions[-1]
        items = [item for item in ledger.live() if score(item, ledger) >= TIERS["HOT"]]
        last.dropped = [item.id for item in items if not holds(event.text, item)]
        last.kept = [item.id for item in items if item.id not in last.dropped]
    # With no work since the last one, a summary can only retell that one and the note.
    if not ledger.harvested:
        ledger.harvested = True
        _harvest(book, event.text.rpartition("\nSummary:\n")[2])


def _harvest(book: Book, text: str) -> None:
    said = passages("\n".join(line for line in text.split("\n") if not _OWN_OUTPUT.search(line)))
    found = [item for n, this in enumerate(said) if (item := _item(book, this, said[n + 1 : n + 2]))]
    news = (item for item in sorted(found, key=worth, reverse=True)[: MOST_HARVESTED * 2] if not _is_known(book, item))
    for item in islice(news, MOST_HARVESTED):
        book.add(item, [])


def _item(book: Book, said: Passage, following: list[Passage]) -> Item | None:
    if said.shape in ("heading", "intro") or said.asks or "retold" in cues(said.lead):
        return None
    if (said.cues.isdisjoint(_TELLING) and "next" not in cues(said.lead)) or len(term_set(said.text)) < 4:
        return None
    shown = cues(said.text.replace('"', ", ")) if "relayed" in said.cues else said.cues
    if shown & {"permission", "order", "lift"} or ("relayed" in shown and "deed" in shown and "negation" not in shown):
        return None  # in a summary's words, nobody could tell whether it still holds
    item = book.draft("insight", said.text, "summary", signals_of(said))
    if dead_ends.is_plain(said, *following):
        item.kind = "dead_end"
        dead_ends.explain(book, item, *following)
    elif "relayed" in shown and (shown & {"ban", "standing"} or shown >= {"general", "negation"}):
        item.kind = "rule"
    elif left := threads.classify(said):
        item.kind, item.status = left
    return item if item.kind != "insight" or worth(item) >= _LEAST_WORTH else None


def _is_known(book: Book, item: Item) -> bool:
    size = len(subject(item.text))
    return any(
        shared >= _KNOWN * min(size, len(subject(old.text))) and (shared > 1 or old.kind == "rule")
        for old, shared in book.near(item.text, least=1)
    )
