"""The user's answers. A verdict often names nothing, so it is kept with the proposal or the option that it is on."""

import re

from phoenix.attention.cues import cues
from phoenix.attention.words import subject, term_set
from phoenix.extract import dead_ends, rules
from phoenix.extract.book import Book
from phoenix.extract.passages import Passage
from phoenix.model.event import Answer
from phoenix.model.item import TEXT_LIMIT, Item, Quote
from phoenix.text import one_line

OBJECTIONS = frozenset({"refusal", "dislike", "failure", "undo"})
MOST_OTHERS = 3

_FEELINGS = frozenset({"hat", "lov", "think", "want", "ugly", "annoy", "confus"})  # as terms
_PUT_OFF = frozenset({"deferral", "passing"})
_FOR_NOW = re.compile(r" (?:yet|for now|today)$")
_QUESTION = ("?", "？")
_BRIEF = 80  # characters: a longer answer says what it is on
_BEFORE_QUESTION = re.compile(r".*(?:[,.;] | - )")
_OF_FACT = re.compile(r"(?:Is|Are|Was|Were|Do|Does|Did|Has|Have) .*\?$")  # a no to it turns nothing down
_ORDINALS = ("first", "second", "third", "fourth")
_NTH = re.compile(rf"(?i:\bthe ({'|'.join(_ORDINALS)})(?: one| option)?(?:$|[.,!]| please))")
_PICK = re.compile(
    r"(?i:\b(?:option|approach|alternative) (\w)\b)|^\W{0,3}([a-fA-F1-9])(?:$|[.,)!+]| (?:please|for sure))"
    r"|\b(?:do|with|use|take|pick|prefer) ([A-F1-9])(?:$|[.,!])"
)


def judge(book: Book, item: Item, said: Passage, *, numbered: bool) -> None:
    """Give a passage of a prompt what it answers, and the label that its place in the exchange bears out."""
    vetoed = "opening" in item.signals and vetoes(book, said)
    if vetoed:
        item.about, item.signals["refusal"] = book.ledger.exchange.offer, 1
        item.kind = "thread" if said.cues & _PUT_OFF else "dead_end"
        item.signals.pop("ban", None)
    else:
        _attach(book, item, said, numbered)
    shown, signals, about = said.cues, item.signals, item.about.text if item.about else ""
    if item.kind == "thread":
        item.status = "deferred" if "deferral" in shown or vetoed else "noted"
    elif item.kind == "words" and "refused" in signals and not said.asks:
        item.kind = "rule" if "deed" in cues(about) and "passing" not in shown else "dead_end"
    elif item.kind == "words" and book.ledger.turn > 1 and not signals.keys() & {"long", "impersonal"}:
        informs = _OF_FACT.match(about) and "offer" not in cues(about) and "refusal" in shown
        item.kind = "dead_end" if _objects(said, "opening" in signals) and not informs else "words"
    if not ("sure" in signals and item.kind == "rule") and rules.is_permission(said.text, about):
        signals["permission"] = 1


def vetoes(book: Book, said: Passage) -> bool:
    """Whether it turns down the last proposal without naming it: "Don't do that" is a verdict, and no rule."""
    before, shown = book.ledger.exchange, said.cues
    if not before.offer or before.refused or said.asks or shown.isdisjoint({"ban", "veto"}):
        return False
    against = [each for each in dead_ends.CLAUSE.split(said.text) if cues(each) & {"ban", "veto", "standing"}]
    return bool(against) and all(map(_is_veto, against))


def _is_veto(clause: str) -> bool:
    if cues(clause) & {"general", "standing", "deed"} or "ever" in clause.split():
        return False
    return "veto" in cues(clause) or rules.names_nothing(_FOR_NOW.sub("", clause))


def _objects(said: Passage, opening: bool) -> bool:
    """A question rules nothing out until it is answered, and words that name nothing need those before them."""
    shown = said.cues
    if shown & {"cancel", "curiosity"} or not (opening or term_set(said.text) - _FEELINGS):
        return False
    states = opening and not dead_ends.has_question(said.text)
    if "contrast" in shown and "condition" not in shown and ("request" in shown or states):
        return True
    if said.asks:  # but it may follow a complaint: "this is confusing, can we use a table?"
        shown = cues(stated[0]) if (stated := _BEFORE_QUESTION.match(said.text)) else frozenset()
    return bool(shown & {"dislike", "undo"} or (opening and shown & {"refusal", "failure"}))


