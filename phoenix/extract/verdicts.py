"""The user's answers. A verdict often names nothing, so it is kept with the proposal or the option that it is on."""

import re

from phoenix.attention.cues import cues
from phoenix.extract import dead_ends, rules
from phoenix.extract.book import Book
from phoenix.extract.passages import Passage
from phoenix.model.event import Answer
from phoenix.model.item import TEXT_LIMIT, Item, Quote
from phoenix.model.ledger import Exchange
from phoenix.text import one_line

OBJECTIONS = frozenset({"refusal", "dislike", "failure", "undo", "mistake"})
MOST_OTHERS = 3

_PICK = re.compile(
    r"(?i:\b(?:option|approach|alternative) (\w)\b)|^\W{0,3}([a-fA-F1-9])(?:$|[.,)!+]| (?:please|for sure))"
    r"|\b(?:do|with|use|take|pick|prefer) ([A-F1-9])(?:$|[.,!])"
)


def attach(item: Item, said: Passage, before: Exchange, *, first: bool, numbered: bool) -> None:
    """Set what the passage answers, if it needs that to make sense, and label a pick as a decision."""
    options, shown = before.options, said.cues
    if numbered and said.label in options and "?" in options[said.label].text:
        item.about = options[said.label]
        item.signals |= {"assent": 1} if "refusal" not in shown else {}
    elif (key := _picked(said, options)) and not said.asks:
        item.about = options[key]
        if item.kind in ("words", "decision") and not shown & OBJECTIONS:
            item.kind, item.signals["pick"] = "decision", 1
            rivals = [quote for other, quote in options.items() if other != key and _family(other) == _family(key)]
            item.others = [] if key.isdecimal() else [_brief(quote) for quote in rivals[:MOST_OTHERS]]
    elif not first:
        return
    elif before.refused and ("rejection" in item.signals or shown & OBJECTIONS or "deed" in cues(before.refused.text)):
        item.about, item.signals["refused"] = before.refused, 1
    elif not dead_ends.needs_subject(said.text):
        return
    elif shown & OBJECTIONS or "deferral" in shown:
        asked = before.offer and (before.state != "answered" or not shown & {"failure", "undo"})
        item.about = before.offer if asked else before.gist
    elif before.offer and before.state == "answered" and item.kind != "rule" and not said.asks:
        questioned = before.offer.text.endswith(("?", "？"))
        if "assent" in shown or (questioned and not shown & {"request", "nudge"} and len(said.text) < 60):
            item.about, item.signals["assent"] = before.offer, 1


def received(book: Book, opening: frozenset[str]) -> None:
    """How the assistant's reply opens shows what the prompt was: an order that it acts on, or a correction."""
    ledger = book.ledger
    said = [item for item in book.latest(ledger.exchange.line) if item.source.speaker == "user"]
    for item in said:
        item.signals |= {"conceded": 1} if "concession" in opening else {}
        item.signals |= {"acted_on": 1} if "announcement" in opening else {}
    if "correction" in opening and not any(item.kind in ("rule", "dead_end") for item in said):
        doubts = [item for item in said if item.kind in ("words", "request") and "pasted" not in item.signals]
        doubt = next((item for item in doubts if "negation" in item.signals), None)
        if doubt and not doubt.signals.keys() & {"permission", "impersonal", "long"}:
            doubt.kind, ledger.exchange.unexplained, ledger.exchange.objection = "dead_end", doubt.id, True


def _picked(said: Passage, options: dict[str, Quote]) -> str:
    match = _PICK.search(said.text) if options else None
    name = match[match.lastindex or 0].lower() if match else ""
    return next((key for key in (f"option {name}", name) if key in options), "")


def _family(key: str) -> tuple[bool, bool]:
    return key.startswith("option"), key[-1].isdecimal()


def _brief(quote: Quote, limit: int = 120) -> Quote:
    return Quote(text=one_line(quote.text, limit), source=quote.source)


def menu(book: Book, event: Answer) -> None:
    """An answer in a menu: a decision if it is one of the options, else the user's own words."""
    chosen = [label for label in event.options if label == event.text or label in event.text.split(", ")]
    said = Passage.of(one_line(event.text, TEXT_LIMIT))
    sure = not chosen and rules.is_plain(said)
    signals = dict.fromkeys(["pick"] if chosen else ["sure"] if sure else [], 1.0)
    item = book.draft(
        "rule" if sure else "words" if not chosen and (said.asks or "request" in said.cues) else "decision",
        event.text,
        "user",
        signals,
    )
    item.about = book.quote(event.question, "assistant")
    if chosen:
        passed = [label for label in event.options if label not in chosen]
        item.others = [_brief(book.quote(label, "assistant")) for label in passed[:MOST_OTHERS]]
        item.why = _brief(book.quote(reason, "assistant"), 200) if (reason := event.options[chosen[0]]) else None
    if not sure and rules.is_permission(event.text, event.question):
        item.signals["permission"] = 1
    book.close(
        old
        for old in book.ledger.live("decision")
        if old.about and old.about.text == item.about.text and old.source != item.source
    )
    book.add(item)
