"""A ledger opened for writing: items go in here, merge with their restatements, and make room for others."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2s
from itertools import chain, takewhile
from math import log

from phoenix.attention.cues import cues
from phoenix.attention.voices import score
from phoenix.attention.words import subject, term_set
from phoenix.model.event import Event
from phoenix.model.item import TEXT_LIMIT, Item, Kind, Quote, Source, Speaker
from phoenix.model.ledger import Ledger
from phoenix.text import one_line

MOST_ITEMS = 200
MOST_TEXT = 55_000  # characters in all quotations, after a pruning
_KEPT = 150  # items that a pruning leaves, so that it is not needed again at once
_OF_A_KIND = 60  # so that a flood of one kind cannot push out the others
_SAME = 0.8  # a passage with this share of its terms in an item says nothing new
_LETTERS = (b"abcdefghjkmnpqrstuvwxyz" * 12)[:256]
_CHARACTERS = b"abcdefghjkmnpqrstuvwxyz023456789" * 8
_PASSING = ("goal", "request", "step", "forming", "thread")
_RECENT = 5  # turns whose items a pruning favours: they have had no time to come up again
_PLAIN = ("words", "insight")

Near = list[tuple[Item, int]]


def item_id(row: str, text: str) -> str:
    """Six characters that start with a letter, so that YAML never takes them for a number."""
    digest = blake2s(f"{row}\n{text}".encode(), digest_size=6).digest()
    return (digest[:1].translate(_LETTERS) + digest[1:].translate(_CHARACTERS)).decode()


class Book:
    """It holds nothing that the ledger does not: the index is derived, so batching cannot change a result."""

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
    def _passing(self) -> list[Item]:
        return [item for item in self.ledger.items if item.kind in _PASSING or item.settled]

    def pending(self, *kinds: str) -> list[Item]:
        """The live items of some of the kinds that the next message may end, without a look at all the others."""
        return [item for item in self._passing if item.kind in kinds and not item.closed]

    def near(self, text: str, least: int = 0) -> Near:
        """The items that share terms of a text's subject, open or closed, oldest first, and how many each shares."""
        index, items, terms = self._index, self.ledger.items, subject(text)
        shared = Counter(chain.from_iterable([index[term] for term in terms if term in index]))
        least = least or (1 if len(terms) < 5 else 2)
        return [(items[place], shared[place]) for place in sorted([p for p, n in shared.items() if n >= least])]

    def get(self, name: str) -> Item | None:
        return self._by_id.get(name) if name else None

    def is_current(self, item: Item) -> bool:
        """Whether the item is of the message being read."""
        return item.source.line == self.event.line and not item.source.session

    def quote(self, text: str, speaker: Speaker) -> Quote:
        return Quote(text=one_line(text, TEXT_LIMIT), source=Source(speaker=speaker, line=self.event.line))

    def draft(self, kind: Kind, text: str, speaker: Speaker, signals: dict[str, float]) -> Item:
        """An item said at the current event, not yet in the ledger."""
        text, source = one_line(text, TEXT_LIMIT), Source(speaker=speaker, line=self.event.line)
        name = item_id(self.event.row or str(self.event.line), text)
        return Item(id=name, kind=kind, text=text, source=source, signals=signals, turn=self.ledger.turn)

    def add(self, item: Item, near: Near | None = None) -> Item:
        """Enter an item, and return it, or the earlier one that it restates."""
        if item.about and (twin := self.get(item.id)) and twin.about != item.about:
            item.id = item_id(item.id, item.about.text)  # one row may say "yes" to several questions
        restated, enough = self.get(item.id), _SAME * len(subject(item.text))
        for other, shared in self.near(item.text) if near is None else near:
            if other.closed:
                continue
            if shared >= enough and _restates(item, other):
                restated = other
            elif item.source.speaker == "summary" or shared < 2 or shared * 2 < len(subject(other.text)):
                continue
            self._mention(other)
        if restated:
            return restated
        self._enter(item)
        return item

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
        if item.kind in _PASSING or item.settled:
            self._passing.append(item)
        items.append(item)
        self._by_id[item.id] = item

    def latest(self, line: int) -> list[Item]:
        """The items said from that line on."""
        recent = takewhile(
            lambda item: item.source.line >= line and not item.source.session, reversed(self.ledger.items)
        )
        return list(recent)[::-1]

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
        earlier = [item for item in self.ledger.items if item.source.session or item.source.line < since]
        self._keep([])
        for item in earlier:
            item.closed *= item.closed < since
            if item.why and not item.why.source.session and item.why.source.line >= since:
                item.why = None
            while item.again and item.again[-1][0] >= since:
                item.mentions, item.turn = item.mentions - 1, item.again.pop()[1]
            item.signals.pop("overtaken", None)
            self._enter(item)

    def _keep(self, items: list[Item]) -> None:
        self.ledger.items = items
        for derived in ("_index", "_by_id", "_passing"):
            vars(self).pop(derived, None)

    def prune(self) -> None:
        """Past the limits, drop what matters least. A closed item outlasts trivia: it stops a summary reviving it."""
        ledger = self.ledger
        if len(ledger.items) <= MOST_ITEMS:
            return

        line, lead = ledger.exchange.line, ledger.exchange.lead

        def rank(item: Item) -> float:
            if item.closed:
                return 0.3 if item.kind in ("rule", "dead_end") or item.closed >= line else 0
            if item.kind == "goal" or item.id == lead:
                return 3
            return score(item, ledger) + 0.2 * (ledger.turn - item.turn < _RECENT)

        kept, size, kinds, bar = set[str](), 0, Counter[str](), 0.0
        for item in reversed(sorted(ledger.items, key=rank)):  # noqa: C413  # of equals, the newest first
            kinds[item.kind] += 1
            if len(kept) < _KEPT and size < MOST_TEXT and (kinds[item.kind] <= _OF_A_KIND or item.kind in _PLAIN):
                kept.add(item.id)
                size += _size(item)
            elif item.kind in _PLAIN and not bar:
                bar = round(min(rank(item), 1), 3)
        ledger.bar = bar
        self._keep([item for item in ledger.items if item.id in kept])


def topic(item: Item) -> frozenset[str]:
    """The terms that say what an item is about."""
    return subject(item.text) | subject(item.about.text) if item.about else subject(item.text)


def _size(item: Item) -> int:
    return sum(len(quote.text) + 60 for quote in (item, item.about, item.why, *item.others) if quote)


def _restates(new: Item, old: Item) -> bool:
    """Whether nothing is lost by keeping only the older: not a label, a speaker's standing, a negation or a detail."""
    if (
        new.kind not in (old.kind, *_PLAIN)
        or (new.why and not old.why)
        or new.signals.get("sure", 0) > old.signals.get("sure", 0)
    ):
        return False
    if new.kind in ("goal", "request") or ("negation" in cues(new.text)) != ("negation" in cues(old.text)):
        return False
    fresh = term_set(new.text) - term_set(old.text)
    if new.source.speaker == "user":
        return old.source.speaker == "user" and not fresh and not new.about and new.kind == old.kind
    return len(fresh) <= (1 - _SAME) * len(term_set(new.text)) and all(map(str.isalpha, fresh))
