"""`apply`, the one way in which a ledger's items change. Extraction, a model's reports and the user all go through it.

The user's operations replace records and never change one in place, so they can be applied to a shallow copy.
"""

from phoenix.ledger import entering, forgetting, limits
from phoenix.ledger.index import ItemIndex
from phoenix.ledger.revisions import later_words
from phoenix.model import (
    LABELS,
    Add,
    Annotate,
    Close,
    Curation,
    Edit,
    End,
    Explain,
    Forget,
    Item,
    Ledger,
    Logged,
    Operation,
    Pin,
    Prune,
    Quote,
    Retract,
    Source,
)


def apply(ledger: Ledger, operation: Operation, index: ItemIndex | None = None) -> Item | None:
    """Carry out an operation. For `Add`, return the item that now holds the words.

    Pass the same `index` with a run of operations, so that it is built only once.
    """
    index = index or ItemIndex(ledger)
    match operation:
        case Add():
            return entering.add(ledger, index, operation.item, merge=operation.merge)
        case Prune():
            limits.prune(ledger, index)
        case Annotate():
            _annotate(index.by_id[operation.id], operation)
        case Explain():
            _explain(index.by_id[operation.id], operation.read)
        case End():
            _end(ledger, index.by_id[operation.id], operation)
        case Retract():
            _retract(ledger, index, operation.since)
        case Forget():
            forgetting.remove(ledger, index, operation)
        case Close():
            index.replace_items([_closed(item) if item.id in operation.ids else item for item in ledger.items])
        case Edit():
            index.replace_items([edited(item, operation.entry) for item in ledger.items])
        case Pin():
            _pin(ledger, index, operation.item)
    return None


def _annotate(item: Item, operation: Annotate) -> None:
    if operation.signal:
        item.signals[operation.signal] = 1
    if operation.later is not None:
        item.later = operation.later
    if operation.turn is not None:
        item.turn = operation.turn


def _explain(item: Item, read: Item) -> None:
    item.says, item.signals = read.says, item.signals | read.signals
    item.why = read.why or (None if item.basis == "menu" else item.why)  # an option's description is no reason
    item.retry = read.retry
    item.scope = "project" if read.scope == "project" else item.scope


def _end(ledger: Ledger, item: Item, operation: End) -> None:
    ledger.log.append(Logged(operation.line, item.id, item.kind, item.basis, item.status))
    if operation.action == "close":
        item.closed = operation.line
    else:
        item.unlabel()


def _closed(item: Item) -> Item:
    return item.model_copy(update={"closed": item.closed or max(item.source.line, 1)})


def _retract(ledger: Ledger, index: ItemIndex, since: int) -> None:
    """Take back the items said from that line on, and what they and their messages did to the others."""

    def is_earlier(quote: Quote) -> bool:
        return bool(quote.source.session) or quote.source.line < since

    for entry in reversed(ledger.log):
        if entry.line >= since and (item := index.by_id.get(entry.id)):
            item.kind, item.basis, item.status = entry.kind, entry.basis, entry.status
    ledger.log = [entry for entry in ledger.log if entry.line < since]
    earlier = list(filter(is_earlier, ledger.items))
    index.replace_items([])
    for item in earlier:
        if item.closed >= since:
            item.closed = 0
        item.later = list(filter(is_earlier, item.later))
        while item.again and item.again[-1][0] >= since:
            item.mentions, item.turn = item.mentions - 1, item.again.pop()[1]
        item.signals.pop("overtaken", None)
        entering.enter(ledger, index, item)


def edited(item: Item, edit: Curation) -> Item:
    """Return the item as the user rewrote it, if the edit is for this item."""
    if item.id != edit.id:
        return item

    def quote(before: Quote | None, text: str) -> Quote | None:
        if before and before.text == text:
            return before
        return Quote(text=text, source=Source(speaker=edit.speaker)) if text else None

    changes = {
        "kind": edit.kind,
        "text": edit.text,
        "says": item.says if edit.text == item.text else "",
        "source": Source(speaker=edit.speaker) if item.says and edit.text != item.text else item.source,
        "status": edit.status,
        "about": quote(item.about, edit.about),
        "why": quote(item.why, edit.why),
        "basis": (item.basis or "user") if edit.kind in LABELS else None,
        "later": item.later if edit.text == item.text else [],
        "closed": item.closed if edit.text == item.text else 0,
    }
    return item.model_copy(update=changes)


def _pin(ledger: Ledger, index: ItemIndex, pin: Item) -> None:
    """Put a pin first, in place of any item that says the same, and with the user's later words on it."""
    others = [item for item in ledger.items if item.id != pin.id and not _is_repeated_by(item, pin)]
    if pin.kind in ("rule", "decision"):
        pin.later = later_words(pin, (item for item in others if item.at > pin.at and not item.pinned))
    index.replace_items([pin, *others])


def _is_repeated_by(item: Item, pin: Item) -> bool:
    if item.pinned or item.kind != pin.kind or (item.is_typed and not pin.is_typed):
        return False
    return forgetting.sentence_marks(item.text) == forgetting.sentence_marks(pin.text)
