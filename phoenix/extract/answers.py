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
    """Return the option, question or proposal of the last reply without which a passage of a prompt makes no sense."""
    if option := _named_option(said, before.options):
        return option
    return before.offer if opening and before.offer and _answers_offer(said, before.offer.text) else None


def _named_option(said: Passage, options: dict[str, Quote]) -> Quote | None:
    if said.label in options and "?" in options[said.label].text:
        return options[said.label]
    if said.label or not options or not (pick := _PICK.search(said.text)):
        return None
    name = pick[pick.lastindex or 0].lower()
    keys = list(options)[_ORDINALS.index(name) :][:1] if name in _ORDINALS else [f"option {name}", name]
    return next(filter(None, map(options.get, keys)), None)


def _answers_offer(said: Passage, offer: str) -> bool:
    if said.cues & {"assent", "refusal"} or labels.names_nothing(said.text):
        return True
    is_brief = len(said.text.encode()) <= _BRIEF and not said.asks and "request" not in said.cues
    echoes = leans(said.text) or len(subject(said.text)) < 3 or bool(subject(said.text) & subject(offer))
    return is_question(offer) and is_brief and echoes


def read_menu_answer(writer: LedgerWriter, event: Answer) -> None:
    """Enter an answer in a menu: as a decision if it is one of the options, and otherwise as typed words."""
    said = Passage.of(one_line(event.text, TEXT_LIMIT))
    item = writer.draft("words", said.text, "user", signals_of(said, "menu"))
    item.about = writer.quote(event.question, "assistant")
    if chosen := [label for label in event.options if label in (event.text, *event.text.split(", "))]:
        _label_decision(writer, item, event.options, chosen)
    elif labels.is_rule(said):
        item.kind, item.basis = "rule", "stated"
    if item.kind != "rule" and is_permission(event.text, event.question):
        item.signals["permission"] = 1
    writer.close(_earlier_decisions(writer, item.about.text))
    revise_earlier(writer, item)
    writer.add(item)


def _label_decision(writer: LedgerWriter, item: Item, options: dict[str, str], chosen: list[str]) -> None:
    item.kind, item.basis = "decision", "menu"
    item.others = [writer.quote(label, "assistant", 120) for label in options if label not in chosen][:MOST_OTHERS]
    item.why = writer.quote(options[chosen[0]], "assistant", 200) if options[chosen[0]] else None


def _earlier_decisions(writer: LedgerWriter, question: str) -> list[Item]:
    return [
        old
        for old in writer.labelled("decision")
        if old.about and old.about.text == question and not writer.is_current(old)
    ]


def revise_earlier(writer: LedgerWriter, new: Item) -> None:
    """Apply new words of the user to the labelled items of earlier messages."""
    for old in writer.labelled("rule", "decision", "dead_end", "thread", "step") if new.is_typed else ():
        if writer.is_current(old) or old.basis in ("task", "plan"):
            continue
        if writer.is_the_scribe_s(old) and old.kind != "rule":
            continue
        if _ends(new, old):
            writer.close([old])
        elif old.kind in ("rule", "decision"):
            if revisions.touches(new, old):
                writer.apply(Annotate(old.id, later=revisions.later_words(old, [new])))
        elif old.kind != "dead_end" and _settles(new, old):
            writer.unlabel(old)  # the user has taken it up, called it off or done it


def _ends(new: Item, old: Item) -> bool:
    return (old.kind == "rule" and revisions.lifts(new, old)) or (old.kind == "dead_end" and labels.takes_up(new, old))


def _settles(new: Item, open_item: Item) -> bool:
    return not (new.basis or new.text.endswith("?")) and labels.names_approach(new.text, open_item)
