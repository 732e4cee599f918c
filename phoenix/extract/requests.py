"""The life of a request: pending while the assistant works on it, and never again once it is answered."""

from phoenix.extract.book import Book
from phoenix.model.item import Item

# With one of these, a request also says something that outlasts it. Without, it is a chore.
_LASTING = frozenset({"norm", "wish", "contrast", "cause", "effect", "emphasis", "negation", "narrowing", "limit"})
_CHORE_SIZE = 36


def settle(book: Book, item: Item | None) -> None:
    if not item or item.settled or item.kind not in ("goal", "request"):
        return
    item.settled = book.event.line
    if item.kind == "request":
        item.kind = "decision" if item.about and "assent" in item.signals else "words"
        plain = len(item.text) < _CHORE_SIZE and not item.about and not _LASTING & item.signals.keys()
        if (
            "twin" in item.signals
            or ("request" in item.signals and plain)
            or ("permission" in item.signals and len(item.text) < _CHORE_SIZE)
        ):
            book.close([item])


def reopen(item: Item | None) -> None:
    """Take back a settling: the assistant went on working, or the user rewound."""
    if item and item.settled:
        item.closed = 0 if item.closed == item.settled else item.closed
        item.kind, item.settled = "goal" if item.kind == "goal" else "request", 0


def settle_all(book: Book) -> None:
    for item in book.ledger.live("goal", "request"):
        if not item.source.session:
            settle(book, item)