def _attach(book: Book, item: Item, said: Passage, numbered: bool) -> None:
    """Set what the passage answers, if it needs that to make sense, and label a pick as a decision."""
    before, shown = book.ledger.exchange, said.cues
    options = before.options
    if numbered and said.label in options and "?" in options[said.label].text:
        item.about = options[said.label]
        if item.kind == "words" and not said.asks:
            item.kind = "dead_end" if "refusal" in shown else "decision"
    elif numbered and said.label in options and (shown & {"assent", "refusal"}):
        item.about = options[said.label]
    elif (key := _picked(said, options)) and not said.asks:
        item.about = options[key]
        if item.kind in ("words", "decision") and not shown & OBJECTIONS:
            item.kind, item.signals["pick"] = "decision", 1
            rivals = [quote for other, quote in options.items() if other != key and _family(other) == _family(key)]
            item.others = [] if key.isdecimal() else [_brief(quote) for quote in rivals[:MOST_OTHERS]]
    elif "opening" not in item.signals:
        return
    elif before.refused and ("rejection" in item.signals or shown & OBJECTIONS or "deed" in cues(before.refused.text)):
        item.about, item.signals["refused"] = before.refused, 1
    elif shown & OBJECTIONS or "deferral" in shown or (item.kind == "rule" and _opens_bare(said.text)):
        question = _awaits_verdict(before.offer) and "refusal" in shown
        item.about = _target(book, said) if question or dead_ends.needs_subject(said.text) else None
    elif before.offer and before.state == "answered" and item.kind != "rule" and _answers(said, before.offer.text):
        item.about, item.signals["assent"] = before.offer, 1


def _opens_bare(rule: str) -> bool:
    first = dead_ends.CLAUSE.split(rule)[0]
    return "ban" in cues(first) and rules.names_nothing(first)


def _awaits_verdict(offer: Quote | None) -> bool:
    return bool(offer and (offer.text.endswith(_QUESTION) or cues(offer.text) & {"proposal", "advice"}))


def _answers(said: Passage, offer: str) -> bool:
    vague = dead_ends.needs_subject(said.text)
    if said.asks or said.shape == "intro" or "undecided" in said.cues:
        return False
    if "assent" in said.cues:
        return vague or (offer.endswith(_QUESTION) and len(said.text) <= _BRIEF and "request" not in said.cues)
    if not offer.endswith(_QUESTION) or said.cues & {"request", "nudge"} or len(said.text) > _BRIEF:
        return False
    return vague or bool(subject(said.text) & subject(offer))


def _target(book: Book, said: Passage) -> Quote | None:
    """What an objection is to: the words of the last reply that it echoes, else what was proposed or was done."""
    before, stop = book.ledger.exchange, book.ledger.stopping_point
    answers = "refusal" in said.cues or "deferral" in said.cues or len(term_set(said.text)) < 3
    if _awaits_verdict(before.offer) and answers and not said.cues & {"failure", "undo"}:
        return before.offer
    terms = subject(said.text)
    last = [item for item in book.latest(stop.source.line) if item.source.speaker == "assistant"] if stop else []
    echoed = min((item for item in last if terms & term_set(item.text)), key=lambda item: len(item.text), default=None)
    if said.cues & {"failure", "undo"} and before.state == "answered":
        return before.gist
    if echoed:
        return Quote(text=echoed.text, source=echoed.source)
    bare = "refusal" in said.cues and len(term_set(said.text)) < 3 and before.state == "answered"
    return before.offer or (before.gist if bare else None)


def received(book: Book, opening: frozenset[str]) -> None:
    """How the assistant's reply opens shows what the prompt was: an order that it acts on, or a correction."""
    ledger = book.ledger
    said = [item for item in book.latest(ledger.exchange.line) if item.source.speaker == "user"]
    for item in said:
        item.signals |= {"conceded": 1} if "concession" in opening else {}
        item.signals |= {"acted_on": 1} if "announcement" in opening else {}
    asked = book.get(ledger.exchange.lead) if opening & {"abandoned", "failure"} else None
    if asked and len(asked.text) <= 2 * _BRIEF and dead_ends.has_question(asked.text):
        ledger.exchange.offer = Quote(text=asked.text, source=asked.source)  # for this reply to rule out
    if "correction" in opening and not any(item.kind in ("rule", "dead_end") for item in said):
        doubts = [item for item in said if item.kind in ("words", "request") and "pasted" not in item.signals]
        doubt = next(filter(_doubts, doubts), None)
        if doubt and not doubt.signals.keys() & {"permission", "impersonal", "long"}:
            doubt.kind, ledger.exchange.unexplained, ledger.exchange.objection = "dead_end", doubt.id, True


def _doubts(item: Item) -> bool:
    """Whether words that the assistant conceded were against something, and not just a question."""
    if "curiosity" in cues(item.text):
        return False
    if item.text.endswith(_QUESTION) and not _BEFORE_QUESTION.match(item.text):
        return bool(item.signals.keys() & {"dislike", "failure"})
    return "negation" in item.signals


def _picked(said: Passage, options: dict[str, Quote]) -> str:
    if options and len(said.text) <= _BRIEF and (nth := _NTH.search(said.text)):
        return "".join(list(options)[_ORDINALS.index(nth[1].lower()) :][:1])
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
