"""Which items a ledger keeps once it has outgrown its limits."""

from collections import Counter
from collections.abc import Iterable

from phoenix.attention import score
from phoenix.ledger.index import ItemIndex
from phoenix.model import OUTLOOK, Item, Ledger

MOST_ITEMS = 200
MOST_TEXT = 55_000  # characters in all quotations, after a pruning
_KEPT = 150  # items that a pruning leaves, so that it is not needed again at once
_OF_A_LABEL = 60  # so that a flood of one label cannot push out all else
_RECENT = 5  # turns whose items a pruning favours: they have had no time to come up again


def crowding(items: Iterable[Item]) -> dict[str, int]:
    """For each item, how many of its kind come before it in its message. Short of room, the last of a list go first."""
    seen: Counter[tuple[str, str, int]] = Counter()
    places = {}
    for item in items:
        message = (item.kind, item.source.session, item.source.line)
        places[item.id] = seen[message]
        seen[message] += 1
    return places


def prune(ledger: Ledger, index: ItemIndex) -> None:
    """Past the limits, drop what matters least. A rule that goes is counted, so that the note can say so."""
    if len(ledger.items) <= MOST_ITEMS:
        return
    places = crowding(ledger.items)
    ranks = {item.id: _rank(item, ledger, places[item.id]) for item in ledger.items}
    newest_first = ledger.items[::-1]
    kept, dropped = _split(sorted(newest_first, key=lambda item: -ranks[item.id]))
    ledger.overflow += sum(item.kind == "rule" and not item.closed for item in dropped)
    ledger.bar = next(filter(None, (round(min(ranks[item.id], 1), 3) for item in dropped if not item.basis)), 0.0)
    ledger.log = [entry for entry in ledger.log if entry.id in kept]
    index.replace_items([item for item in ledger.items if item.id in kept])


def _split(best_first: list[Item]) -> tuple[set[str], list[Item]]:
    """Return the ids of the items that have room, and the other items."""
    kept, dropped, size, labels = set[str](), [], 0, Counter[str]()
    for item in best_first:
        labels[item.kind] += bool(item.basis)
        if len(kept) < _KEPT and size < MOST_TEXT and labels[item.kind] <= _OF_A_LABEL:
            kept.add(item.id)
            size += sum(len(quote.text) + 60 for quote in item.quotes)
        else:
            dropped.append(item)
    return kept, dropped


def _rank(item: Item, ledger: Ledger, place: int) -> float:
    if item.closed:  # a closed rule or dead end outlasts trivia: it stops a summary reviving it
        return 0.3 if item.kind in ("rule", "dead_end") or item.closed >= ledger.exchange.line else 0
    if item.kind in ("goal", *OUTLOOK) or item.id == ledger.exchange.lead:
        return 3
    if item.kind == "rule" or item.basis in ("task", "report"):
        return 1 + 1 / (1 + place)
    return score(item, ledger) + 0.2 * (ledger.turn - item.turn < _RECENT)
