"""A ledger opened for writing: items go in here, merge with their restatements, and make room for others."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2s
from itertools import chain
from math import log

from phoenix.attention.cues import cues
from phoenix.attention.voices import score
from phoenix.attention.words import subject, term_set
from phoenix.model.event import Event, Prompt
from phoenix.model.item import TEXT_LIMIT, Basis, Item, Kind, Quote, Source, Speaker
from phoenix.model.ledger import Ledger
from phoenix.text import one_line

MOST_ITEMS = 200
MOST_TEXT = 55_000  # characters in all quotations, after a pruning
_KEPT = 150  # items that a pruning leaves, so that it is not needed again at once
_OF_A_LABEL = 60  # so that a flood of one label cannot push out all else
_SAME = 0.8  # a passage with this share of its terms in an item says nothing new
_LETTERS = (b"abcdefghjkmnpqrstuvwxyz" * 12)[:256]
_CHARACTERS = b"abcdefghjkmnpqrstuvwxyz023456789" * 8
_RECENT = 5  # turns whose items a pruning favours: they have had no time to come up again


def item_id(row: str, text: str) -> str:
    """Six characters that start with a letter, so that YAML never takes them for a number."""
    digest = blake2s(f"{row}\n{text}".encode(), digest_size=6).digest()
    return (digest[:1].translate(_LETTERS) + digest[1:].translate(_CHARACTERS)).decode()


def topic(item: Item) -> frozenset[str]:
    """The terms that say what an item is about."""
    return subject(item.text) | subject(item.about.text) if item.about else subject(item.text)


def crowding(items: Iterable[Item]) -> dict[str, int]:
    """For each item, how many of its kind come before it in its message. Short of room, the last of a list go first."""
    seen: Counter[tuple[str, str, int]] = Counter()
    places = {}
    for item in items:
        message = (item.kind, item.source.session, item.source.line)
        places[item.id] = seen[message]
        seen[message] += 1
    return places


class LedgerWriter:
    """It holds nothing that the ledger does not: its indexes are derived, so batching cannot change a result."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.event = Event(0, 0, "")

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for place, item in enumerate(self.ledger.items):
            for term in topic(item):
                index[term].append(place)
        return index

    @cached_property
    def _by_id(self) -> dict[str, Item]:
        return {item.id: item for item in self.ledger.items}

    @cached_property
    def _labelled(self) -> list[Item]:
        return [item for item in self.ledger.items if item.basis]

    def labelled(self, *kinds: str) -> list[Item]:
        """The live items that have one of these labels."""
        return [item for item in self._labelled if item.kind in kinds and not item.closed]

    def near(self, text: str, least: int) -> list[tuple[Item, int]]:
        """The items that share at least so many terms of a text's subject, oldest first, and how many each shares."""
        index, items = self._index, self.ledger.items
        shared = Counter(chain.from_iterable([index[term] for term in subject(text) if term in index]))
        return [(items[place], shared[place]) for place in sorted([p for p, n in shared.items() if n >= least])]

    def get(self, name: str) -> Item | None:
        return self._by_id.get(name)

    def is_current(self, item: Item) -> bool:
        """Whether the item is of the message being read."""
        return item.source.line == self.event.line and not item.source.session

    def quote(self, text: str, speaker: Speaker, limit: int = TEXT_LIMIT) -> Quote:
        return Quote(text=one_line(text, limit), source=Source(speaker=speaker, line=self.event.line))

    def draft(
        self, kind: Kind, text: str, speaker: Speaker, signals: dict[str, float], basis: Basis | None = None
    ) -> Item:
        """An item said at the current event, not yet in the ledger."""
        event, text = self.event, one_line(text, TEXT_LIMIT)
        return Item(
            id=item_id(event.row or str(event.line), text),
            kind=kind,
            basis=basis,
            text=text,
            source=Source(speaker=speaker, line=event.line),
            signals=signals,
            turn=self.ledger.turn,
            at=event.at,
            prompt=event.line if isinstance(event, Prompt) else self.ledger.exchange.line,
        )

    def add(self, item: Item, *, merge: bool = True) -> Item:
        """Enter an item and return it, or return the earlier one that it restates."""
        twin = self.get(item.id)  # one row may say "yes" to several questions, or be quoted with and without a label
        if twin and (twin.about != item.about or (item.basis and not twin.basis)):
            item.id = item_id(item.id, item.about.text if item.about else item.kind)
        restated, size = self.get(item.id), len(subject(item.text))
        for other, shared in self.near(item.text, 1 if size < 5 else 2):
            if other.closed or item.source.speaker == "summary":
                continue
            if merge and shared >= _SAME * size and _restates(item, other):
                restated = other
                self._mention(other)
            elif shared >= 2 and shared * 2 >= len(subject(other.text)):
                self._mention(other)
        if not restated:
            self._enter(item)
        return restated or item

    def _enter(self, item: Item) -> None:
        """The last word on a subject counts for more than the first, which was often a guess."""
        items, line, familiar = self.ledger.items, item.source.line, 0
        for term in topic(item):
            places = self._index[term]
            if places and items[places[0]].source.line != line:
                familiar += 1
                if (last := items[places[-1]]).source.line != line and item.source.speaker != "summary":
                    last.signals["overtaken"] = min(last.signals.get("overtaken", 0) + 0.25, 2.5)
            places.append(len(items))
        if familiar:
            item.signals["familiar"] = round(log(1 + familiar), 1)
        if item.basis:
            self._labelled.append(item)
        items.append(item)
        self._by_id[item.id] = item

    def _mention(self, item: Item) -> None:
        if not (self.is_current(item) or (item.again and item.again[-1][0] == self.event.line)):
            item.again = [*item.again[-2:], (self.event.line, item.turn)]
            item.mentions, item.turn, item.idle = item.mentions + 1, self.ledger.turn, 0

    def close(self, items: Iterable[Item | None]) -> None:
        for item in items:
            if item and not item.closed:
                item.closed = self.event.line

    def retract(self, since: int) -> None:
        """Take back the items said from that line on, and what they and their messages did to the others."""

        def is_earlier(quote: Quote) -> bool:
            return bool(quote.source.session) or quote.source.line < since

        earlier = list(filter(is_earlier, self.ledger.items))
        self._keep([])
        for item in earlier:
            if item.closed >= since:
                item.closed = 0
            item.later = list(filter(is_earlier, item.later))
            while item.again and item.again[-1][0] >= since:
                item.mentions, item.turn = item.mentions - 1, item.again.pop()[1]
            item.signals.pop("overtaken", None)
            self._enter(item)

    def _keep(self, items: list[Item]) -> None:
        self.ledger.items = items
        for derived in ("_index", "_by_id", "_labelled"):
            vars(self).pop(derived, None)

    def prune(self) -> None:
        """Past the limits, drop what matters least. A rule that goes is counted, so that the note can say so."""
        ledger = self.ledger
        if len(ledger.items) <= MOST_ITEMS:
            return
        places = crowding(ledger.items)
        ranks = {item.id: self._rank(item, places[item.id]) for item in ledger.items}
        kept, size, labels, bar = set[str](), 0, Counter[str](), 0.0
        newest_first = ledger.items[::-1]
        for item in sorted(newest_first, key=lambda item: -ranks[item.id]):
            labels[item.kind] += bool(item.basis)
            if len(kept) < _KEPT and size < MOST_TEXT and labels[item.kind] <= _OF_A_LABEL:
                kept.add(item.id)
                size += sum(len(quote.text) + 60 for quote in item.quotes)
            elif item.kind == "rule" and not item.closed:
                ledger.overflow += 1
            elif not item.basis and not bar:
                bar = round(min(ranks[item.id], 1), 3)
        ledger.bar = bar
        self._keep([item for item in ledger.items if item.id in kept])

    def _rank(self, item: Item, place: int) -> float:
        ledger = self.ledger
        if item.closed:  # a closed rule or dead end outlasts trivia: it stops a summary reviving it
            return 0.3 if item.kind in ("rule", "dead_end") or item.closed >= ledger.exchange.line else 0
        if item.kind == "goal" or item.id == ledger.exchange.lead:
            return 3
        if item.kind == "rule" or item.basis == "task":
            return 1 + 1 / (1 + place)
        return score(item, ledger) + 0.2 * (ledger.turn - item.turn < _RECENT)


def _restates(new: Item, old: Item) -> bool:
    """Whether nothing is lost by keeping only the older: not a label, a speaker's standing, a negation or a detail."""
    if (new.basis and (new.kind, new.basis) != (old.kind, old.basis)) or (new.why and not old.why) or old.later:
        return False
    if ("negation" in cues(new.text)) != ("negation" in cues(old.text)):
        return False
    fresh = term_set(new.text) - term_set(old.text)
    if new.source.speaker == "user":
        return old.is_typed == new.is_typed and old.kind == new.kind and not fresh and not new.about
    return len(fresh) <= (1 - _SAME) * len(term_set(new.text)) and all(map(str.isalpha, fresh))
