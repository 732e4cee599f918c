"""Ledgers of format 1, whose labels were often guesses. Every quotation stays; a label stays only if it has a basis."""

from typing import Any

from phoenix.extract import labels
from phoenix.extract.passages import Passage
from phoenix.ledger.revisions import later_words
from phoenix.model import LABELS, Basis, Item, Ledger


def upgraded(stored: dict[str, Any]) -> Ledger:
    """The ledger for the JSON of one in format 1."""
    for item in stored.get("items", ()):
        if item["kind"] == "request":
            item["kind"] = "words"
        if item["source"]["speaker"] == "user" and "bullet" in item["signals"] and not item["about"]:
            item["signals"]["lead_lost"] = 1  # it may have stood under "Don't:"
    exchanges = stored.get("exchanges") or [{}]
    stops = [*(exchange.get("stop") for exchange in exchanges[1:]), stored.get("stopping_point")]
    for exchange, stop in zip(exchanges, stops, strict=True):
        exchange.update(short_reply=stop, setback=False)
    ledger = Ledger.model_validate(stored | {"exchanges": exchanges})
    review_guesses(ledger)
    return ledger


def review_guesses(ledger: Ledger) -> None:
    """Give each labelled item that has no basis the one that it would get today, or take its label off."""
    for place, item in enumerate(ledger.items):
        if item.kind not in LABELS or item.basis:
            continue
        item.basis = _basis(item)
        if not item.basis:
            item.unlabel()
            if item.about and item.signals.keys() >= {"refused", "rejection"}:
                labels.label_refusal(item, item.about.text)
        if item.kind == "rule":
            item.later = later_words(item, (new for new in ledger.items[place:] if new.source != item.source))


def _basis(item: Item) -> Basis | None:
    signals = item.signals
    if "reported" in signals:
        return "report"
    if "task" in signals:
        return "task"
    if "plan" in signals:
        return "plan"
    if item.kind == "decision" and item.others and "pick" in signals and item.others[0].source.line == item.source.line:
        return "menu"
    return "stated" if is_stated(item.kind, item.source.speaker, item.text, item.why.text if item.why else "") else None


def is_stated(kind: str, speaker: str, text: str, why: str) -> bool:
    """Whether the words alone bear out the label."""
    if kind == "dead_end":
        return bool(labels.dead_end_in(Passage.of(text if why in text else f"{text} {why}")))
    said = Passage.of(text)
    if kind == "rule":
        return speaker == "user" and labels.is_rule(said)
    return kind == "thread" and speaker == "user" and labels.is_put_off(said)
