"""The life of a request: pending while the assistant works on it, and never again once it is answered."""

import re

from phoenix.attention.cues import cues
from phoenix.attention.words import subject, term_set
from phoenix.extract.book import Book, item_id
from phoenix.extract.passages import Passage
from phoenix.model.item import Item
from phoenix.model.ledger import Exchange

# With one of these, a short request also says something that outlasts it. Without, it is a chore.
_LASTING = frozenset({"norm", "wish", "contrast", "cause", "effect", "emphasis", "negation", "narrowing", "limit"})
_PROMISE = 2  # passages at the end of a reply, in which it may promise more work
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
    lead = min(asked, key=lambda item: _unfitness(item, opening))
    aside = before.state == "answered" and _only_asks(lead)
    if overtakes and not aside and (before.replies or before.steps or before.state != "working"):
        settle_all(book)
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
        and (bool(shown & {"order", "lift"}) or item.text.endswith("?") or not shown & {"nudge", "assent", "cancel"})
    )


def _may_lead(item: Item, opening: bool) -> bool:
    if item.kind == "rule" and "sure" in item.signals and not _COMPOUND.search(item.text):
        return False
    asks = item.kind == "words" or bool(item.signals.keys() & {"request", "pick"})
    return asks or (opening and "sure" not in item.signals)


def _unfitness(item: Item, opening: bool) -> tuple[bool, ...]:
    signals = item.signals
    return "pasted" in signals, "permission" in signals, not opening and "request" not in signals, "sure" in signals


def _only_asks(item: Item | None) -> bool:
    return bool(item and "inquiry" in item.signals)


def carry_on(book: Book, said: list[Passage]) -> None:
    """A reply that answers a question and promises more work is still busy with the request before the question."""
    ledger = book.ledger
    promise = next((each for each in said[-_PROMISE:] if "promise" in each.cues), None)
    question = book.get(ledger.exchange.lead)
    if not (promise and question and question.kind == "request" and _only_asks(question)):
        return
    earlier = (book.get(exchange.lead) for exchange in reversed(ledger.exchanges))
    work = next((item for item in earlier if item and not _only_asks(item)), None)
    if work and not work.closed and subject(work.text) & subject(promise.text):
        settle_all(book)
        reopen(work)
        ledger.exchange.lead = work.id


def settle_all(book: Book) -> None:
    """The requests of this session are answered or overtaken. What they said of lasting things stays.

    To answer a question, with no work done, settles only the question.
    """
    lead = book.get(book.ledger.exchange.lead)
    aside = _only_asks(lead) and not book.ledger.exchange.steps
    for item in book.pending("goal", "request"):
        if aside and not _only_asks(item):
            continue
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
