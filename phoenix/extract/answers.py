"""The user's answers. A verdict often names nothing, so it is kept with the question or the option that it is on."""

import re

from phoenix.attention import is_permission, subject
from phoenix.extract import labels
from phoenix.extract.passages import Passage, leans
from phoenix.extract.signals import signals_of
from phoenix.ledger import revisions
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import TEXT_LIMIT, Annotate, Answer, Exchange, Item, Quote
from phoenix.text import is_question, one_line

MOST_OTHERS = 3

_BRIEF = 100  # bytes: a longer answer says what it is on
_ORDINALS = ("first", "second", "third", "fourth")
_PICK = re.compile(
    rf"(?i:\bthe ({'|'.join(_ORDINALS)})(?: one| option)?(?:$|[.,!]| please))"
    r"|(?i:\b(?:option|approach|alternative) (\w)\b)|^\W{0,3}([a-fA-F1-9])(?:$|[.,)!+]| (?:please|for sure|but))"
    r"|\b(?:do|with|use|take|pick|prefer) ([A-F1-9])(?:$|[.,!])"
)


def answered_by(said: Passage, before: Exchange, *, opening: bool) -> Quote | None:
    """The option, question or proposal of the last reply without which a passage of a prompt makes no sense."""
    if said.label in before.options and "?" in before.options[said.label].text:
        return before.options[said.label]
    if before.options and not said.label and (pick := _PICK.search(said.text)):
        name = pick[pick.lastindex or 0].lower()
        keys = list(before.options)[_ORDINALS.index(name) :][:1] if name in _ORDINALS else [f"option {name}", name]
        if key := next(filter(before.options.__contains__, keys), None):
            return before.options[key]
    if not (opening and before.offer):
        return None
    if said.cues & {"assent", "refusal"} or labels.names_nothing(said.text):
        return before.offer
    asked = is_question(before.offer.text)
    is_brief = len(said.text.encode()) <= _BRIEF and not said.asks and "request" not in said.cues
    echoes = leans(said.text) or len(subject(said.text)) < 3 or subject(said.text) & subject(before.offer.text)
    return before.offer if asked and is_brief and echoes else None


def read_menu_answer(writer: LedgerWriter, event: Answer) -> None:
    """An answer in a menu is a decision if it is one of the options. Otherwise the user typed it."""
    chosen = [label for label in event.options if label == event.text or label in event.text.split(", ")]
    said = Passage.of(one_line(event.text, TEXT_LIMIT))
    item = writer.draft("words", said.text, "user", signals_of(said, "menu"))
    item.about = writer.quote(event.question, "assistant")
    if chosen:
        item.kind, item.basis = "decision", "menu"
        passed_over = [label for label in event.options if label not in chosen][:MOST_OTHERS]
        item.others = [writer.quote(label, "assistant", 120) for label in passed_over]
        if description := event.options[chosen[0]]:
            item.why = writer.quote(description, "assistant", 200)
    elif labels.is_rule(said):
        item.kind, item.basis = "rule", "stated"
    if item.kind != "rule" and is_permission(event.text, event.question):
        item.signals["permission"] = 1
    writer.close(
        old
        for old in writer.labelled("decision")
        if old.about and old.about.text == item.about.text and not writer.is_current(old)
    )
    revise_earlier(writer, item)
    writer.add(item)


def revise_earlier(writer: LedgerWriter, new: Item) -> None:
    """Apply new words of the user to the labelled items of earlier messages."""
    for old in writer.labelled("rule", "decision", "dead_end", "thread", "step") if new.is_typed else ():
        if writer.is_current(old) or old.basis in ("task", "plan"):
            continue
        if old.kind == "rule" and revisions.lifts(new, old):
            writer.close([old])
        elif old.kind in ("rule", "decision"):
            writer.apply(Annotate(old.id, later=revisions.later_words(old, [new])))
        elif old.kind == "dead_end":
            if labels.takes_up(new, old):
                writer.close([old])
        elif not (new.basis or new.text.endswith("?")) and labels.names_approach(new.text, old):
            writer.unlabel(old)  # the user has taken it up, called it off or done it
