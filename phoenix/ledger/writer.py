"""Turns what is read at one event into operations on a ledger."""

from collections.abc import Iterable

from phoenix.ledger.entering import item_id
from phoenix.ledger.index import ItemIndex
from phoenix.ledger.operations import apply
from phoenix.model import (
    TEXT_LIMIT,
    Add,
    Basis,
    End,
    Event,
    Item,
    Kind,
    Ledger,
    Operation,
    Prompt,
    Quote,
    Source,
    Speaker,
)
from phoenix.text import one_line


class LedgerWriter:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.index = ItemIndex(ledger)
        self.event = Event(0, 0, "")

    def labelled(self, *kinds: str) -> list[Item]:
        """Return the live items that have one of these labels."""
        return [item for item in self.index.labelled if item.kind in kinds and not item.closed]

    def is_the_scribe_s(self, item: Item) -> bool:
        """Whether it is left to the scribe to end an item."""
        return "scribed" in item.signals and self.ledger.is_watched

    def get(self, item_id: str) -> Item | None:
        return self.index.by_id.get(item_id)

    def is_current(self, item: Item) -> bool:
        """Whether the item is of the message being read."""
        return item.source.line == self.event.line and not item.source.session

    def quote(self, text: str, speaker: Speaker, limit: int = TEXT_LIMIT) -> Quote:
        return Quote(text=one_line(text, limit), source=Source(speaker=speaker, line=self.event.line))

    def draft(
        self, kind: Kind, text: str, speaker: Speaker, signals: dict[str, float], basis: Basis | None = None
    ) -> Item:
        """Return an item said at the current event, not yet in the ledger."""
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

    def apply(self, operation: Operation) -> Item | None:
        return apply(self.ledger, operation, self.index)

    def add(self, item: Item, *, merge: bool = True) -> Item:
        """Enter an item and return it, or return the earlier one that it restates."""
        return self.apply(Add(item, merge)) or item

    def close(self, items: Iterable[Item | None]) -> None:
        for item in items:
            if item and not item.closed:
                self.apply(End("close", item.id, self.event.line))

    def unlabel(self, item: Item) -> None:
        self.apply(End("unlabel", item.id, self.event.line))
