"""The life of a request: pending while the assistant works on it, and never again once it is answered."""

import re

from phoenix.attention.cues import cues
from phoenix.attention.words import term_set
from phoenix.extract.book import Book, item_id
from phoenix.model.item import Item
from phoenix.model.ledger import Exchange

# With one of these, a short request also says something that outlasts it. Without, it is a chore.
_LASTING = frozenset({"norm", "wish", "contrast", "cause", "effect", "emphasis", "negation", "narrowing", "limit"})
_CHORE = 36  # characters
_COMPOUND = re.compile(r", | and | but ")


def take(book: Book, items: list[Item], before: Exchange, *, overtakes: bool) -> list[Item]:
    """A prompt's items that say anything, one of them made the goal or the pending request if it asks for work."""
    ledger = book.ledger
    if items and (shown := cues(items[0].text)) & {"cancel"} and "lift" not in shown:
        cancelled = book.get(before.lead)
        book.close([cancelled] if cancelled and not (cancelled.settled and before.steps) else [])
    items = [item for item in items if _says_something(item)]
    opening = not ledger.goal or bool(ledger.goal.source.session)
    if not (asked := [item for item in items if _may_lead(item, opening)]):
        # "Continue" carries on with what was under way, here or in the session before.
        left = [item.id for item in ledger.live("request") if ledger.turn == 1 and item.source.session]
        ledger.exchange.lead = "".join(left[-1:]) or (before.lead if before.state != "answered" else "")
        return items
    if overtakes and (before.replies or before.steps or before.state != "working"):
        settle_all(book)
    lead = min(asked, key=lambda item: _unfitness(item, opening))
    if lead.kind != "words" and ("sure" in lead.signals or not opening):
        # "Fix it, but leave the schema alone" is a request for now, and a rule for good.
        signals = {"twin": 1} | {name: 1 for name in ("permission", "refused") if name in lead.signals}
        lead = lead.model_copy(update={"id": item_id(lead.id, "request"), "why": None, "signals": signals})
        items.append(lead)
    lead.kind, lead.status = "goal" if opening and "permission" not in lead.signals else "request", None
    ledger.exchange.lead = lead.id
    return items


def _says_something(item: Item) -> bool:
    if item.kind != "words" or item.about:
        return bool(item.text)
    shown, size = cues(item.text), len(term_set(item.text))
    return size > 2 or (
        size > 0
        and "intro" not in item.signals
        and (bool(shown & {"order", "lift"}) or not shown & {"nudge", "assent", "cancel"})
    )


def _may_lead(item: Item, opening: bool) -> bool:
    if item.kind == "rule" and "sure" in item.signals and not _COMPOUND.search(item.text):
        return False
    asks = item.kind == "words" or bool(item.signals.keys() & {"request", "pick"})
    return asks or (opening and "sure" not in item.signals)


def _unfitness(item: Item, opening: bool) -> tuple[bool, ...]:
    signals = item.signals
    return "pasted" in signals, "permission" in signals, not opening and "request" not in signals, "sure" in signals


def settle_all(book: Book) -> None:
    """The requests of this session are answered or overtaken. What they said of lasting things stays."""
    for item in book.pending("goal", "request"):
        if item.settled or (item.source.session and item.id != book.ledger.exchange.lead):
            continue
        item.settled, signals = book.event.line, item.signals
        if item.kind == "request":
            item.kind = "decision" if item.about and "assent" in signals else "words"
            chore = "request" in signals and not item.about and not _LASTING & signals.keys()
            if "twin" in signals or (len(item.text) < _CHORE and (chore or "permission" in signals)):
                book.close([item])


def reopen(item: Item | None) -> None:
    """Take back a settling: the assistant went on working, or the user rewound."""
    if item and item.settled:
        item.closed = 0 if item.closed == item.settled else item.closed
        item.kind, item.settled = "goal" if item.kind == "goal" else "request", 0
